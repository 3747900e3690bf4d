import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import type { CardBase, ConfirmCard, Consequence } from '../../messages/cards.ts';
import type { Asker } from './call.ts';
import { askCard, cardBase } from './cards.ts';
import { drivableSite, modeOn, refusalOf, requireSite } from './grants.ts';
import { consequenceOfUrl, isAlwaysConfirmed } from './risk.ts';

export type Confirmation = Omit<ConfirmCard, keyof CardBase | 'kind' | 'picture'>;

function isWaived(asker: Asker, origin: string, consequence: Consequence): boolean {
  const { session, unattendedOn = [] } = asker;
  const mode = modeOn(asker, origin);
  if (mode !== 'confirm-all' && isRecipeSite(unattendedOn, origin)) return true;
  if (mode === 'unrestricted' || mode === 'never-confirm') return true;
  if (mode === 'autonomous' && !isAlwaysConfirmed(consequence)) return true;
  if (consequence === 'change' && mode !== 'confirm-all') return true;
  return session.record.waivers.some(
    (waiver) => waiver.origin === origin && waiver.consequence === consequence,
  );
}

/** Where an operation asks before a consequential action. Returns whether it had to. */
export async function requireConfirmation(
  asker: Asker,
  confirmation: Confirmation,
  takePicture?: () => Promise<string | undefined>,
): Promise<boolean> {
  const { origin, consequence } = confirmation;
  if (isWaived(asker, origin, consequence)) return false;

  const what = `a consequential action (${consequence}) on ${origin}`;
  const card: ConfirmCard = { ...cardBase(asker), kind: 'confirm', ...confirmation };
  if (!asker.stores.cards.isKnown(card, asker.receivedAt)) card.picture = await takePicture?.();
  const allowed = await askCard(asker, card, what);
  if (allowed || isWaived(asker, origin, consequence)) return true;
  if (allowed === false) throw new BrowserError('USER_DENIED', `The user refused ${what}.`);
  throw (
    refusalOf(asker, { origin, level: 'act' }) ??
    new BrowserError(
      'TARGET_STALE',
      'The page or its grant changed while the user was being asked.',
      { hadNoEffect: true },
    )
  );
}

/** A signed-in GET can act too, so an address that reads like a command counts as input. */
export async function confirmAddress(asker: Asker, url: string, tab: string): Promise<void> {
  const consequence = consequenceOfUrl(url);
  if (!consequence) return;
  await requireSite(asker, url, 'act', tab);
  await requireConfirmation(asker, {
    origin: drivableSite(url),
    consequence,
    verb: 'open',
    element: { role: 'site', name: url },
    fields: [],
    binding: `open ${url}`,
  });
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
