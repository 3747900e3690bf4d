import { z } from 'zod';
import { candidacySchema, recipeSchema, standingSchema } from '../../bridge/protocol/recipes.ts';

/** One content of one recipe, which has passed a test in this browser. */
export const bookEntrySchema = z.object({
  ...candidacySchema.shape,
  ...standingSchema.shape,
  recipe: recipeSchema,
  /** A digest for each set of inputs that has passed. */
  passes: z.array(z.string()),
});
export type BookEntry = z.infer<typeof bookEntrySchema>;

export function isProven({ passes, minInputSets }: BookEntry): boolean {
  return passes.length >= minInputSets;
}

/** A start that the caller chooses would turn one approval into one for any page. */
export function canRunUnattended({ url, domains }: BookEntry['recipe']): boolean {
  return url !== undefined && domains !== undefined;
}

export function hasRoomToActivate(
  entries: BookEntry[],
  { id, replaces, maxActive }: BookEntry,
): boolean {
  return (
    entries.filter((each) => each.state === 'active' && each.id !== id && each.id !== replaces)
      .length < maxActive
  );
}
