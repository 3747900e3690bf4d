import { z } from 'zod';
import type { Level } from './access.ts';
import { MAX_UPLOAD_FILES } from './files.ts';
import { parseChord, parseModifier } from './keys.ts';
import { MAX_TOOL_INPUT_CHARS } from './page-tool-limits.ts';
import { toolNameSchema } from './page-tools.ts';
import {
  AT_MOST_ONE_TARGET,
  countGiven,
  countTargets,
  hasAtMostOneTarget,
  hasOneTarget,
  locatorSchema,
  ONE_TARGET,
  phrase,
  positionSchema,
  refSchema,
  targetShape,
} from './targets.ts';

export const MAX_STEPS = 50;
export const MAX_WAIT_SECONDS = 300;
const MAX_VALUE_CHARS = 200_000;
const MAX_TYPED_CHARS = 2000;
const MAX_PATH_POINTS = 100;

export const timeoutSchema = z.int().min(1).max(120_000);

const common = { ...targetShape, timeoutMs: timeoutSchema.optional() };

const pointed = { ...common, position: positionSchema.optional() };

const timeoutOnly = z.strictObject({ timeoutMs: timeoutSchema.optional() });
const targetOnly = z.strictObject(common).refine(hasOneTarget, ONE_TARGET);

const modifier = z
  .string()
  .refine(parseModifier, 'not one of Shift, Alt, Control, Meta, ControlOrMeta');

const click = z
  .strictObject({
    ...pointed,
    button: z.enum(['left', 'right', 'middle']).optional(),
    count: z.int().min(1).max(3).optional(),
    modifiers: z.array(modifier).max(4).optional(),
  })
  .refine(hasOneTarget, ONE_TARGET);

const typing = z
  .strictObject({
    ...common,
    value: z
      .string()
      .min(1)
      .max(MAX_TYPED_CHARS, `over ${MAX_TYPED_CHARS} characters; use fill for a long text`),
  })
  .refine(hasAtMostOneTarget, AT_MOST_ONE_TARGET);

/** The default tools give `to` one type, and for a scroll that has to be a text. */
const refInDigits = z
  .string()
  .regex(/^[1-9]\d{0,11}$/)
  .transform(Number);

const pixels = z.number().min(-10_000).max(10_000);
const shift = z.strictObject({ x: pixels.optional(), y: pixels.optional() });

const drag = z
  .strictObject({
    ...pointed,
    to: z
      .union(
        [
          refSchema,
          refInDigits,
          z
            .strictObject({ ...targetShape, position: pointed.position })
            .refine(hasOneTarget, ONE_TARGET),
        ],
        'give a ref, or a target such as {locator: {text: "Done"}}',
      )
      .optional(),
    by: shift.optional(),
    path: z.array(shift).min(1).max(MAX_PATH_POINTS).optional(),
  })
  .refine(hasOneTarget, ONE_TARGET)
  .refine(
    ({ to, by, path }) => countGiven(to, by) === 1 || (path && countGiven(to, by) === 0),
    'give to, by or path, and not both to and by',
  );

/** The caller gives paths. On the wire they are the ids of files that were sent ahead. */
const upload = z
  .strictObject({ ...common, files: z.array(phrase).min(1).max(MAX_UPLOAD_FILES) })
  .refine(hasOneTarget, ONE_TARGET);

const fill = z
  .strictObject({
    ...common,
    value: z.string().max(MAX_VALUE_CHARS),
    replace: z.string().min(1).max(MAX_VALUE_CHARS).optional(),
  })
  .refine(hasOneTarget, ONE_TARGET);

const select = z
  .strictObject({
    ...common,
    value: z.union([z.string().max(2000), z.array(z.string().max(2000)).min(1).max(20)]),
  })
  .refine(hasOneTarget, ONE_TARGET);

const check = z
  .strictObject({ ...common, checked: z.boolean().optional() })
  .refine(hasOneTarget, ONE_TARGET);

