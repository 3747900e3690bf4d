import { z } from 'zod';

export const phrase = z.string().min(1).max(2000);
export const refSchema = z.int().positive();

export interface Locator {
  role?: string;
  name?: string;
  label?: string;
  text?: string;
  testId?: string;
  css?: string;
  /** A text inside the element. With `exact`, it is the whole text of one of its parts, such as a cell. */
  has?: string;
  /** CSS for the part of the element that must have that text. */
  hasIn?: string;
  exact?: boolean;
  within?: number | Locator;
  framePath?: string[];
  index?: number;
  indexReason?: string;
}

const STRATEGIES = ['role', 'label', 'text', 'testId', 'css'] as const;

export const locatorSchema: z.ZodType<Locator, Locator> = z
  .strictObject({
    role: phrase.optional(),
    name: phrase.optional(),
    label: phrase.optional(),
    text: phrase.optional(),
    testId: phrase.optional(),
    css: phrase.optional(),
    has: phrase.optional(),
    hasIn: phrase.optional(),
    exact: z.boolean().optional(),
    get within() {
      return z.union([refSchema, locatorSchema]).optional();
    },
    framePath: z.array(phrase).max(8).optional(),
    index: z.int().nonnegative().optional(),
    indexReason: phrase.optional(),
  })
  .refine(
    (locator) => STRATEGIES.filter((key) => locator[key] !== undefined).length === 1,
    `give exactly one of ${STRATEGIES.join(', ')}`,
  )
  .refine((locator) => locator.hasIn === undefined || locator.has, 'hasIn goes with has')
  .refine((locator) => locator.name === undefined || locator.role, 'name goes with role')
  .refine(
    (locator) => locator.index === undefined || locator.indexReason,
    'index needs an indexReason',
  )
  .meta({ id: 'Locator' });

export const targetShape = {
  ref: refSchema.optional(),
  locator: locatorSchema.optional(),
  selector: phrase.optional(),
  /** In pixels of the tab's latest screenshot. */
  at: z.strictObject({ x: z.number().min(0), y: z.number().min(0) }).optional(),
};
export type Target = z.infer<z.ZodObject<typeof targetShape>>;

const along = z.union(
  [z.number().min(0).max(100_000), z.string().regex(/^(100|\d\d?(\.\d+)?)%$/)],
  'give pixels, or a share such as "50%"',
);
/** From the top left corner of an element. */
export const positionSchema = z.strictObject({ x: along, y: along });
export type Position = z.infer<typeof positionSchema>;

export function countGiven(...values: unknown[]): number {
  return values.filter((value) => value !== undefined).length;
}

export function countTargets({ ref, locator, selector, at }: Target): number {
  return countGiven(ref, locator, selector, at);
}

export const ONE_TARGET = 'give exactly one of ref, locator, selector, at';
export const AT_MOST_ONE_TARGET = 'give at most one of ref, locator, selector, at';
export const hasOneTarget = (args: Target): boolean => countTargets(args) === 1;
export const hasAtMostOneTarget = (args: Target): boolean => countTargets(args) <= 1;
