import { type Step, type StepOf, STEPS, type StepType } from '../../../bridge/protocol/steps.ts';
import { DEFAULT_TIMEOUT_MS } from '../access/call.ts';
import { ForeignFrameError } from '../debugger/refusals.ts';
import { attachDebugger } from '../page/attach.ts';
import type { ReadablePage } from '../page/page.ts';
import * as clicking from './click.ts';
import * as dialogs from './dialog.ts';
import * as dragging from './drag.ts';
import * as fields from './fields.ts';
import * as keyboard from './keyboard.ts';
import * as outputs from './outputs.ts';
import { tool } from './page-tool.ts';
import * as scrolling from './scroll.ts';
import * as selecting from './select.ts';
import type { ActingStep, ReadingStep, StepOutcome } from './step.ts';
import * as typing from './typing.ts';
import * as uploading from './upload.ts';
import * as waiting from './wait.ts';

/** The others are about where the run is, or about an earlier step, so the step runner does them itself. */
export type PageStep = Exclude<Step, { type: 'goto' | 'reload' | 'back' | 'tab' | 'download' }>;

/** A handler is given the kind of page that its step's declared level stands for. */
export type StepHandler<T extends StepType> = (
  call: (typeof STEPS)[T]['level'] extends 'read' ? ReadingStep : ActingStep,
  step: StepOf<T>,
) => Promise<StepOutcome>;

/** A step's handler is the function of its name in one of these files. The type fails if one is missing. */
const HANDLERS: { [T in PageStep['type']]: StepHandler<T> } = {
  ...clicking,
  ...dialogs,
  ...dragging,
  ...fields,
  ...keyboard,
  ...outputs,
  ...scrolling,
  ...selecting,
  ...typing,
  ...uploading,
  ...waiting,
  tool,
};

function canBeSynthetic(step: Step): boolean {
  if (step.type !== 'click') return STEPS[step.type].canBeSynthetic === true;
  const { button = 'left', count = 1, modifiers = [] } = step;
  return button === 'left' && count === 1 && modifiers.length === 0 && !step.at && !step.position;
}

/** The page must have been admitted at the step's level. */
export async function runStep(
  page: ReadablePage,
  step: PageStep,
  afterLeavingField: () => Promise<void>,
): Promise<StepOutcome> {
  const { level, sendsNoForm } = STEPS[step.type];
  const timeoutMs = ('timeoutMs' in step ? step.timeoutMs : undefined) ?? page.timeoutMs;
  const call = {
    ...page,
    timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS,
    hasExplicitTimeout: timeoutMs !== undefined,
    isSynthetic: false,
    skipsForm: sendsNoForm,
    afterLeavingField,
  };
  const handler = HANDLERS[step.type] as (given: typeof call, step: Step) => Promise<StepOutcome>;
  try {
    if (level === 'act') await attachDebugger(call);
    return await handler(call, step);
  } catch (error) {
    // This error comes only before a gesture, so nothing is done twice.
    if (!(error instanceof ForeignFrameError) || !canBeSynthetic(step)) throw error;
    const outcome = await handler({ ...call, isSynthetic: true }, step);
    return { ...outcome, report: { ...outcome.report, untrusted: true } };
  }
}