const press = z
  .strictObject({
    ...common,
    key: z.string().refine(parseChord, 'not a key; write it like Enter, a or Control+Shift+K'),
  })
  .refine(hasAtMostOneTarget, AT_MOST_ONE_TARGET);

const scroll = z
  .strictObject({
    ...common,
    direction: z.enum(['down', 'up', 'left', 'right']).optional(),
    to: z.union([phrase, z.int().positive()]).optional(),
    page: z.int().positive().optional(),
    deltaY: z.number().optional(),
  })
  .refine(hasAtMostOneTarget, AT_MOST_ONE_TARGET)
  .refine(
    (step) => countGiven(step.direction, step.to, step.page, step.deltaY) <= 1,
    'give at most one of direction, to, page, deltaY',
  );

const dialog = z.strictObject({
  accept: z.boolean(),
  text: z.string().max(MAX_VALUE_CHARS).optional(),
  timeoutMs: timeoutSchema.optional(),
});

const wait = z
  .strictObject({
    ...common,
    text: phrase.optional(),
    state: z.enum(['visible', 'hidden', 'attached', 'detached']).optional(),
    url: phrase.optional(),
    networkIdle: z.literal(true).optional(),
    seconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional(),
  })
  .refine(
    (step) =>
      countTargets(step) + countGiven(step.text, step.url, step.networkIdle, step.seconds) === 1,
    'give exactly one of text, url, networkIdle, seconds or a target',
  )
  .refine(
    (step) => step.state === undefined || step.text !== undefined || hasOneTarget(step),
    'state goes with a target or with text',
  );

const tool = z.strictObject({
  name: toolNameSchema,
  input: z
    .record(z.string(), z.unknown())
    .refine(
      (input) => JSON.stringify(input).length <= MAX_TOOL_INPUT_CHARS,
      `over ${MAX_TOOL_INPUT_CHARS} characters`,
    )
    .optional(),
  ref: refSchema.optional(),
  timeoutMs: timeoutSchema.optional(),
});

const goto = z.strictObject({
  url: z.string().min(1).max(32_000),
  timeoutMs: timeoutSchema.optional(),
});

export const inputNameSchema = z
  .string()
  .regex(/^[\p{L}_][\p{L}\p{N}_-]{0,39}$/u, 'write up to 40 letters, digits, "_" or "-"');

export const EXTRACT_MODES = ['text', 'html', 'links', 'attribute'] as const;

const extract = z
  .strictObject({
    locator: locatorSchema.optional(),
    mode: z.enum(EXTRACT_MODES).optional(),
    attribute: z.string().min(1).max(100).optional(),
    limit: z.int().min(1).max(500).optional(),
    timeoutMs: timeoutSchema.optional(),
    as: inputNameSchema.optional(),
    dedupe: z.boolean().optional(),
  })
  .refine(
    ({ mode, attribute }) => mode !== 'attribute' || attribute,
    'mode "attribute" needs attribute',
  );

export interface Label {
  en: string;
  zh: string;
}

interface StepTraits {
  args: z.ZodObject;
  /** The grant that the page needs. It also decides which kind of page the step's handler is given. */
  level: Level;
  /** What the side panel calls it. */
  label: Label;
  /** With this it is also the action `act.<type>`, which the model is told of in these words. */
  action?: { summary: string; notes?: string };
  /** By default both a batch and a recipe can hold it. With `action`, it only runs by itself. */
  onlyIn?: 'recipe' | 'action';
  /** It only puts a value in a field. A run of such steps is settled and read back once. */
  setsValue?: true;
  /** It cannot send a form, so the form need not be read for it. */
  sendsNoForm?: true;
  /** Where Chrome allows no real input, the content script can send synthetic events for it. */
  canBeSynthetic?: true;
  /** It leaves the page as it was, although it needs `act`. */
  hasNoEffect?: true;
}

