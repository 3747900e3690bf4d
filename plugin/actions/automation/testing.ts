import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { digestOfInputs } from '../../../bridge/protocol/recipes/inputs.ts';
import { isChecked, planOf } from '../../../bridge/protocol/recipes/plan.ts';
import {
  hashOfRecipe,
  type Inputs,
  recipeSchema,
} from '../../../bridge/protocol/recipes/schema.ts';
import { assertComplete, type Asset, REHEARSAL } from '../../recipes/assets.ts';
import type { Library } from '../../recipes/library.ts';
import type { ActionContext } from '../shared/action.ts';
import { runRecipe, type RunResult } from './running.ts';
import { passesNeeded } from './status.ts';

const MAX_PASSES = 5;

type Pass = NonNullable<Asset['passes']>[number];

/** A test really runs, so a recipe that submits does submit. A rehearsal stops before that. */
export async function testAsset(
  asset: Asset,
  args: { action: string; url?: string; inputs?: Inputs; inputSets?: Inputs[] },
  library: Library,
  context: ActionContext,
): Promise<{ runs: RunResult[]; observation: RunResult['observation']; notes: string[] }> {
  const { config } = context.session.settings;
  const { id, name, revision, sourceAssetId: replaces } = asset;
  const recipe = recipeSchema.parse(asset);
  assertComplete(asset);
  const isRehearsal = args.action === 'rehearse' || undefined;
  const sets = args.inputSets ?? [args.inputs ?? {}];
  const plans = sets.map((inputs) => planOf(recipe, inputs, args.url));
  if (recipe.steps && !plans.every((plan) => isChecked(recipe, plan))) {
    throw new BrowserError(
      'VALIDATION_MISSING',
      'With these inputs it has no assert and no postcondition, so nothing would show that a run has worked. It was not run.',
    );
  }

  const hash = await hashOfRecipe(recipe);
  const activation = {
    id,
    name,
    revision,
    replaces,
    minInputSets: passesNeeded(recipe, config),
    maxActive: config.automationAssets.maxActiveAssets,
  };
  const runs = [];
  let observation;
  const passes: Pass[] = [];
  let hasFailed = false;
  try {
    for (const inputs of sets) {
      const run = await runRecipe(
        { recipe, inputs, url: args.url, activation, isRehearsal },
        context,
      );
      observation = run.observation;
      runs.push({ ...run, observation: undefined });

      passes.push({
        hash,
        inputs: isRehearsal ? REHEARSAL : await digestOfInputs(recipe, inputs),
        at: new Date().toISOString(),
      });
    }
  } catch (thrown) {
    const { code, message, details } = BrowserError.from(thrown);
    hasFailed = details.report !== undefined;
    throw new BrowserError(
      code,
      sets.length > 1
        ? `Input set ${runs.length + 1}, after ${runs.length} had passed. ${message}`
        : message,
      details,
    );
  } finally {
    // The file may have been edited or tested meanwhile.
    await library.exclusively(async () => {
      const stored = await library.get(id);
      asset.passes = [...(stored.passes ?? []), ...passes]
        .map((pass) => (hasFailed && pass.hash === hash ? { ...pass, isVoid: true } : pass))
        .slice(-MAX_PASSES);
      const passedInOwnChrome =
        stored.passedInOwnChrome || (config.browser === 'own' && passes.length > 0);
      await library.put({
        ...stored,
        passes: asset.passes,
        passedInOwnChrome: passedInOwnChrome || undefined,
      });
    });
  }
  const outputs = new Set(runs.map((run) => JSON.stringify(run.outputs)));
  const isSuspect = runs.length > 1 && outputs.size === 1 && !outputs.has('[]');
  return {
    runs,
    observation,
    notes: isSuspect ? ['PARAMETERIZATION_SUSPECT: different inputs gave the same outputs.'] : [],
  };
}
