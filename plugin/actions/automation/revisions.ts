import { BrowserError } from '../../../bridge/protocol/errors.ts';
import {
  hashOfRecipe,
  idFor,
  type Recipe,
  recipeSchema,
} from '../../../bridge/protocol/recipes/schema.ts';
import { parseAddress } from '../../../bridge/protocol/sites.ts';
import { assertValid, type Asset } from '../../recipes/assets.ts';
import type { Library } from '../../recipes/library.ts';
import type { ActionContext } from '../shared/action.ts';
import { standingsOf, statusOf } from './status.ts';

const MAX_EARLIER_REVISIONS = 5;

export interface Workshop {
  library: Library;
  context: ActionContext;
}

async function whyLocked(asset: Asset, context: ActionContext): Promise<string | undefined> {
  if (context.session.settings.config.browser !== 'own') {
    return asset.passedInOwnChrome ? "may be active in the user's own Chrome" : undefined;
  }
  return asset.passes && (await statusOf(asset, context)).status === 'active'
    ? 'is active'
    : undefined;
}

async function assertEditable(asset: Asset, { context }: Workshop): Promise<void> {
  const why = await whyLocked(asset, context);
  if (!why) return;
  throw new BrowserError('POLICY_DENIED', `${asset.id} ${why}, and cannot be changed.`, {
    hint: 'Make a copy with action "fork", and change that.',
  });
}

export function deleteAsset(id: string, workshop: Workshop): Promise<void> {
  const { library } = workshop;
  return library.exclusively(async () => {
    await assertEditable(await library.get(id), workshop);
    await library.remove(id);
  });
}

async function assertRoom(
  isNew: boolean,
  { library, context: { session } }: Workshop,
): Promise<void> {
  const { maxDrafts, maxModelDraftWritesPerSession: maxWrites } =
    session.settings.config.automationAssets;
  if (session.draftWrites >= maxWrites) {
    throw new BrowserError(
      'LIMIT_EXCEEDED',
      `A session can save or fork a draft ${maxWrites} times.`,
      {
        hint: 'Try steps with automation.run_recipe. The user can edit the file, or raise automationAssets.maxModelDraftWritesPerSession.',
      },
    );
  }
  const drafts = isNew
    ? (await library.list()).assets.filter(({ passes = [] }) =>
        passes.every(({ isVoid }) => isVoid),
      )
    : [];
  if (drafts.length >= maxDrafts) {
    throw new BrowserError(
      'LIMIT_EXCEEDED',
      `There are ${maxDrafts} untested drafts: ${drafts.map(({ id }) => id).join(', ')}.`,
      { hint: 'Rehearse or delete one.' },
    );
  }
}

/** A new draft, or with `id` the next revision of one. */
export function writeRevision(
  id: string | undefined,
  recipe: Recipe,
  about: Partial<Asset>,
  workshop: Workshop,
): Promise<Asset> {
  return workshop.library.exclusively(() => writeNext(id, recipe, about, workshop));
}

/** A draft can be saved while Chrome is closed. */
async function freeId(name: string, { library, context }: Workshop): Promise<string> {
  const inChrome = context.session.source.current?.browser ? await standingsOf(context) : [];
  const isApproved = (id: string): boolean =>
    inChrome.some((each) => each.id === id && each.state !== 'tested');
  return idFor(name, (id) => library.has(id) || isApproved(id));
}

async function writeNext(
  id: string | undefined,
  recipe: Recipe,
  about: Partial<Asset>,
  workshop: Workshop,
): Promise<Asset> {
  const { library, context } = workshop;
  const old = id === undefined ? undefined : await library.get(id);
  const name = about.name ?? old?.name;
  if (name === undefined) throw new BrowserError('INVALID_ARGS', 'A new recipe needs a name.');
  const domains = recipe.domains ?? [parseAddress(recipe.url ?? '')?.host ?? []].flat();
  assertValid({ ...recipe, domains });
  if (old) await assertEditable(old, workshop);
  await assertRoom(!old, workshop);
  const hash = old && (await hashOfRecipe(old));
  const proven = old?.passes?.some((pass) => pass.hash === hash)
    ? [{ ...recipeSchema.parse(old), revision: old.revision }]
    : [];
  const asset: Asset = {
    format: 2,
    id: id ?? (await freeId(name, workshop)),
    name,
    description: about.description ?? old?.description,
    tags: about.tags ?? old?.tags,
    revision: (old?.revision ?? 0) + 1,
    ...recipe,
    domains,
    sourceAssetId: about.sourceAssetId ?? old?.sourceAssetId,
    sourceRevision: about.sourceRevision ?? old?.sourceRevision,
    unmapped: about.unmapped?.length ? about.unmapped : undefined,
    earlier: old && [...(old.earlier ?? []), ...proven].slice(-MAX_EARLIER_REVISIONS),
    passes: old?.passes,
    passedInOwnChrome: old?.passedInOwnChrome,
  };
  await library.put(asset);
  context.session.draftWrites += 1;
  return asset;
}
