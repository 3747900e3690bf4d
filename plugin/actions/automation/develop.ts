import { z } from 'zod';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { hasCheck } from '../../../bridge/protocol/recipes/plan.ts';
import {
  hashOfRecipe,
  inputsSchema,
  recipeSchema,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import {
  aboutShape,
  assertValid,
  type Asset,
  idSchema,
  kindOf,
  passesOf,
  recipeFrom,
} from '../../recipes/assets.ts';
import { draftFrom, draftingShape } from '../../recipes/drafting.ts';
import { Library } from '../../recipes/library.ts';
import type { ActionContext } from '../shared/action.ts';
import { deleteAsset, type Workshop, writeRevision } from './revisions.ts';
import { runSchema } from './running.ts';
import { passesNeeded } from './status.ts';
import { testAsset } from './testing.ts';

export const developArgs = z.strictObject({
  action: z.enum([
    'journal',
    'draft_from_journal',
    'save',
    'get',
    'validate',
    'test',
    'fork',
    'delete',
  ]),
  id: idSchema.optional(),
  ...aboutShape,
  name: aboutShape.name.optional(),
  ...draftingShape,
  ...recipeSchema.shape,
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

function copy(source: Asset, args: Args, workshop: Workshop): Promise<Asset> {
  return writeRevision(
    undefined,
    recipeSchema.parse(source),
    {
      ...source,
      name: args.name ?? source.name,
      sourceAssetId: source.id,
      sourceRevision: source.revision,
    },
    workshop,
  );
}

/** Its test passes as long as that row is on the page, whatever the inputs. */
function fixedRowNotes(asset: Asset): string[] {
  const fixed = (asset.steps ?? []).flatMap(({ locator }, at) => {
    const row = (locator as Locator | undefined)?.within;
    return row && !JSON.stringify(row).includes('{{') ? [at + 1] : [];
  });
  return fixed.length > 0 && inputSpecsOf(asset).length > 0
    ? [
        `These steps act within the same part of the page whatever the inputs: ${fixed.join(', ')}. If it should follow one, save it with {{name}} there.`,
      ]
    : [];
}

async function nextStepFor(asset: Asset, { context }: Workshop): Promise<string> {
  const { config } = context.session.settings;
  const [passes, wanted] = [await passesOf(asset), passesNeeded(asset, config)];
  if (asset.unmapped) return 'It is incomplete. Add what it lacks, and save it.';
  if (asset.steps && !hasCheck(asset)) {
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
  const { postconditions, outputSchema, domains } = args;
  const drafted = recipeFrom({
    ...recipe,
    domains: domains ?? recipe.domains,
    postconditions,
    outputSchema,
  });
  return writeRevision(id, drafted, { name, description, tags, unmapped }, workshop);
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
    await deleteAsset(asset.id, workshop);
    return { action, notes: [`${asset.id} is deleted.`] };
  }
  if (action === 'fork') asset = await copy(asset, args, workshop);
  if (action === 'validate') assertValid(recipeSchema.parse(asset));
  const { notes = [], ...tested } =
    action === 'test' ? await testAsset(asset, args, workshop.library, context) : {};
  const pending = (asset.steps ?? []).flatMap((step, at) =>
    /"index":/.test(JSON.stringify(step)) ? [at + 1] : [],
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
    notes: [...notes, ...fixedRowNotes(asset), await nextStepFor(asset, workshop)],
  };
}