/** Every kind of step, with all that the rest of the code needs to know of it. */
const DECLARED = {
  click: {
    args: click,
    level: 'act',
    canBeSynthetic: true,
    label: { en: 'Click', zh: '点击' },
    action: {
      summary: 'Click an element.',
      notes:
        'count: 2 is a double click. modifiers are Shift, Alt, Control, Meta and ControlOrMeta. position is a point in the element: pixels from its top left, or shares such as "90%".',
    },
  },
  fill: {
    args: fill,
    level: 'act',
    setsValue: true,
    sendsNoForm: true,
    canBeSynthetic: true,
    label: { en: 'Fill', zh: '填写' },
    action: {
      summary: "Replace a field's value, and read it back.",
      notes:
        'With replace, only that piece of the text gives way to value. It works in editors and sliders too. Dates are written 2026-03-14, times 09:30 and colours #33aaff.',
    },
  },
  type: {
    args: typing,
    level: 'act',
    label: { en: 'Type in', zh: '输入' },
    action: {
      summary: 'Type key by key, after what a field holds, for a page that reacts to each key.',
      notes:
        'With no target it types where the focus is. On a cell of a grid it opens the editor. It never presses Enter.',
    },
  },
  clear: {
    args: targetOnly,
    level: 'act',
    setsValue: true,
    sendsNoForm: true,
    canBeSynthetic: true,
    label: { en: 'Clear', zh: '清空' },
    action: { summary: 'Empty a field.' },
  },
  select: {
    args: select,
    level: 'act',
    setsValue: true,
    canBeSynthetic: true,
    label: { en: 'Choose', zh: '选择' },
    action: {
      summary: 'Choose options of a dropdown by their label or value.',
      notes:
        'A dropdown that the page draws itself is opened, searched if need be, and its option clicked. A list of values chooses several.',
    },
  },
  check: {
    args: check,
    level: 'act',
    setsValue: true,
    canBeSynthetic: true,
    label: { en: 'Tick', zh: '勾选' },
    action: {
      summary: 'Tick a checkbox, radio button or switch, or untick it with checked: false.',
    },
  },
  press: {
    args: press,
    level: 'act',
    label: { en: 'Press a key', zh: '按键' },
    action: {
      summary: 'Press a key or a chord, on an element or wherever the focus is.',
      notes: 'Keys are written like Enter, a, ArrowDown or ControlOrMeta+Shift+K.',
    },
  },
  hover: {
    args: z.strictObject(pointed).refine(hasOneTarget, ONE_TARGET),
    level: 'act',
    hasNoEffect: true,
    label: { en: 'Point at', zh: '悬停' },
    action: { summary: 'Move the pointer onto an element.' },
  },
  drag: {
    args: drag,
    level: 'act',
    label: { en: 'Drag', zh: '拖动' },
    action: {
      summary: 'Drag an element onto another, by some pixels, or along a path.',
      notes:
        'to is a ref, or a target such as {locator: {text: "Done"}} or {at: {x, y}}. position, here or in to, is a point in the element: pixels from its top left, or shares such as "90%". by, and each point of path, is in pixels from where the drag starts.',
    },
  },
  upload: {
    args: upload,
    level: 'act',
    label: { en: 'Upload to', zh: '上传' },
    action: {
      summary:
        'Give files to a file input, to the button that opens its picker, or to a drop zone.',
      notes: 'files are paths in the workspace, or of downloads. The input may be hidden.',
    },
  },
  scroll: {
    args: scroll,
    level: 'read',
    label: { en: 'Scroll', zh: '滚动' },
    action: {
      summary: 'Scroll the page or a container, or bring something into view.',
      notes:
        'direction moves 80% of a screen, and page goes to the screen of that number. to is "top", "bottom", a ref or a text. With any of these, a target names the container; a target alone is brought into view.',
    },
  },
  dialog: {
    args: dialog,
    level: 'act',
    label: { en: 'Answer a dialog', zh: '回应对话框' },
    action: {
      summary: "Answer the page's alert, confirm or prompt.",
      notes: 'text is the answer to a prompt.',
    },
  },
  wait: {
    args: wait,
    level: 'read',
    label: { en: 'Wait', zh: '等待' },
    action: {
      summary: 'Wait for a text, an element, a URL, a quiet network or some seconds.',
      notes: 'state goes with a target or a text. url is a part of the URL, or a glob with *.',
    },
  },
  tool: {
    args: tool,
    level: 'act',
    onlyIn: 'action',
    label: { en: 'Call the page’s tool', zh: '调用页面工具' },
    action: {
      summary: 'Call a tool that the page offers, with input as its schema in observe.tools says.',
      notes: 'If several frames offer that name, ref is an element in the right one.',
    },
  },
  goto: { args: goto, level: 'read', label: { en: 'Open', zh: '打开' } },
  extract: { args: extract, level: 'read', onlyIn: 'recipe', label: { en: 'Read', zh: '读取' } },
  screenshot: {
    args: z.strictObject({ as: inputNameSchema.optional() }),
    level: 'read',
    onlyIn: 'recipe',
    label: { en: 'Screenshot', zh: '截图' },
  },
  reload: {
    args: timeoutOnly,
    level: 'read',
    onlyIn: 'recipe',
    label: { en: 'Reload', zh: '重新加载' },
  },
  back: {
    args: timeoutOnly,
    level: 'read',
    onlyIn: 'recipe',
    label: { en: 'Go back', zh: '后退' },
  },
  tab: {
    args: timeoutOnly.extend({ to: z.enum(['new', 'opener']) }),
    level: 'read',
    onlyIn: 'recipe',
    label: { en: 'Change tab', zh: '切换标签页' },
  },
  download: {
    args: timeoutOnly,
    level: 'read',
    onlyIn: 'recipe',
    label: { en: 'Download', zh: '下载' },
  },
} as const satisfies Record<string, StepTraits>;

