// What an agent may learn of the recipes that the extension keeps.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { printInputs } from '../../../bridge/protocol/recipes/inputs.ts';
import { kindOf, type RecipeSummary } from '../../../bridge/protocol/recipes/schema.ts';
import { type RecipeApproval, sitesOf } from '../../messages/recipes.ts';
import type { Call } from '../access/call.ts';
import { isGranted, refusalOf } from '../access/grants.ts';
import { requireReading } from '../access/permits.ts';

function summaryOf(entry: RecipeApproval): RecipeSummary {
  const { id, hash, state, unattended, name, revision, isFromPanel, recipe } = entry;
  const about = {
    kind: kindOf(recipe),
    domains: recipe.domains ?? [],
    inputs: printInputs(recipe),
  };
  return { id, hash, state, unattended, name, revision, isFromPanel, ...about };
}

export function listRecipes(_args: object, call: Call): Promise<OperationResult<'recipe.list'>> {
  const { recipeApprovals, settings } = call.stores;
  const isKeptOut = (origin: string): boolean =>
    settings.isSensitive(origin) || refusalOf(call, { origin, level: 'read' }) !== undefined;
  const standings = recipeApprovals.entries.flatMap((entry) => {
    const unread = (entry.isFromPanel ? sitesOf(entry.recipe) : []).filter(
      (origin) => !isGranted(call, { origin, level: 'read', tab: call.session.nextTabName }),
    );
    if (unread.some(isKeptOut)) return [];
    // A recording's inputs are named after the fields of its pages.
    return unread.length > 0 ? { ...summaryOf(entry), inputs: ['…'] } : summaryOf(entry);
  });
  return Promise.resolve({ standings });
}

/** A recording holds the words of its site's pages, and what the person typed there. So it needs that site's grant. */
export async function getRecipe(
  { id }: OperationArgs<'recipe.get'>,
  call: Call,
): Promise<OperationResult<'recipe.get'>> {
  const entry = call.stores.recipeApprovals.approvedAs(id);
  if (!entry) throw new BrowserError('NOT_FOUND', `Chrome has no recipe ${JSON.stringify(id)}.`);
  for (const site of sitesOf(entry.recipe)) await requireReading(call, site);
  return { ...summaryOf(entry), recipe: entry.recipe };
}
