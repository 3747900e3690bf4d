import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { hasCheck, invalidRecipe } from '../../bridge/protocol/recipe-plan.ts';
import {
  hashOfRecipe,
  inputsSchema,
  recipeSchema,
  type RecipeStep,
} from '../../bridge/protocol/recipes.ts';
import type { ActionContext } from '../actions/action.ts';
import {
  aboutShape,
  assertValid,
  type Asset,
  idSchema,
  kindOf,
  passesOf,
  recipeFrom,
  writtenShape,
} from './assets.ts';
import { draftFrom, draftingShape } from './drafting.ts';
import { Library } from './library.ts';
import { type Workshop, assertEditable, writeRevision } from './revisions.ts';
import { runSchema } from './running.ts';
import { passesNeeded } from './standing.ts';
import { testAsset } from './testing.ts';

export const developArgs = z.strictObject({
  action: z.enum([
    'journal',
    'draft_from_journal',
    'save',
    'get',
    'validate',
    'test',
    'convert',
    'fork',
    'delete',
  ]),
  id: idSchema.optional(),
  ...aboutShape,
  name: aboutShape.name.optional(),
  ...draftingShape,
  ...writtenShape,
  kind: z.enum(['recipe', 'userscript']).optional(),
  requiredCapabilities: z.array(z.string()).optional(),
  inputs: inputsSchema.optional(),
  inputSets: z.array(inputsSchema).min(1).max(5).optional(),
});
type Args = z.infer<typeof developArgs>;

export const developmentSchema = z.object({
  action: z.string(),
  id: z.string().optional(),
  kind: z.string().optional(),
  revision: z.number().optional(),
  contentHash: z.string().optional(),
  path: z.string().optional(),
  recipe: recipeSchema.optional(),
  unmapped: z.array(z.string()).optional(),
  /** Steps that pick a match by its position. */
  pendingDisambiguation: z.array(z.number()).optional(),
  testStatus: z.enum(['untested', 'passed']).optional(),
  runs: z.array(runSchema).optional(),
  /** The last run's. */
  observation: runSchema.shape.observation,
  journal: z
    .array(
      z.object({ seq: z.number(), step: z.unknown().optional(), unmapped: z.string().optional() }),
    )
    .optional(),
  notes: z.array(z.string()),
});
export type Development = z.infer<typeof developmentSchema>;

function needed<T>(value: T | undefined, name: string, { action }: Args): T {
  if (value === undefined) {
    throw new BrowserError('INVALID_ARGS', `The action "${action}" needs ${name}.`);
  }
  return value;
}

function inVersion2(step: RecipeStep): RecipeStep {
  const { selector, ...rest } = step;
  return selector === undefined
    ? step
    : { ...rest, locator: { css: selector, explicitFirst: true } };
}

export function copy(source: Asset, args: Args, workshop: Workshop): Promise<Asset> {
  const recipe = recipeSchema.parse(source);
  if (args.action === 'convert') {
    if (!recipe.steps || recipe.schemaVersion === 2) {
      throw invalidRecipe(`${source.id} is no recipe of version 1`);
    }
    Object.assign(recipe, { schemaVersion: 2, steps: recipe.steps.map(inVersion2) });
  }
  return writeRevision(
    undefined,
    recipe,
    {
      ...source,
      name: args.name ?? source.name,
      sourceAssetId: source.id,
      sourceRevision: source.revision,
    },
    workshop,
  );
}

async function nextStepFor(asset: Asset, { context }: Workshop): Promise<string> {
  const { config } = context.session.settings;
  const [passes, wanted] = [await passesOf(asset), passesNeeded(asset, config)];
  if (asset.unmapped) return 'It is incomplete. Add what it lacks, and save it.';
  if (asset.schemaVersion === 2 && asset.steps && !hasCheck(asset)) {
    return 'It needs postconditions or an assert step before it can be tested.';
  }
  if (passes > 0 && config.browser === 'launched') {
    return 'It has passed, and automation.run runs it.';
  }
  if (passes >= wanted) {
    return "It has passed. The user activates it under Recipes in Chrome's side panel.";
  }
  return `Test it, with ${wanted - passes} more sets of inputs. A test really runs its steps.`;
}

function assetFor(args: Args, workshop: Workshop): Promise<Asset> {
  const { action, id, name, description, tags } = args;
  if (action === 'save') {
    return writeRevision(id, recipeFrom(args), { name, description, tags }, workshop);
  }
  if (action !== 'draft_from_journal') return workshop.library.get(needed(id, 'id', args));
  const { recipe, unmapped } = draftFrom(workshop.context.session.journal.entries, args);
  const { domains = recipe.domains, postconditions, outputSchema } = recipeFrom(args);
  return writeRevision(
    id,
    { ...recipe, domains, postconditions, outputSchema },
    { name, description, tags, unmapped },
    workshop,
  );
}

export async function develop(args: Args, context: ActionContext): Promise<Development> {
  const { action } = args;
  const { settings, journal } = context.session;
  if (!settings.config.automationAssets.modelDevelopmentEnabled) {
    throw new BrowserError('POLICY_DENIED', 'The config lets no agent develop recipes.');
  }
  if (action === 'journal') {
    return {
      action,
      journal: journal.entries,
      notes: journal.entries.length > 0 ? [] : ['The journal is empty.'],
    };
  }
  const workshop = { library: new Library(settings.config), context };
  let asset = await assetFor(args, workshop);
  if (action === 'delete') {
    await assertEditable(asset, workshop);
    await workshop.library.remove(asset.id);
    return { action, notes: [`${asset.id} is deleted.`] };
  }
  if (action === 'fork' || action === 'convert') asset = await copy(asset, args, workshop);
  if (action === 'validate') assertValid(recipeSchema.parse(asset));
  const { notes = [], ...tested } =
    action === 'test' ? await testAsset(asset, args, workshop.library, context) : {};
  const pending = (asset.steps ?? []).flatMap((step, at) =>
    /"(index|explicitFirst)":/.test(JSON.stringify(step)) ? [at + 1] : [],
  );
  return {
    action,
    id: asset.id,
    kind: kindOf(asset),
    revision: asset.revision,
    contentHash: await hashOfRecipe(asset),
    path: workshop.library.pathOf(asset.id),
    recipe: ['save', 'validate', 'test'].includes(action) ? undefined : recipeSchema.parse(asset),
    unmapped: asset.unmapped,
    pendingDisambiguation: pending.length > 0 ? pending : undefined,
    testStatus: (await passesOf(asset)) > 0 ? 'passed' : 'untested',
    ...tested,
    notes: [...notes, await nextStepFor(asset, workshop)],
  };
}
