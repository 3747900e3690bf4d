import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Wait } from '../../../bridge/protocol/messages.ts';
import { CARD_WAIT_MS, relayOf } from '../sessions/call-state.ts';
import type { Asker } from './call.ts';

/** A call that ran into its deadline instead would take its card down. */
const CARD_MARGIN_MS = 1500;

/** The model hears a new message of the person's only once the call has ended. */
function isSteered({ session: { message }, info }: Asker): boolean {
  return message?.isDelivered === true && info !== undefined && !info.heard?.includes(message.id);
}

/**
 * Waits until the person has done their part, and lets the agent's host say so meanwhile. False when the
 * time is up, which with the panel open is as late as the host allows.
 */
export async function awaitPerson(
  asker: Asker,
  wait: Wait,
  since: number,
  isOver: () => boolean,
): Promise<boolean> {
  const { stores, caller, deadline, signal } = asker;
  const usualEnd = Math.min(since + CARD_WAIT_MS, (deadline?.at ?? Infinity) - CARD_MARGIN_MS);
  const latestEnd = Math.max(usualEnd, Date.now() + (deadline?.spareMs ?? 0));
  const end = (): number => (isSteered(asker) ? 0 : stores.panel.isOpen ? latestEnd : usualEnd);
  // A browser with no window has only the host's own prompt.
  const relay = stores.settings.launch?.headless ? undefined : relayOf(caller);
  relay?.tellWait(wait);
  try {
    for (;;) {
      const due = end();
      const hasNews = (): boolean => isOver() || end() !== due;
      if (!(await stores.changes.until(hasNews, due - Date.now(), signal))) return false;
      if (isOver()) return true;
    }
  } finally {
    relay?.tellWait();
  }
}

/** Waits while the person has paused the session or taken it over. It runs before each call and each step. */
export async function awaitTurn(asker: Asker): Promise<void> {
  const { session, receivedAt } = asker;
  const kind = session.record.hold;
  const isFree = (): boolean => session.record.hold === undefined;
  if (kind && !(await awaitPerson(asker, { kind }, receivedAt, isFree))) throw onHold(asker);
}

export function onHold(asker: Asker): BrowserError {
  if (isSteered(asker)) {
    return new BrowserError('APPROVAL_PENDING', 'The user has paused you, and written to you.', {
      hint: 'Read their message, and look at the page before you go on.',
    });
  }
  const { control, record } = asker.session;
  const state = record.isInterrupted
    ? 'clicked or typed in their tab, which pauses this session'
    : `${control === 'paused' ? 'paused this session' : 'taken over'} in Chrome's side panel`;
  return new BrowserError('APPROVAL_PENDING', `The user has ${state}.`, {
    hint: 'Tell the user that you wait for Resume or Done in the side panel. The same call again goes on waiting.',
  });
}
