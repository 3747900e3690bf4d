import { z } from 'zod';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { recipeFrom } from '../../../bridge/protocol/recipes/conversion.ts';
import { draftFrom, draftingShape } from '../../../bridge/protocol/recipes/drafting.ts';
import { hasStart, inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { allSteps } from '../../../bridge/protocol/recipes/loops.ts';
import { hasCheck } from '../../../bridge/protocol/recipes/plan.ts';
import {
  hashOfRecipe,
  inputsSchema,
  kindOf,
  recipeSchema,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import {
  aboutShape,
  assertValid,
  type Asset,
  idSchema,
  passesOf,
  REHEARSAL,
} from '../../recipes/assets.ts';
import { Library } from '../../recipes/library.ts';
import type { ActionContext } from '../shared/action.ts';
import { deleteAsset, type Workshop, writeRevision } from './revisions.ts';
import { runSchema } from './running.ts';
import { assetInChrome, passesNeeded } from './status.ts';
import { testAsset } from './testing.ts';

export const developArgs = z.strictObject({
  action: z.enum([
    'journal',
    'draft_from_journal',
    'save',
    'get',
    'validate',
    'rehearse',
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

/** Any field of a recipe that is given takes the place of the original's. */
function copy(source: Asset, args: Args, workshop: Workshop): Promise<Asset> {
  const edits = recipeSchema.parse(args);
  return writeRevision(
    undefined,
    Object.keys(edits).length > 0
      ? recipeFrom({ ...source, ...edits })
      : recipeSchema.parse(source),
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
  const fixed = allSteps(asset.steps).flatMap(({ locator }, at) => {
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
  if (asset.steps && !hasCheck(asset) && passes.size === 0) {
    return 'It needs postconditions or an assert step before it can be rehearsed or tested.';
  }
  if (passes.size > 0 && config.browser === 'launched') {
    return 'It has passed, and automation.run runs it.';
  }
  if (passes.has(REHEARSAL) || passes.size >= wanted) {
    return "It has passed. The user activates it under Recipes in Chrome's side panel.";
  }
  if (asset.steps && hasStart(asset)) return 'Rehearse it, which sends nothing.';
  return `Test it, with ${wanted - passes.size} more sets of inputs. A test really runs its steps.`;
}

async function assetFor(args: Args, workshop: Workshop): Promise<Asset> {
  const { action, id, name, description, tags } = args;
  if (action === 'save') {
    return writeRevision(id, recipeFrom(args), { name, description, tags }, workshop);
  }
  if (action !== 'draft_from_journal') {
    const [{ library, context }, wanted] = [workshop, needed(id, 'id', args)];
    const mayBeInChrome = action === 'fork' || !library.has(wanted);
    const inChrome = mayBeInChrome && (await assetInChrome(wanted, library, context));
    if (inChrome && action !== 'fork' && action !== 'get') {
      throw new BrowserError(
        'POLICY_DENIED',
        `The user keeps ${wanted} in Chrome, so it can only be read, run or forked.`,
        {
          hint: 'Fork it, and work on the fork.',
        },
      );
    }
    return inChrome || library.get(wanted);
  }
  const { recipe, unmapped: lacks } = draftFrom(workshop.context.session.journal.entries, args);
  const unmapped = lacks.map(({ seq, what }) => `${seq}: ${what}`);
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
  if (!settings.config.automationAssets.modelDevelopmentEnabled && !context.isRun) {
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
    action === 'test' || action === 'rehearse'
      ? await testAsset(asset, args, workshop.library, context)
      : {};
  const isInFile = workshop.library.has(asset.id);
  const pending = allSteps(asset.steps).flatMap((step, at) =>
    /"index":/.test(JSON.stringify({ ...step, steps: undefined })) ? [at + 1] : [],
  );
  return {
    action,
    id: asset.id,
    kind: kindOf(asset),
    revision: asset.revision,
    contentHash: await hashOfRecipe(asset),
    path: isInFile ? workshop.library.pathOf(asset.id) : undefined,
    recipe: ['save', 'validate', 'rehearse', 'test'].includes(action)
      ? undefined
      : recipeSchema.parse(asset),
    unmapped: asset.unmapped,
    pendingDisambiguation: pending.length > 0 ? pending : undefined,
    testStatus: !isInFile || (await passesOf(asset)).size > 0 ? 'passed' : 'untested',
    ...tested,
    notes: [
      ...notes,
      ...fixedRowNotes(asset),
      isInFile ? await nextStepFor(asset, workshop) : 'To change it, fork it.',
    ],
  };
}
