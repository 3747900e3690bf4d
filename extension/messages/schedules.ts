import { z } from 'zod';
import { inputSpecsOf, uploadsFiles } from '../../bridge/protocol/recipes/inputs.ts';
import { inputsSchema, type Recipe } from '../../bridge/protocol/recipes/schema.ts';
import { isSecret } from '../../bridge/protocol/rows/keys.ts';
import { recipeChangeSchema } from './recipes.ts';

export const MAX_INTERVAL_COUNT = 999;

const time = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/);

/** Times are local. Monday is weekday 1, and a month that lacks the day has its last one. */
export const timingSchema = z.discriminatedUnion('unit', [
  z.object({ unit: z.enum(['minutes', 'hours']), count: z.int().min(1).max(MAX_INTERVAL_COUNT) }),
  z.object({ unit: z.literal('day'), time }),
  z.object({ unit: z.literal('week'), time, weekdays: z.array(z.int().min(1).max(7)).min(1) }),
  z.object({ unit: z.literal('month'), time, day: z.int().min(1).max(31) }),
]);
export type Timing = z.infer<typeof timingSchema>;

export const scheduleSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  family: z.string(),
  /** The content and the changes that the person has approved for it. */
  hash: z.string(),
  changes: z.array(recipeChangeSchema),
  inputs: inputsSchema,
  timing: timingSchema,
  nextAt: z.number(),
  /** The zone that `nextAt` was worked out in. */
  timeZone: z.string(),
  /**
   * Why it is paused. After `sent`, a run that did not end well may have sent a change. After `partWay`,
   * one had clicked or typed. With `recipe`, its recipe is no longer active, or needs other inputs.
   */
  pausedBy: z.enum(['person', 'sent', 'partWay', 'recipe']).optional(),
  /** A run has begun, and has not been seen to end. */
  isBegun: z.boolean().optional(),
  /** How often in a row its first page has not loaded. */
  misses: z.int().optional(),
  /** The last failure that the person was told of, until a run goes well. */
  toldOf: z.string().optional(),
});
export type Schedule = z.infer<typeof scheduleSchema>;

/** A secret is never stored, and a stored copy of a file would go stale. */
export function obstacleToScheduling(recipe: Recipe): 'secret' | 'file' | undefined {
  if (inputSpecsOf(recipe).some(isSecret)) return 'secret';
  return uploadsFiles(recipe) ? 'file' : undefined;
}
