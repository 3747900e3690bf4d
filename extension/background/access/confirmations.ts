import { isRecipeSite } from '../../../bridge/protocol/domains.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { CardBase, ConfirmCard, Consequence } from '../../messages/cards.ts';
import type { Asker } from './call.ts';
import { cardBase, cards } from './cards.ts';
import { drivableSite, modeOn, refusalOf, requireSite } from './grants.ts';
import { consequenceOfUrl, isAlwaysConfirmed } from './risk.ts';

export type Confirmation = Omit<ConfirmCard, keyof CardBase | 'kind' | 'picture'>;

function isWaived(
  { session, unattendedOn = [] }: Asker,
  origin: string,
  consequence: Consequence,
): boolean {
  const mode = modeOn(session, origin);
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
  const { session } = asker;
  const { origin, consequence } = confirmation;
  if (isWaived(asker, origin, consequence)) return false;

  const what = `a consequential action (${consequence}) on ${origin}`;
  const card: ConfirmCard = { ...cardBase(asker), kind: 'confirm', ...confirmation };
  if (!cards.isKnown(card, asker)) card.picture = await takePicture?.();
  const allowed = await cards.ask(card, asker, what);
  if (allowed || isWaived(asker, origin, consequence)) return true;
  if (allowed === false) throw new BrowserError('USER_DENIED', `The user refused ${what}.`);
  throw (
    refusalOf(session, { origin, level: 'act' }) ??
    new BrowserError(
      'TARGET_STALE',
      'The page or its grant changed while the user was being asked. Nothing was done.',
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
