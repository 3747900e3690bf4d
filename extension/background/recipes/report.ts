// Turns what the step runner did into a recipe's report.
import type { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import { allMoves, type Plan, type Planned } from '../../../bridge/protocol/recipes/plan.ts';
import type { RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';
import { WITHHELD } from '../../../bridge/protocol/secrets.ts';
import type { RanStep } from '../act/step.ts';
import type { LoopRun } from './loop.ts';

/** The recipe's step that a failure is put down to. Index 0 is the opening of its page. */
export type Place = Pick<Planned, 'index' | 'action'> & { row?: string };

export interface StepFile {
  number: number;
  download: Download;
}

type Output = RecipeReport['outputs'][number];

function loopOutput({ moves }: Plan, { report, records }: LoopRun): Output[] {
  const { step, stoppedBy } = report;
  const { as: name, moves: body = [] } = moves.find(({ index }) => index === step)?.loop ?? {};
  const collects = name !== undefined || body.length === 0 || records.length > 0;
  return collects
    ? [{ step, action: 'each', name, value: records, truncated: stoppedBy && true }]
    : [];
}

/** In the order of the steps. The plugin puts a path in the place of each picture and file. */
export function outputsOf(
  plan: Plan,
  ran: RanStep[],
  files: StepFile[],
  loops: LoopRun[],
): Output[] {
  // A loop's pictures and files stay in the order in which they were made.
  const outerOf = (number: number): number =>
    plan.moves.findLast(({ index }) => index <= number)?.index ?? 0;
  const taken = ran.flatMap(({ step, number, output }): Output[] => {
    if (!output || ('text' in output && outerOf(number) !== number)) return [];
    const content =
      'shot' in output
        ? { value: 'a picture' }
        : { value: output.text, truncated: output.isTruncated || undefined };
    return [
      { step: number, action: step.type, name: 'as' in step ? step.as : undefined, ...content },
    ];
  });
  const saved = files.map(({ number }) => ({ step: number, action: 'download', value: 'a file' }));
  return [...loops.flatMap((loop) => loopOutput(plan, loop)), ...taken, ...saved].sort(
    (a, b) => outerOf(a.step) - outerOf(b.step),
  );
}

/** A value that the page did not keep fails its own step after later ones have run, so those can be among them. */
export function completedSteps(
  { moves }: Plan,
  ran: RanStep[],
  { outputs, failedStep, rehearsal, loops = [] }: RecipeReport,
): RecipeReport['completedSteps'] {
  const end = failedStep?.index ?? rehearsal?.step;
  const reached = end === undefined ? Infinity : Math.max(end, ran.at(-1)?.number ?? 0);
  const counts = Map.groupBy(ran, ({ number }) => number);
  return moves.flatMap((move) => {
    const { index, action, steps, loop } = move;
    const hasRun = loop
      ? loops.some(({ step }) => step === index)
      : counts.get(index)?.length === steps.length;
    const skipped =
      !hasRun && (move.skipped ?? steps.some(({ optional }) => optional)) && index < reached;
    const isCutOff = allMoves([move]).some((each) => each.index === end);
    if (action === 'postcondition' || isCutOff || !(hasRun || skipped)) return [];
    const output = outputs.findIndex(({ step }) => step === index);
    return {
      step: index,
      action,
      ok: true,
      output: output < 0 ? undefined : output,
      skipped: skipped || undefined,
    };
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
    row: place.row,
  };
  report.executionStatus = code === 'CANCELLED' ? 'cancelled' : 'failed';
  if (code === 'VALIDATION_FAILED') report.validationStatus = 'failed';
  if (details.outcomeUnknown) {
    Object.assign(report, { executionStatus: 'outcome_unknown', effects: 'unknown' });
  }
}
