// Whether a recipe may run. A file cannot say so, since an agent can write files.
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import {
  hashOfRecipe,
  type Recipe,
  recipeSchema,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Config } from '../../config/config.ts';
import { type Asset, passesOf } from '../../recipes/assets.ts';
import { Library } from '../../recipes/library.ts';
import type { ActionContext } from '../shared/action.ts';

const MAX_MENTIONED = 5;

export interface Status {
  asset: Asset;
  status: 'draft' | 'active' | 'archived';
  /** The content that runs: an earlier one after a roll-back. */
  recipe: Recipe;
  unattended: boolean;
}

export function passesNeeded(recipe: Recipe, { automationAssets }: Config): number {
  return inputSpecsOf(recipe).some(({ secret }) => !secret)
    ? automationAssets.minInputSetsForActivation
    : 1;
}

export async function statusesOf(
  assets: Asset[],
  { session, call }: ActionContext,
): Promise<Status[]> {
  const { config } = session.settings;
  const isOwn = config.browser === 'own';
  const { standings = [] } = isOwn && assets.length > 0 ? await call('recipe.list', {}) : {};
  const statusOf = async (asset: Asset): Promise<Status> => {
    const draft: Status = {
      asset,
      status: 'draft',
      recipe: recipeSchema.parse(asset),
      unattended: false,
    };
    // A launched browser has no memory of the person. There a pass is enough, and the mode decides what asks.
    if (!isOwn) return (await passesOf(asset)) > 0 ? { ...draft, status: 'active' } : draft;
    const own = standings.filter(({ id }) => id === asset.id);
    const active = own.find(({ state }) => state === 'active');
    for (const content of active ? [asset, ...(asset.earlier ?? [])] : []) {
      if ((await hashOfRecipe(content)) === active?.hash) {
        return {
          asset,
          status: 'active',
          recipe: recipeSchema.parse(content),
          unattended: active.unattended,
        };
      }
    }
    const hash = await hashOfRecipe(asset);
    return own.some((each) => each.hash === hash && each.state === 'archived')
      ? { ...draft, status: 'archived' }
      : draft;
  };
  return Promise.all(assets.map(statusOf));
}

export async function statusOf(asset: Asset, context: ActionContext): Promise<Status> {
  return (await statusesOf([asset], context))[0] as Status;
}

/** Only the first time that a session opens the site. It never fails the opening. */
export async function recipesToMention(
  url: string,
  context: ActionContext,
): Promise<string[] | undefined> {
  const { mentionedHosts, settings } = context.session;
  const host = URL.parse(url)?.host ?? '';
  if (mentionedHosts.has(host)) return undefined;
  mentionedHosts.add(host);
  try {
    const { assets } = await new Library(settings.config).list();
    const statuses = await statusesOf(
      assets.filter(({ domains = [] }) => isRecipeSite(domains, url)),
      context,
    );
    const ids = statuses.filter(({ status }) => status === 'active').map(({ asset }) => asset.id);
    return ids.length > 0 ? ids.slice(0, MAX_MENTIONED) : undefined;
  } catch {
    return undefined;
  }
}
