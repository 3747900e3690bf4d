import { z } from 'zod';
import type { Level } from './access.ts';
import { MAX_UPLOAD_FILES } from './files.ts';
import { parseChord, parseModifier } from './keys.ts';
import {
  AT_MOST_ONE_TARGET,
  countGiven,
  countTargets,
  hasAtMostOneTarget,
  hasOneTarget,
  ONE_TARGET,
  phrase,
  refSchema,
  targetSchema,
  targetShape,
} from './targets.ts';

export const MAX_STEPS = 50;
export const MAX_WAIT_SECONDS = 300;
const MAX_VALUE_CHARS = 200_000;
const MAX_TYPED_CHARS = 2000;

export const timeoutSchema = z.int().min(1).max(120_000);

const common = { ...targetShape, timeoutMs: timeoutSchema.optional() };

const targetOnly = z.strictObject(common).refine(hasOneTarget, ONE_TARGET);

const modifier = z
  .string()
  .refine(parseModifier, 'not one of Shift, Alt, Control, Meta, ControlOrMeta');

const click = z
  .strictObject({
    ...common,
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

const drag = z
  .strictObject({
    ...common,
    to: z.union(
      [refSchema, targetSchema],
      'give a ref as a number, or a target such as {locator: {text: "Done"}}',
    ),
  })
  .refine(hasOneTarget, ONE_TARGET);

/** The caller gives paths. On the wire they are the ids of files that were sent ahead. */
const upload = z
  .strictObject({ ...common, files: z.array(phrase).min(1).max(MAX_UPLOAD_FILES) })
  .refine(hasOneTarget, ONE_TARGET);

const fill = z
  .strictObject({ ...common, value: z.string().max(MAX_VALUE_CHARS) })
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

interface StepTraits {
  args: z.ZodObject;
  level: Level;
  /** It only puts a value in a field. A run of such steps is settled and read back once. */
  setsValue?: true;
  /** It cannot send a form, so the form need not be read for it. */
  sendsNoForm?: true;
  /** Where Chrome allows no real input, the content script can stand in for it. */
  canBeImitated?: true;
  /** It leaves the page as it was, although it needs `act`. */
  hasNoEffect?: true;
  /** A recipe cannot hold it. */
  isOneOff?: true;
}

/** Every kind of step, with all that the rest of the code needs to know of it. */
const DECLARED = {
  click: { args: click, level: 'act', canBeImitated: true },
  fill: { args: fill, level: 'act', setsValue: true, sendsNoForm: true, canBeImitated: true },
  type: { args: typing, level: 'act' },
  clear: {
    args: targetOnly,
    level: 'act',
    setsValue: true,
    sendsNoForm: true,
    canBeImitated: true,
  },
  select: { args: select, level: 'act', setsValue: true, canBeImitated: true },
  check: { args: check, level: 'act', setsValue: true, canBeImitated: true },
  press: { args: press, level: 'act' },
  hover: { args: targetOnly, level: 'act', hasNoEffect: true },
  drag: { args: drag, level: 'act' },
  upload: { args: upload, level: 'act', isOneOff: true },
  scroll: { args: scroll, level: 'read' },
  dialog: { args: dialog, level: 'act' },
  wait: { args: wait, level: 'read' },
} as const satisfies Record<string, StepTraits>;

export const STEPS: {
  [T in keyof typeof DECLARED]: (typeof DECLARED)[T] & Omit<StepTraits, 'args'>;
} = DECLARED;

export type StepType = keyof typeof STEPS;
export const STEP_TYPES = Object.keys(STEPS) as StepType[];
export type StepOf<T extends StepType> = { type: T } & z.infer<(typeof STEPS)[T]['args']>;
export type Step = { [T in StepType]: StepOf<T> }[StepType];

const typedSteps = STEP_TYPES.map((type) =>
  (STEPS[type].args as z.ZodObject).safeExtend({ type: z.literal(type) }),
);
export function stepSchemaWith<More extends z.ZodObject = never>(
  ...more: More[]
): z.ZodType<Step | z.infer<More>> {
  const kinds = [...typedSteps, ...more] as unknown as [z.ZodObject, ...z.ZodObject[]];
  return z.discriminatedUnion('type', kinds) as unknown as z.ZodType<Step | z.infer<More>>;
}
export const stepSchema: z.ZodType<Step> = stepSchemaWith();

export const expectSchema = z
  .strictObject({ text: phrase.optional(), url: phrase.optional() })
  .refine(({ text, url }) => countGiven(text, url) > 0, 'give text, url or both');
export type Expectation = z.infer<typeof expectSchema>;

export function levelOfSteps(steps: readonly Step[]): Level {
  return steps.some((step) => STEPS[step.type].level === 'act') ? 'act' : 'read';
}
