import type { z } from 'zod';
import { type PageArgs, pageShape } from '../../../bridge/protocol/operations.ts';
import { batchResultSchema } from '../../../bridge/protocol/results.ts';
import {
  type Expectation,
  expectSchema,
  type Step,
  STEP_TYPES,
  STEPS,
  type StepType,
} from '../../../bridge/protocol/steps.ts';
import { type Action, defineAction } from '../shared/action.ts';
import { batchArgs, type BatchArgs, sendBatch } from './batch.ts';
import { wordBatch } from './text.ts';

function waitMsOf(steps: BatchArgs['steps']): number {
  return steps.reduce(
    (sum, step) => sum + (step.type === 'wait' ? (step.seconds ?? 0) * 1000 : 0),
    0,
  );
}

type SingleArgs = PageArgs & { expect?: Expectation };

/** A step on its own is a batch of one. */
function singleStep(type: StepType): Action | [] {
  const { action, label } = STEPS[type];
  if (!action) return [];
  const { args, level } = STEPS[type] as { args: z.ZodObject; level: string };
  const batchOf = ({
    tab,
    since,
    expect,
    ...rest
  }: SingleArgs): SingleArgs & { steps: Step[] } => ({
    tab,
    since,
    expect,
    timeoutMs: rest.timeoutMs,
    steps: [{ type, ...rest } as Step],
  });
  return defineAction({
    name: `act.${type}`,
    label,
    ...action,
    effect: level === 'read' ? 'read' : 'input',
    args: args.safeExtend({
      expect: expectSchema.optional(),
      ...pageShape,
    }),
    result: batchResultSchema,
    waitMs: (given) => waitMsOf(batchOf(given).steps),
    run: (given, context) => sendBatch(batchOf(given), context),
    render: wordBatch,
  });
}

export const ACT_ACTIONS = [
  defineAction({
    name: 'act.batch',
    label: { en: 'Run steps', zh: '执行步骤' },
    summary: 'Run steps in order, stop at the first failure, and see the page once.',
    notes:
      'Each step is {type, ...the arguments of act.<type>}, or {type: "goto", url}. A locator waits for its element, so one call can open a menu and pick from it. expect fails the call unless the text or URL then shows. find gives the lines with that text instead of the screen, if there are any.',
    effect: 'input',
    args: batchArgs,
    result: batchResultSchema,
    waitMs: ({ steps }) => waitMsOf(steps),
    run: sendBatch,
    render: wordBatch,
  }),
  ...STEP_TYPES.flatMap(singleStep),
];
