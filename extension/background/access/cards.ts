import { EXTRAS } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Card, CardBase, Consequence } from '../../messages/cards.ts';
import { relayOf } from '../sessions/call-state.ts';
import type { Asker, SessionScope } from './call.ts';
import { hostQuestionFor } from './host-questions.ts';
import { awaitPerson, awaitTurn, onHold } from './turn.ts';

export function cardBase({ session }: SessionScope): CardBase {
  const { name, label } = session.record;
  return { id: crypto.randomUUID(), session: name, sessionLabel: label, createdAt: Date.now() };
}

function remedyFor(card: Card): string {
  if (card.kind === 'site' || card.kind === 'access') {
    const sites = card.kind === 'site' ? [card.origin] : card.sites;
    return `with ${sites.map((site) => `--allow ${site}=${card.needs}`).join(' ')} (config: allow)`;
  }
  if (card.kind !== 'confirm') return 'headed';
  return remedyForConsequence(card.consequence, card.origin);
}

export function remedyForConsequence(consequence: Consequence, origin: string): string {
  if (EXTRAS.some((extra) => extra === consequence)) {
    const level = consequence === 'script' ? 'script' : 'act';
    return `with --allow ${origin}=${level}+${consequence}s (config: allow), or headed`;
  }
  return `with --mode ${consequence === 'ordinary' ? 'relaxed' : 'autonomous'} (config: automationMode), or headed`;
}

export function nobodyToAsk(remedy: string, what: string): BrowserError {
  return new BrowserError(
    'APPROVAL_UNAVAILABLE',
    `The user is needed for ${what}, and a headless browser has nobody to ask.`,
    { hint: `Ask the user to start the browser ${remedy}.` },
  );
}

/** A scheduled run shows no card. It ends instead. */
export function scheduleRefusal({ session }: SessionScope, what: string): BrowserError | undefined {
  if (session.record.caller !== 'schedule') return undefined;
  return new BrowserError('APPROVAL_UNAVAILABLE', `No standing rule allows ${what}.`);
}

/** Waits until a card that is up has come down, and shows it in the host's own prompt meanwhile. */
export async function awaitCard(asker: Asker, card: Card, what: string): Promise<void> {
  const { stores, session, receivedAt } = asker;
  const { cards, settings } = stores;
  const tellHost = relayOf(asker.caller)?.tellHost;
  const question = tellHost && hostQuestionFor(settings, card);
  if (question) tellHost(card.id, question);

  const wait = { kind: card.kind, site: 'origin' in card ? card.origin : undefined };
  const since = Math.max(card.createdAt, receivedAt);
  const isDown = (): boolean => !cards.has(card);
  // A yes waits for Resume.
  const isOver = (): boolean =>
    isDown() && (session.control !== 'paused' || cards.peek(card, receivedAt) === false);
  const isAnswered = await awaitPerson(asker, wait, since, isOver).finally(
    () => question && tellHost(card.id),
  );
  if (isAnswered) return;
  if (isDown()) throw onHold(asker);
  throw new BrowserError('APPROVAL_PENDING', `The user has not yet answered the card for ${what}.`);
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
  if (session.control === 'paused' && cards.peek(draft, receivedAt)) await awaitTurn(asker);
  const earlier = cards.take(draft, receivedAt);
  if (earlier !== undefined) return earlier;

  const refusal = scheduleRefusal(asker, what);
  if (refusal) throw refusal;
  const hasPrompt = relayOf(asker.caller)?.tellHost && hostQuestionFor(settings, draft);
  if (settings.launch?.headless && !hasPrompt) throw nobodyToAsk(remedyFor(draft), what);
  const card = cards.show(draft);
  await awaitCard(asker, card, what).catch((error: unknown) => {
    // The person may be half-way through a sign-in, which a deadline must not end.
    if (asker.signal.aborted && card.kind !== 'handover') cards.remove(({ id }) => id === card.id);
    throw error;
  });
  if (cards.wasGivenUp(card)) throw nobodyToAsk(remedyFor(card), what);
  return cards.take(card, receivedAt);
}
