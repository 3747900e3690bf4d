import { z } from 'zod';
import { addressesIn } from '../../bridge/protocol/recipes/inputs.ts';
import {
  activationRequestSchema,
  type Recipe,
  recipeSchema,
  recipeStatusSchema,
} from '../../bridge/protocol/recipes/schema.ts';
import { RISKS } from './changes.ts';

/** What a recipe was seen to send. Its steps are fixed, so the control is no part of it. */
const recipeChangeSchema = z.object({
  site: z.string(),
  method: z.string(),
  path: z.string(),
  operation: z.string().optional(),
  grade: z.enum(['harmless', 'ordinary', ...RISKS]),
});
export type RecipeChange = z.infer<typeof recipeChangeSchema>;

/** One content of one recipe, which has passed a test in this browser. */
export const recipeApprovalSchema = z.object({
  ...activationRequestSchema.shape,
  ...recipeStatusSchema.shape,
  recipe: recipeSchema,
  /** A digest for each set of inputs that has passed. */
  passes: z.array(z.string()),
  /** What its runs have sent. Absent until the next run, for one that an earlier release approved. */
  changes: z.array(recipeChangeSchema).optional(),
});
export type RecipeApproval = z.infer<typeof recipeApprovalSchema>;

export function isProven({ passes, minInputSets }: RecipeApproval): boolean {
  return passes.length >= minInputSets;
}

const PAGE_PARAMETER =
  /^(r|route|path|url|goto|next|redirect|action|do|cmd|op|controller|module|view)$/i;

/** Each input must follow a fixed word of the path, or be the value of a parameter that names no page. */
function isFixedPage(address: string): boolean {
  const rest = address.replace(/^\w+:\/\//, '');
  return [...rest.matchAll(/\{\{/g)].every(({ index }) => {
    const before = rest.slice(0, index).replace(/\{\{.*?\}\}/g, '');
    const parameter = /[?&]([^?&#=]+)=[^&#]*$/.exec(before)?.[1];
    if (parameter !== undefined) return !PAGE_PARAMETER.test(parameter);
    // An app may keep its own path after the "#".
    return /(^[^/#]*\/|#!?\/?)[^?#]*\w[-_/][^?#]*$/.test(before);
  });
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
export function rivalsOf(entries: RecipeApproval[], entry: RecipeApproval): RecipeApproval[] {
  const isRival = ({ id, replaces }: RecipeApproval): boolean =>
    id === entry.id || id === entry.replaces || replaces === entry.id;
  return entries.filter((other) => other !== entry && other.state === 'active' && isRival(other));
}

export function hasRoomToActivate(
  entries: RecipeApproval[],
  { id, replaces, maxActive }: RecipeApproval,
): boolean {
  return (
    entries.filter((each) => each.state === 'active' && each.id !== id && each.id !== replaces)
      .length < maxActive
  );
}
