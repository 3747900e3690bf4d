import { BrowserError } from '../../bridge/protocol/errors.ts';
import { digestOfInputs } from '../../bridge/protocol/recipe-inputs.ts';
import { hasCheck, invalidRecipe, planOf } from '../../bridge/protocol/recipe-plan.ts';
import { hashOfRecipe, type Inputs, recipeSchema } from '../../bridge/protocol/recipes.ts';
import type { ActionContext } from '../actions/action.ts';
import type { Asset } from './assets.ts';
import type { Library } from './library.ts';
import { runRecipe, type RunResult } from './running.ts';
import { passesNeeded } from './standing.ts';

const MAX_PASSES = 5;

/** It really runs, so a recipe that submits does submit. */
export async function testAsset(
  asset: Asset,
  args: { url?: string; inputs?: Inputs; inputSets?: Inputs[] },
  library: Library,
  context: ActionContext,
): Promise<{ runs: RunResult[]; observation: RunResult['observation']; notes: string[] }> {
  const { config } = context.session.settings;
  const { id, name, revision, sourceAssetId: replaces, unmapped } = asset;
  const recipe = recipeSchema.parse(asset);
  if (unmapped) {
    throw invalidRecipe(`The draft lacks ${unmapped.join('; ')}. Finish it, and save it`);
  }
  if (recipe.schemaVersion === 2 && recipe.steps && !hasCheck(recipe)) {
    throw new BrowserError(
      'VALIDATION_MISSING',
      'It has no assert and no postcondition, so a test would show nothing. It was not run.',
    );
  }
  const sets = args.inputSets ?? [args.inputs ?? {}];
  for (const inputs of sets) planOf(recipe, inputs, args.url);
  const hash = await hashOfRecipe(recipe);
  const candidacy = {
    id,
    name,
    revision,
    replaces,
    minInputSets: passesNeeded(recipe, config),
    maxActive: config.automationAssets.maxActiveAssets,
  };
  const runs = [];
  let observation;
  try {
    for (const inputs of sets) {
      const run = await runRecipe({ recipe, inputs, url: args.url, candidacy }, context);
      observation = run.observation;
      runs.push({ ...run, observation: undefined });

      const pass = {
        hash,
        inputs: await digestOfInputs(recipe, inputs),
        at: new Date().toISOString(),
      };
      asset.passes = [...(asset.passes ?? []), pass].slice(-MAX_PASSES);
    }
  } catch (thrown) {
    const { code, message, details } = BrowserError.from(thrown);
    if (details.report) asset.passes = asset.passes?.filter((pass) => pass.hash !== hash);
    throw new BrowserError(
      code,
      sets.length > 1
        ? `Input set ${runs.length + 1}, after ${runs.length} had passed. ${message}`
        : message,
      details,
    );
  } finally {
    // The file may have been edited meanwhile.
    await library.put({ ...(await library.get(id)), passes: asset.passes });
  }
  const outputs = new Set(runs.map((run) => JSON.stringify(run.outputs)));
  const isSuspect = runs.length > 1 && outputs.size === 1 && !outputs.has('[]');
  return {
    runs,
    observation,
    notes: isSuspect ? ['PARAMETERIZATION_SUSPECT: different inputs gave the same outputs.'] : [],
  };
}
