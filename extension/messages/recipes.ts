import { z } from 'zod';
import { addressesIn } from '../../bridge/protocol/recipe-inputs.ts';
import {
  candidacySchema,
  type Recipe,
  recipeSchema,
  standingSchema,
} from '../../bridge/protocol/recipes.ts';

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

/** An input may come only after the site and the start of the path, or in the query. */
function isFixedPage(address: string): boolean {
  const [fixed = '', rest] = address.split('{{');
  return (
    rest === undefined || /^[^/?#]+(\/?\?|\/[^/?#]+[/?#])/.test(fixed.replace(/^\w+:\/\//, ''))
  );
}

/** A page that the caller chooses would turn one approval into one for any page. */
export function canRunUnattended(recipe: Recipe): boolean {
  return (
    recipe.url !== undefined &&
    recipe.domains !== undefined &&
    addressesIn(recipe).every(isFixedPage)
  );
}

/** The active ones that activating this would archive. */
export function rivalsOf(entries: BookEntry[], entry: BookEntry): BookEntry[] {
  const isRival = ({ id, replaces }: BookEntry): boolean =>
    id === entry.id || id === entry.replaces || replaces === entry.id;
  return entries.filter((other) => other !== entry && other.state === 'active' && isRival(other));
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
