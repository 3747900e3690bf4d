// The docs show these spellings, which are those of @anweat/dsh-browser. Nothing past this file knows them.
import { invalidRecipe } from '../recipes/plan.ts';

/** They have no effect here: a run waits for the page itself, and a recipe's content says what it is and needs. */
const IGNORED = ['waitMs', 'kind', 'requiredCapabilities'];

/** For the arguments of an `automation` action, and for a recipe's file. */
export function withOurNames(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const { recipe, allowedDomains, inputNames, ...fields } = given as Record<string, unknown>;
  if (recipe && fields.steps) throw invalidRecipe('Give steps or recipe, not both');
  if (recipe) fields.steps = recipe;
  if (allowedDomains) fields.domains ??= allowedDomains;
  for (const name of IGNORED) delete fields[name];
  if (Array.isArray(inputNames)) {
    if (inputNames.length > 0) fields.inputSchema ??= inputNames.map((name: unknown) => ({ name }));
  } else if (inputNames) {
    throw invalidRecipe('inputNames is a list of names');
  }
  if (fields.action === 'convert') fields.action = 'fork';
  return fields;
}
