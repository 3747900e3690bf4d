import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { CARD_WAIT_MS } from '../sessions/call-state.ts';
import type { Session } from '../sessions/session.ts';
import type { Asker } from './call.ts';

/** Waits while the person has paused the session or taken it over. It runs before each call and each step. */
export async function awaitTurn({ stores, session, signal, receivedAt }: Asker): Promise<void> {
  const isFree = (): boolean => session.record.hold === undefined;
  if (
    isFree() ||
    (await stores.changes.until(isFree, receivedAt + CARD_WAIT_MS - Date.now(), signal))
  ) {
    return;
  }
  throw onHold(session);
}

export function onHold(session: Session): BrowserError {
  const state = session.control === 'paused' ? 'paused this session' : 'taken over';
  return new BrowserError('APPROVAL_PENDING', `The user has ${state} in Chrome's side panel.`, {
    hint: 'Tell the user that you wait for Resume or Done there. The same call again goes on waiting.',
  });
}
