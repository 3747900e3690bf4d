// Asks the person for what happens outside this browser.

import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { Card } from '../../messages/cards.ts';
import type { Call } from './call.ts';
import { askCard, cardBase } from './cards.ts';
import { confirmAddress } from './confirmations.ts';
import { drivableSite, modeOf, requireSite, requireVisit } from './grants.ts';

/** No tab has this name, so "Once" holds for this call alone. */
const NO_TAB = 'elsewhere';

export async function requireVisits(
  { urls }: OperationArgs<'session.visit'>,
  call: Call,
): Promise<Record<string, never>> {
  const { session } = call;
  for (const url of urls) {
    await requireVisit(call, url, 'read', NO_TAB);
    await confirmAddress(call, url, NO_TAB);
  }
  for (const url of urls) session.noteRead(drivableSite(url));
  session.record.grants = session.record.grants.filter(({ tab }) => tab !== NO_TAB);
  return {};
}

/** For what the extension keeps of a site's pages, such as a recording. */
export async function requireReading(call: Call, url: string): Promise<void> {
  const { session } = call;
  await requireSite(call, url, 'read', NO_TAB);
  session.noteRead(drivableSite(url));
  session.record.grants = session.record.grants.filter(({ tab }) => tab !== NO_TAB);
}

export async function requirePermit(
  { permit, details }: OperationArgs<'session.permit'>,
  call: Call,
): Promise<Record<string, never>> {
  const mode = modeOf(call);
  if (mode === 'read-only') throw new BrowserError('POLICY_DENIED', 'The mode is read-only.');
  const card: Card = { ...cardBase(call), kind: 'permit', permit, details };
  if (mode === 'unrestricted' || (await askCard(call, card, 'this'))) return {};
  throw new BrowserError('USER_DENIED', 'The user did not allow it.');
}