export const STEPS: {
  [T in keyof typeof DECLARED]: (typeof DECLARED)[T] & Omit<StepTraits, 'args'>;
} = DECLARED;

export type StepType = keyof typeof STEPS;
export const STEP_TYPES = Object.keys(STEPS) as StepType[];
const typesIn = (...places: StepTraits['onlyIn'][]): StepType[] =>
  STEP_TYPES.filter((type) => [undefined, ...places].includes(STEPS[type].onlyIn));
export const BATCH_STEP_TYPES = typesIn();
export const RECIPE_STEP_TYPES = typesIn('recipe');

export type StepOf<T extends StepType> = { type: T } & z.infer<(typeof STEPS)[T]['args']>;
export type Step = { [T in StepType]: StepOf<T> }[StepType] & {
  /** It is passed over if its element does not show or cannot be used. A rule pack or a recipe sets this. */
  optional?: boolean;
  /** Its field acts on the value and then resets itself, so it is not read back. Only a recipe sets this. */
  resets?: boolean;
};

/** `changesTo` gives the fields that a kind of step gains, or checks differently, in this schema. */
export function stepSchemaOf(
  types: StepType[],
  changesTo: (type: StepType) => z.ZodRawShape = () => ({}),
): z.ZodType<Step> {
  const kinds = types.map((type) =>
    (STEPS[type].args as z.ZodObject).safeExtend({ type: z.literal(type), ...changesTo(type) }),
  );
  return z.discriminatedUnion(
    'type',
    kinds as unknown as [z.ZodObject],
  ) as unknown as z.ZodType<Step>;
}

/** A step as the plugin sends it to the extension. */
export const sentStepSchema = stepSchemaOf(typesIn('action'), () => ({
  optional: z.boolean().optional(),
}));

export const expectSchema = z
  .strictObject({ text: phrase.optional(), url: phrase.optional() })
  .refine(({ text, url }) => countGiven(text, url) > 0, 'give text, url or both');
export type Expectation = z.infer<typeof expectSchema>;

export function levelOfSteps(steps: readonly Step[]): Level {
  return steps.some((step) => STEPS[step.type].level === 'act') ? 'act' : 'read';
}
