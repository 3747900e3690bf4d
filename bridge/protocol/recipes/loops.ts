import { z } from 'zod';
import { inputNameSchema, timeoutSchema } from '../steps.ts';
import { locatorSchema, phrase } from '../targets.ts';
import { type RecipeStep, recipeStepSchema } from './schema.ts';

export const MAX_LOOP_ROWS = 10_000;
export const DEFAULT_LOOP_ROWS = 1000;
const DEFAULT_LOOP_PAGES = 50;

/** Stands for the ref of a loop's current row, which only the run knows. */
export const ROW_REF = Number.MAX_SAFE_INTEGER;

/** The step `each`. */
export const loopSchema = z
  .strictObject({
    type: z.literal('each'),
    /** It matches every row. */
    locator: locatorSchema,
    /** The part of a row whose text tells it from the others. */
    key: z.strictObject({ css: phrase }).optional(),
    /** What leads to the next page. */
    next: locatorSchema.optional(),
    max: z.int().min(1).max(MAX_LOOP_ROWS).default(DEFAULT_LOOP_ROWS),
    maxPages: z.int().min(1).max(1000).default(DEFAULT_LOOP_PAGES),
    onlyNew: z.boolean().optional(),
    optional: z.boolean().optional(),
    as: inputNameSchema.optional(),
    timeoutMs: timeoutSchema.optional(),
    steps: z.array(recipeStepSchema).default([]),
  })
  .refine(({ onlyNew, key }) => !onlyNew || key, 'onlyNew needs key');
export type LoopStep = z.infer<typeof loopSchema>;

export function bodyOf({ type, steps }: RecipeStep): RecipeStep[] {
  const isStep = (each: unknown): each is RecipeStep => typeof each === 'object' && each !== null;
  return type === 'each' && Array.isArray(steps) ? steps.filter(isStep) : [];
}

/** In the order in which they are numbered: a loop, then its steps. */
export function allSteps(steps: RecipeStep[] = []): RecipeStep[] {
  return steps.flatMap((step) => [step, ...bodyOf(step)]);
}
