import type { Card } from '../../messages/cards.ts';
import type { Stores } from '../stores/stores.ts';
import { isGranted, refusalOf } from './grants.ts';

/** Whether the rules and grants have come to decide what the card asks. */
export function isSettled(stores: Stores, card: Card): boolean {
  const session = stores.sessions.find(card.session);
  if (!session) return true;
  if (card.kind !== 'site' && card.kind !== 'confirm') return false;
  const { origin } = card;
  const usual = card.kind === 'confirm' && card.consequence === 'crossing' ? 'read' : 'act';
  const level = card.kind === 'site' ? card.needs : usual;
  if (refusalOf({ stores, session }, { origin, level })) return true;
  return (
    card.kind === 'site' &&
    card.tabs.every((tab) => isGranted({ stores, session }, { origin, level, tab }))
  );
}
