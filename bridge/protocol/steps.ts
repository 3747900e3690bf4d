import { z } from 'zod';
import type { Level } from './access.ts';
import { MAX_UPLOAD_FILES } from './files.ts';
import { parseChord, parseModifier } from './keys.ts';
import {
  AT_MOST_ONE_TARGET,
  countTargets,
  hasAtMostOneTarget,
  hasOneTarget,
  ONE_TARGET,
  targetShape,
  refSchema,
  targetSchema,
  phrase,
  countGiven,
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

/** Every kind of step: its arguments and the level it needs. */
export const STEPS = {
  click: { args: click, level: 'act' },
  fill: { args: fill, level: 'act' },
  type: { args: typing, level: 'act' },
  clear: { args: targetOnly, level: 'act' },
  select: { args: select, level: 'act' },
  check: { args: check, level: 'act' },
  press: { args: press, level: 'act' },
  hover: { args: targetOnly, level: 'act' },
  drag: { args: drag, level: 'act' },
  upload: { args: upload, level: 'act' },
  scroll: { args: scroll, level: 'read' },
  dialog: { args: dialog, level: 'act' },
  wait: { args: wait, level: 'read' },
} as const satisfies Record<string, { args: z.ZodObject; level: Level }>;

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
