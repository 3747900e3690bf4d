import { z } from 'zod';
import { addressesIn } from '../../bridge/protocol/recipes/inputs.ts';
import {
  activationRequestSchema,
  canonicalJson,
  type Recipe,
  recipeSchema,
  recipeStatusSchema,
  rehearsalSchema,
} from '../../bridge/protocol/recipes/schema.ts';
import { parseAddress, siteOf } from '../../bridge/protocol/sites.ts';
import { RISKS } from './changes.ts';

export const MAX_RECIPE_CHANGES = 50;

/** What a recipe was seen to send. Its steps are fixed, so the control is no part of it. */
export const recipeChangeSchema = z.object({
  site: z.string(),
  method: z.string(),
  path: z.string(),
  operation: z.string().optional(),
  grade: z.enum(['harmless', 'ordinary', ...RISKS]),
});
export type RecipeChange = z.infer<typeof recipeChangeSchema>;

/** An input's value may stand in a path as an id does. */
export function withoutVariables(change: RecipeChange, variables: string[]): RecipeChange {
  const isVariable = (part: string): boolean => part !== '' && variables.includes(part);
  const parts = change.path.split('/').map((part) => (isVariable(part) ? '*' : part));
  return { ...change, path: parts.join('/') };
}

export function distinctChanges(changes: RecipeChange[]): RecipeChange[] {
  return [...new Map(changes.map((each) => [canonicalJson(each), each])).values()];
}

/** One content of one recipe, which has passed a test or a rehearsal in this browser. */
export const recipeApprovalSchema = z.object({
  ...activationRequestSchema.shape,
  ...recipeStatusSchema.shape,
  recipe: recipeSchema,
  /** A digest for each set of inputs that has passed. */
  passes: z.array(z.string()),
  /** What its runs have sent. Absent until the next run, for one that an earlier release approved. */
  changes: z.array(recipeChangeSchema).optional(),
  /** What it would have sent is kept only until the person has decided. */
  rehearsal: rehearsalSchema.optional(),
  isFromPanel: z.boolean().optional(),
  /** The id of the first of the recipes that it has come to replace. Runs and schedules go by that. */
  family: z.string().optional(),
  /** How its userscript is to be run. */
  form: z.enum(['expression', 'body']).optional(),
});
export type RecipeApproval = z.infer<typeof recipeApprovalSchema>;

export function isProven({ passes, minInputSets, rehearsal }: RecipeApproval): boolean {
  return rehearsal !== undefined || passes.length >= minInputSets;
}

export function familyOf({ id, family = id }: RecipeApproval): string {
  return family;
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
  const isRival = (other: RecipeApproval): boolean =>
    [entry.id, entry.replaces].includes(other.id) ||
    other.replaces === entry.id ||
    familyOf(other) === familyOf(entry);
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

/** The sites that it names. A domain that none of its addresses is on is taken to have the scheme of the first. */
export function sitesOf(recipe: Recipe): string[] {
  const named = addressesIn(recipe).flatMap((address) => parseAddress(address) ?? []);
  const others = (recipe.domains ?? [])
    .map((domain) => domain.replace(/:\*$/, ''))
    .filter((domain) => !named.some(({ host }) => host === domain))
    .map((domain) => `${named[0]?.protocol ?? 'https:'}//${domain}`);
  const sites = [...named.map(({ href }) => href), ...others].flatMap((each) => siteOf(each) ?? []);
  return [...new Set(sites)].filter((site) => !site.includes('{{'));
}
