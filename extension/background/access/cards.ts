import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Card, CardBase } from '../../messages/cards.ts';
import { CARD_WAIT_MS, relayOf } from '../sessions/call-state.ts';
import type { Asker } from './call.ts';
import { hostQuestionFor } from './host-questions.ts';
import { isAlwaysConfirmed } from './risk.ts';
import { awaitTurn, onHold } from './turn.ts';

export function cardBase({ session }: Asker): CardBase {
  const { name, label } = session.record;
  return { id: crypto.randomUUID(), session: name, sessionLabel: label, createdAt: Date.now() };
}

function remedyFor(card: Card): string {
  if (card.kind === 'site' || card.kind === 'access') {
    const sites = card.kind === 'site' ? [card.origin] : card.sites;
    return `with ${sites.map((site) => `--allow ${site}=${card.needs}`).join(' ')} (config: allow)`;
  }
  if (card.kind !== 'confirm') return 'headed';
  const mode = isAlwaysConfirmed(card.consequence) ? 'unrestricted' : 'autonomous';
  return `with --mode ${mode} (config: automationMode), or headed`;
}

function nobodyToAsk(card: Card, what: string): BrowserError {
  return new BrowserError(
    'APPROVAL_UNAVAILABLE',
    `The user is needed for ${what}, and a headless browser has nobody to ask.`,
    { hint: `Ask the user to start the browser ${remedyFor(card)}.` },
  );
}

/**
 * Shows the card, or rejoins it, and waits. Undefined when the card went away with no answer of
 * its own, as it does when a grant or a block settles the matter.
 */
export async function askCard(
  asker: Asker,
  draft: Card,
  what: string,
): Promise<boolean | undefined> {
  const { stores, session, receivedAt } = asker;
  const { cards, settings } = stores;
  const isPaused = (): boolean => session.control === 'paused';
  if (isPaused() && cards.peek(draft, receivedAt)) await awaitTurn(asker);
  const earlier = cards.take(draft, receivedAt);
  if (earlier !== undefined) return earlier;

  const tellHost = relayOf(asker.caller)?.tellHost;
  const question = tellHost && hostQuestionFor(settings, draft);
  if (settings.launch?.headless && !question) throw nobodyToAsk(draft, what);
  const card = cards.show(draft);
  if (question) tellHost(card.id, question);

  const waitMs = Math.max(card.createdAt, receivedAt) + CARD_WAIT_MS - Date.now();
  const isDown = (): boolean => !cards.all.some(({ id }) => id === card.id);
  // A yes waits for Resume.
  const isOver = (): boolean => isDown() && (!isPaused() || cards.peek(card, receivedAt) === false);
  const answered = await stores.changes
    .until(isOver, waitMs, asker.signal)
    .catch((error: unknown) => {
      // The person may be half-way through a sign-in, which a deadline must not end.
      if (card.kind !== 'handover') cards.remove(({ id }) => id === card.id);
      throw error;
    })
    .finally(() => question && tellHost(card.id));
  if (cards.wasGivenUp(card)) throw nobodyToAsk(card, what);
  if (answered) return cards.take(card, receivedAt);
  if (isDown()) throw onHold(session);
  throw new BrowserError('APPROVAL_PENDING', `The user has not yet answered the card for ${what}.`);
}
