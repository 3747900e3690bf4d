// Whether a recipe may run. A file cannot say so, since an agent can write files.
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { inputSpecsOf, printInputs } from '../../../bridge/protocol/recipes/inputs.ts';
import {
  hashOfRecipe,
  kindOf,
  type Recipe,
  recipeSchema,
  type RecipeSummary,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Config } from '../../config/config.ts';
import { type Asset, passesOf } from '../../recipes/assets.ts';
import { Library } from '../../recipes/library.ts';
import type { ActionContext } from '../shared/action.ts';

const MAX_MENTIONED = 5;

export interface Status extends Pick<
  RecipeSummary,
  'id' | 'name' | 'kind' | 'domains' | 'inputs' | 'unattended'
> {
  description?: string;
  tags?: string[];
  status: 'draft' | 'active' | 'archived';
  /** The content that runs: an earlier one after a roll-back. Absent for one that only Chrome keeps. */
  recipe?: Recipe;
}

export function passesNeeded(recipe: Recipe, { automationAssets }: Config): number {
  return inputSpecsOf(recipe).some(({ secret }) => !secret)
    ? automationAssets.minInputSetsForActivation
    : 1;
}

/** The recipes that the person's own Chrome knows. A launched browser has no memory of the person. */
export async function standingsOf({ session, call }: ActionContext): Promise<RecipeSummary[]> {
  return session.settings.config.browser === 'own' ? (await call('recipe.list', {})).standings : [];
}

async function statusOfFile(
  asset: Asset,
  standings: RecipeSummary[],
  config: Config,
): Promise<Status> {
  const { id, name, description, tags } = asset;
  const as = (status: Status['status'], content: Recipe = asset, unattended = false): Status => ({
    ...{ id, name, description, tags, status, unattended },
    ...{ kind: kindOf(content), domains: content.domains ?? [], inputs: printInputs(content) },
    recipe: recipeSchema.parse(content),
  });
  // In a launched browser a pass is enough, and the mode decides what asks.
  if (config.browser !== 'own') return as((await passesOf(asset)).size > 0 ? 'active' : 'draft');
  const own = standings.filter((each) => each.id === id);
  const active = own.find(({ state }) => state === 'active');
  for (const content of active ? [asset, ...(asset.earlier ?? [])] : []) {
    if ((await hashOfRecipe(content)) === active?.hash) {
      return as('active', content, active.unattended);
    }
  }
  const hash = await hashOfRecipe(asset);
  return as(
    own.some((each) => each.hash === hash && each.state === 'archived') ? 'archived' : 'draft',
  );
}

/** What the person has approved stays theirs when its file has gone. No file stands for one from the panel. */
function keptInChrome(standings: RecipeSummary[], library: Library): Status[] {
  const kept = standings
    .filter(({ id, state, isFromPanel }) => state !== 'tested' && (isFromPanel ?? !library.has(id)))
    .toSorted((a, b) => Number(a.state === 'active') - Number(b.state === 'active'))
    .map((each): Status => ({ ...each, status: each.state === 'active' ? 'active' : 'archived' }));
  return [...new Map(kept.map((each) => [each.id, each])).values()];
}

export async function allStatuses(
  context: ActionContext,
): Promise<{ statuses: Status[]; problems: string[] }> {
  const { config } = context.session.settings;
  const library = new Library(config);
  const [{ assets, problems }, standings] = await Promise.all([
    library.list(),
    standingsOf(context),
  ]);
  const kept = keptInChrome(standings, library);
  const files = assets.filter(({ id }) => !kept.some((each) => each.id === id));
  const ofFiles = await Promise.all(files.map((asset) => statusOfFile(asset, standings, config)));
  return { statuses: [...ofFiles, ...kept], problems };
}

/** Undefined unless Chrome alone has that recipe. It comes in the form of a file. */
export async function assetInChrome(
  id: string,
  library: Library,
  context: ActionContext,
): Promise<Asset | undefined> {
  const standings = await standingsOf(context);
  if (!keptInChrome(standings, library).some((each) => each.id === id)) return undefined;
  const { name, revision, recipe } = await context.call('recipe.get', { id });
  return { format: 2, id, name, revision, ...recipe };
}

export async function statusOf(asset: Asset, context: ActionContext): Promise<Status> {
  return statusOfFile(asset, await standingsOf(context), context.session.settings.config);
}

/** Only the first time that a session opens the site. It never fails the opening. */
export async function recipesToMention(
  url: string,
  context: ActionContext,
): Promise<string[] | undefined> {
  const { mentionedHosts } = context.session;
  const host = URL.parse(url)?.host ?? '';
  if (mentionedHosts.has(host)) return undefined;
  mentionedHosts.add(host);
  try {
    const ids = (await allStatuses(context)).statuses
      .filter(({ status, domains }) => status === 'active' && isRecipeSite(domains, url))
      .map(({ id }) => id);
    return ids.length > 0 ? ids.slice(0, MAX_MENTIONED) : undefined;
  } catch {
    return undefined;
  }
}
