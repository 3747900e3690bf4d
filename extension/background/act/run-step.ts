import { type Step, type StepOf, STEPS, type StepType } from '../../../bridge/protocol/steps.ts';
import { DEFAULT_TIMEOUT_MS, type PageCall } from '../access/call.ts';
import { ForeignFrameError } from '../debugger/refusals.ts';
import { attachDebugger } from '../page/admission.ts';
import { click, hover } from './click.ts';
import { dialog } from './dialog.ts';
import { drag } from './drag.ts';
import { check, clear, fill } from './fields.ts';
import { press } from './keyboard.ts';
import { scroll } from './scroll.ts';
import { select } from './select.ts';
import type { StepCall, StepOutcome } from './step.ts';
import { type } from './typing.ts';
import { upload } from './upload.ts';
import { wait } from './wait.ts';

const HANDLERS: { [T in StepType]: (call: StepCall, step: StepOf<T>) => Promise<StepOutcome> } = {
  click,
  fill,
  type,
  clear,
  select,
  check,
  press,
  hover,
  drag,
  upload,
  scroll,
  dialog,
  wait,
};

function canBeImitated(step: Step): boolean {
  if (step.type !== 'click') return STEPS[step.type].canBeImitated === true;
  const { button = 'left', count = 1, modifiers = [] } = step;
  return button === 'left' && count === 1 && modifiers.length === 0 && !step.at;
}

export async function runStep(
  pageCall: PageCall,
  step: Step,
  afterLeavingField: StepCall['afterLeavingField'],
): Promise<StepOutcome> {
  const timeoutMs = step.timeoutMs ?? pageCall.timeoutMs;
  const call = {
    ...pageCall,
    timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS,
    hasExplicitTimeout: timeoutMs !== undefined,
    isSynthetic: false,
    skipsForm: STEPS[step.type].sendsNoForm === true,
    afterLeavingField,
  };
  const handler = HANDLERS[step.type] as (call: StepCall, step: Step) => Promise<StepOutcome>;
  try {
    if (STEPS[step.type].level === 'act') await attachDebugger(call);
    return await handler(call, step);
  } catch (error) {
    // This error comes only before a gesture, so nothing is done twice.
    if (!(error instanceof ForeignFrameError) || !canBeImitated(step)) throw error;
    const outcome = await handler({ ...call, isSynthetic: true }, step);
    return { ...outcome, report: { ...outcome.report, untrusted: true } };
  }
}
