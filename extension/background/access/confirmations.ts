import { EXTRAS } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { rulesFor } from '../../../bridge/protocol/sites.ts';
import type { CardBase, ConfirmCard, Consequence } from '../../messages/cards.ts';
import { RISKS } from '../../messages/changes.ts';
import { NO_SURROUNDINGS } from '../../messages/content.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import { readChange } from '../../risk/change.ts';
import { newPageTraffic } from '../stores/causes.ts';
import type { AllowedAddress } from '../sessions/tab-use.ts';
import type { Asker } from './call.ts';
import { askCard, cardBase } from './cards.ts';
import { showChange } from './change-cards.ts';
import { drivableSite, modeOn, refusalOf, requireSite } from './grants.ts';
import { noteUnsent, RehearsalStop } from './rehearsal.ts';
import {
  allowedBy,
  judge,
  type Judged,
  passesIn,
  recipeChangeOf,
  refusedByUser,
  verdictOn,
} from './verdicts.ts';

export type Confirmation = Omit<ConfirmCard, keyof CardBase | 'kind' | 'picture'>;
type TakePicture = () => Promise<string | undefined>;

/** Its steps need no yes. What they make the page send is judged by itself. */
export function isUnattended(asker: Asker, origin: string): boolean {
  const sites = asker.recipe?.unattended?.sites ?? [];
  return isRecipeSite(sites, origin) && modeOn(asker, origin) !== 'confirm-all';
}

/** An app may queue what it could not send, and send it on a later visit. So such a control is not even pressed. */
function stopsRehearsal({ recipe }: Asker, consequence: Consequence): boolean {
  return recipe?.isRehearsal === true && RISKS.some((risk) => risk === consequence);
}

export function isWaived(asker: Asker, origin: string, consequence: Consequence): boolean {
  const { stores, session } = asker;
  if (stopsRehearsal(asker, consequence)) return false;
  const mode = modeOn(asker, origin);
  if (mode === 'unrestricted' || mode === 'never-confirm' || isUnattended(asker, origin)) {
    return true;
  }
  if (consequence === 'input' && mode !== 'confirm-all') return true;
  const extra = EXTRAS.find((each) => each === consequence);
  if (!extra && consequence !== 'input') {
    return passesIn(mode, consequence === 'ordinary' ? consequence : 'pay');
  }
  const launchRules = rulesFor(stores.settings.launch?.rules ?? [], origin);
  return (
    (extra === 'download' && mode === 'autonomous') ||
    launchRules.some(({ unasked = [] }) => extra && unasked.includes(extra)) ||
    session.record.waivers.some(
      (waiver) => waiver.origin === origin && waiver.consequence === consequence,
    )
  );
}

export function wordConsequence(consequence: Consequence, origin: string): string {
  return `${consequence === 'ordinary' ? 'a change' : `a consequential action (${consequence})`} on ${origin}`;
}

/** `isAllowed` tells whether another answer has settled it, if the card goes with none of its own. */
async function ask(
  asker: Asker,
  confirmation: Confirmation,
  isAllowed: () => boolean,
  takePicture?: TakePicture,
): Promise<void> {
  const { origin, consequence } = confirmation;
  const what = wordConsequence(consequence, origin);
  const card: ConfirmCard = { ...cardBase(asker), kind: 'confirm', ...confirmation };
  if (!asker.stores.cards.isKnown(card, asker.receivedAt)) card.picture = await takePicture?.();
  const allowed = await askCard(asker, card, what);
  if (allowed === false) throw refusedByUser(what);
  if (allowed || isAllowed()) return;
  throw (
    refusalOf(asker, { origin, level: 'act' }) ??
    new BrowserError(
      'TARGET_STALE',
      'The page or its grant changed while the user was being asked.',
      { hadNoEffect: true },
    )
  );
}

/** Where an operation asks before a consequential action. Returns whether it had to. */
export async function requireConfirmation(
  asker: Asker,
  confirmation: Confirmation,
  takePicture?: TakePicture,
): Promise<boolean> {
  const isAllowed = (): boolean => isWaived(asker, confirmation.origin, confirmation.consequence);
  if (isAllowed()) return false;
  if (stopsRehearsal(asker, confirmation.consequence)) {
    noteUnsent(asker, confirmation);
    throw new RehearsalStop();
  }
  await ask(asker, confirmation, isAllowed, takePicture);
  return true;
}

/** The same before an input whose change is known, as a form's or a link's is. `show` is called only if a card is due. */
export async function requireChange(
  asker: Asker,
  judged: Judged,
  show: () => Promise<Omit<Confirmation, 'origin' | 'consequence'>>,
  takePicture?: TakePicture,
): Promise<boolean> {
  const verdict = verdictOn(asker, judged);
  if (verdict instanceof RehearsalStop) noteUnsent(asker, await show(), recipeChangeOf(judged));
  if (verdict instanceof BrowserError) throw verdict.with({ hadNoEffect: true });
  if (verdict === 'pass' || judged.grade === 'harmless') return false;
  const confirmation = { ...(await show()), origin: judged.kind.site, consequence: judged.grade };
  await ask(asker, confirmation, () => verdictOn(asker, judged) === 'pass', takePicture);
  return true;
}

/** A signed-in GET can act too, so an address that reads like a command counts as a change. */
export async function confirmAddress(
  asker: Asker,
  url: string,
  tab: string,
): Promise<AllowedAddress | undefined> {
  if (!gradeOfAddress(url)) return undefined;
  const origin = drivableSite(url);
  const change = await readChange({ transport: 'page', method: 'GET', url });
  const judged = judge(asker, {
    change,
    sender: origin,
    tab,
    page: newPageTraffic(),
    cause: undefined,
    recipe: asker.recipe?.isRehearsal ? asker.recipe : undefined,
  });
  if (judged.grade === 'harmless') return undefined;
  const facts = { site: origin, path: new URL(maskUrl(url)).pathname, grade: judged.grade };
  await requireSite(asker, url, 'act', tab);
  // The person has seen a recipe's addresses.
  if (!judged.recipe && isUnattended(asker, origin)) return { ...facts, allowedBy: 'recipe' };
  const shown = {
    verb: 'open',
    element: { role: 'site', name: url },
    binding: `open ${url}`,
  } as const;
  const hadCard = await requireChange(asker, judged, () =>
    Promise.resolve({ ...shown, ...showChange(asker, judged, NO_SURROUNDINGS) }),
  );
  return {
    ...facts,
    allowedBy: hadCard ? asker.session.record.answeredIn : allowedBy(asker, judged),
  };
}

export async function confirmDownload(
  asker: Asker,
  origin: string,
  name: string,
  binding: string,
): Promise<void> {
  await requireConfirmation(asker, {
    origin,
    consequence: 'download',
    verb: 'download',
    element: { role: 'file', name },
    fields: [],
    binding: `download ${binding}`,
  });
}
