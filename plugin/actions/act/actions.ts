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
import { batchArgs, type BatchArgs, runBatch } from './batch.ts';
import { wordBatch } from './text.ts';

const WORDS: Record<StepType, Pick<Action, 'summary' | 'notes'>> = {
  click: {
    summary: 'Click an element.',
    notes: 'count: 2 is a double click. modifiers are Shift, Alt, Control, Meta and ControlOrMeta.',
  },
  fill: {
    summary: "Replace a field's value, and read it back.",
    notes:
      'It works in rich editors too. Dates are written 2026-03-14, times 09:30 and colours #33aaff.',
  },
  type: {
    summary: 'Type key by key, after what a field holds, for a page that reacts to each key.',
    notes: 'With no target it types where the focus is. It never presses Enter.',
  },
  clear: { summary: 'Empty a field.' },
  select: {
    summary: 'Choose options of a dropdown by their label or value.',
    notes:
      'A dropdown that the page draws itself is opened, searched if need be, and its option clicked. A list of values chooses several.',
  },
  check: { summary: 'Tick a checkbox, radio button or switch, or untick it with checked: false.' },
  press: {
    summary: 'Press a key or a chord, on an element or wherever the focus is.',
    notes: 'Keys are written like Enter, a, ArrowDown or ControlOrMeta+Shift+K.',
  },
  hover: { summary: 'Move the pointer onto an element.' },
  drag: {
    summary: 'Drag an element onto another.',
    notes: 'to is a ref, or a target such as {locator: {text: "Done"}} or {at: {x, y}}.',
  },
  upload: {
    summary: 'Give files to a file input, to the button that opens its picker, or to a drop zone.',
    notes: 'files are paths in the workspace, or of downloads. The input may be hidden.',
  },
  scroll: {
    summary: 'Scroll the page or a container, or bring something into view.',
    notes:
      'direction moves 80% of a screen, and page goes to the screen of that number. to is "top", "bottom", a ref or a text. With any of these, a target names the container; a target alone is brought into view.',
  },
  dialog: {
    summary: "Answer the page's alert, confirm or prompt.",
    notes: 'text is the answer to a prompt.',
  },
  wait: {
    summary: 'Wait for a text, an element, a URL, a quiet network or some seconds.',
    notes: 'state goes with a target or a text. url is a part of the URL, or a glob with *.',
  },
};

function waitMsOf(steps: BatchArgs['steps']): number {
  return steps.reduce(
    (sum, step) => sum + (step.type === 'wait' ? (step.seconds ?? 0) * 1000 : 0),
    0,
  );
}

type SingleArgs = PageArgs & { expect?: Expectation };

/** A step on its own is a batch of one. */
function singleStep(type: StepType): Action {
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
    ...WORDS[type],
    effect: level === 'read' ? 'read' : 'input',
    args: args.safeExtend({
      expect: expectSchema.optional(),
      ...pageShape,
    }),
    result: batchResultSchema,
    waitMs: (given) => waitMsOf(batchOf(given).steps),
    run: (given, context) => runBatch(batchOf(given), context),
    render: wordBatch,
  });
}

export const ACT_ACTIONS = [
  defineAction({
    name: 'act.batch',
    summary: 'Run steps in order, stop at the first failure, and see the page once.',
    notes:
      'Each step is {type, ...the arguments of act.<type>}, or {type: "goto", url}. A locator waits for its element, so one call can open a menu and pick from it. expect fails the call unless the text or URL then shows.',
    effect: 'input',
    args: batchArgs,
    result: batchResultSchema,
    waitMs: ({ steps }) => waitMsOf(steps),
    run: runBatch,
    render: wordBatch,
  }),
  ...STEP_TYPES.map(singleStep),
];
