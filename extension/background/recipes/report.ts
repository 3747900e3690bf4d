// Turns what the step runner did into a recipe's report.
import type { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { Plan, Planned } from '../../../bridge/protocol/recipes/plan.ts';
import type { RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';
import { WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { type Step, STEPS } from '../../../bridge/protocol/steps.ts';
import type { RanStep } from '../act/step.ts';

/** The recipe's step that a failure is put down to. Index 0 is the opening of its page. */
export type Place = Pick<Planned, 'index' | 'action'>;

export interface StepFile {
  number: number;
  download: Download;
}

export function changesPage({ type }: Step): boolean {
  return STEPS[type].level === 'act' && !STEPS[type].hasNoEffect;
}

/** In the order of the steps. The plugin puts a path in the place of each picture and file. */
export function outputsOf(ran: RanStep[], files: StepFile[]): RecipeReport['outputs'] {
  const taken = ran.flatMap(({ step, number, output }) => {
    if (!output) return [];
    const content =
      'shot' in output
        ? { value: 'a picture' }
        : { value: output.text, truncated: output.isTruncated || undefined };
    return [
      { step: number, action: step.type, name: 'as' in step ? step.as : undefined, ...content },
    ];
  });
  const saved = files.map(({ number }) => ({ step: number, action: 'download', value: 'a file' }));
  return [...taken, ...saved].sort((a, b) => a.step - b.step);
}

/** A value that the page did not keep fails its own step after later ones have run, so those can be among them. */
export function completedSteps(
  { moves }: Plan,
  ran: RanStep[],
  { outputs, failedStep }: RecipeReport,
): RecipeReport['completedSteps'] {
  const reached = failedStep ? Math.max(failedStep.index, ran.at(-1)?.number ?? 0) : Infinity;
  const isComplete = ({ index, action, steps, skipped }: Planned): boolean => {
    if (action === 'postcondition' || index === failedStep?.index) return false;
    return skipped
      ? index < reached
      : ran.filter(({ number }) => number === index).length === steps.length;
  };
  return moves.filter(isComplete).map(({ index, action, skipped }) => {
    const output = outputs.findIndex(({ step }) => step === index);
    return { step: index, action, ok: true, output: output < 0 ? undefined : output, skipped };
  });
}

export function noteFailure(
  report: RecipeReport,
  place: Place,
  { code, message: said, details }: BrowserError,
  secrets: string[],
): void {
  const message = secrets.reduce(
    (text, secret) => text.replaceAll(JSON.stringify(secret).slice(1, -1), WITHHELD),
    said,
  );
  report.failedStep = {
    index: place.index,
    action: place.action,
    errorCode: code,
    message,
    candidates: details.candidates,
  };
  report.executionStatus = code === 'CANCELLED' ? 'cancelled' : 'failed';
  if (code === 'VALIDATION_FAILED') report.validationStatus = 'failed';
  if (details.outcomeUnknown) {
    Object.assign(report, { executionStatus: 'outcome_unknown', effects: 'unknown' });
  }
}
