import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteMatches } from '../../../bridge/protocol/sites.ts';
import type { Card } from '../../messages/cards.ts';
import type { Session } from '../sessions/session.ts';
import type { Asker, SessionScope } from './call.ts';
import { askCard, cardBase } from './cards.ts';

/** The sensitive sites that the session has read, and has had no yes to leave for this one. */
export function pendingSensitiveSites(
  { stores, session: { record } }: SessionScope,
  origin: string,
): string[] {
  return stores.settings.rules
    .flatMap(({ site, sensitive }) => (sensitive && !siteMatches(site, origin) ? [site] : []))
    .filter((site) => record.sitesRead.some((read) => siteMatches(site, read)))
    .filter((site) => !record.crossings.some(({ from, to }) => from === site && to === origin));
}

export function allowCrossing({ record }: Session, sites: string[], to: string): void {
  record.crossings.push(...sites.map((from) => ({ from, to })));
}

/** No mode and no grant waives this. With no URL, it is for input. */
export async function requireCrossing(asker: Asker, origin: string, url?: string): Promise<void> {
  const afterSensitive = pendingSensitiveSites(asker, origin);
  if (afterSensitive.length === 0) return;
  const card: Card = {
    ...cardBase(asker),
    kind: 'confirm',
    origin,
    consequence: 'crossing',
    verb: url ? 'open' : 'use',
    element: { role: 'site', name: url ?? origin },
    fields: [],
    afterSensitive,
    binding: `crossing ${JSON.stringify([afterSensitive, url])}`,
  };
  const what = `using ${origin} after a sensitive site`;
  const allowed = await askCard(asker, card, what);
  if (allowed === false) throw new BrowserError('USER_DENIED', `The user refused ${what}.`);
  if (!allowed) {
    throw new BrowserError(
      'POLICY_DENIED',
      `The rules for ${origin} changed while the user was being asked.`,
    );
  }
  allowCrossing(asker.session, afterSensitive, origin);
}
