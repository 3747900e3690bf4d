import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Card, CardBase, HandoverCard } from '../../messages/cards.ts';
import { stateChanges } from '../platform/state-changes.ts';
import { recall, remember } from '../platform/storage.ts';
import { CARD_WAIT_MS } from '../sessions/call-state.ts';
import { accessSettings } from '../stores/access-settings.ts';
import type { Asker } from './call.ts';
import { hostQuestionFor } from './host-questions.ts';
import { isAlwaysConfirmed } from './risk.ts';
import { awaitTurn, onHold } from './turn.ts';

/** How long an answer that no call was waiting for is kept for the same call's return. */
const LATE_ANSWER_MS = 5 * 60_000;
const MAX_CARDS_PER_SESSION = 10;

interface Answer {
  key: string;
  allowed: boolean;
  at: number;
  /** A yes serves one call. A no also serves the calls that were already queued. */
  taken: boolean;
}

function subjectOf(card: Card): unknown {
  switch (card.kind) {
    case 'site':
      return [card.origin, card.needs, card.isForSharedTab && card.tabs];
    case 'confirm':
      return [card.origin, card.binding];
    case 'access':
      return [card.sites, card.needs];
    case 'permit':
      return [card.permit, card.details];
    case 'handover':
      return card.tab;
    case 'share':
      return undefined;
  }
}

/** Cards with the same key are the same question. */
function keyOf(card: Card): string {
  return JSON.stringify([card.session, card.kind, subjectOf(card)]);
}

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

/** The questions that wait for the person. */
class Cards {
  all: Card[] = [];
  #answers: Answer[] = [];
  /** Cards that were taken down because the host, their only way to the person, could not ask. */
  readonly #unasked = new Set<string>();

  async load(): Promise<void> {
    this.all = (await recall<Card[]>('cards')) ?? [];
    this.#answers = (await recall<Answer[]>('answers')) ?? [];
  }

  /** Takes a card down. Whoever waits on it looks at the rules again. */
  remove(isOver: (card: Card) => boolean): void {
    if (!this.all.some(isOver)) return;
    this.all = this.all.filter((card) => !isOver(card));
    this.#changed();
  }

  handoverOf(session: string): HandoverCard | undefined {
    return this.all.find(
      (card): card is HandoverCard => card.kind === 'handover' && card.session === session,
    );
  }

  /** Takes down a session's cards, and voids each yes that no call has taken yet. */
  withdraw(session: string): void {
    const start = `${JSON.stringify([session]).slice(0, -1)},`;
    this.#answers = this.#answers.filter(({ key }) => !key.startsWith(start));
    this.all = this.all.filter((card) => card.session !== session);
    this.#changed();
  }

  /** They are about a document that the tab no longer shows. */
  removeConfirmations(session: string, tab: string): void {
    this.remove(
      (card) =>
        card.kind === 'confirm' && card.session === session && card.binding.startsWith(`${tab} `),
    );
  }

  answer(card: Card, allowed: boolean): void {
    const fresh = this.#answers.filter(({ at }) => Date.now() - at < LATE_ANSWER_MS);
    this.#answers = [...fresh, { key: keyOf(card), allowed, at: Date.now(), taken: false }];
    this.remove(({ id }) => id === card.id);
  }

  /** A Done that no call took is out of date once the session has moved on. */
  forgetHandover(session: string): void {
    const start = JSON.stringify([session, 'handover']).slice(0, -1);
    if (!this.#answers.some(({ key }) => key.startsWith(start))) return;
    this.#answers = this.#answers.filter(({ key }) => !key.startsWith(start));
    this.#changed();
  }

  giveUp(card: Card): void {
    this.#unasked.add(card.id);
    this.remove(({ id }) => id === card.id);
  }

  /** Whether asking would need no new card. */
  isKnown(draft: Card, asker: Asker): boolean {
    const isShown = this.all.some((card) => keyOf(card) === keyOf(draft));
    return isShown || this.#answerTo(draft, asker) !== undefined;
  }

  /**
   * Shows the card, or rejoins it, and waits. Undefined when the card went away with no answer of
   * its own, as it does when a grant or a block settles the matter.
   */
  async ask(draft: Card, asker: Asker, what: string): Promise<boolean | undefined> {
    const isPaused = (): boolean => asker.session.control === 'paused';
    if (isPaused() && this.#answerTo(draft, asker)?.allowed) await awaitTurn(asker);
    const earlier = this.#take(draft, asker);
    if (earlier !== undefined) return earlier;

    const question = asker.tellHost && hostQuestionFor(draft);
    if (accessSettings.launch?.headless && !question) throw nobodyToAsk(draft, what);
    const card = this.#show(draft);
    if (question) asker.tellHost?.(card.id, question);
    const waitMs = Math.max(card.createdAt, asker.receivedAt) + CARD_WAIT_MS - Date.now();
    const isDown = (): boolean => !this.all.some(({ id }) => id === card.id);
    // A yes waits for Resume.
    const isOver = (): boolean =>
      isDown() && (!isPaused() || this.#answerTo(card, asker)?.allowed === false);
    const answered = await stateChanges
      .until(isOver, waitMs, asker.signal)
      .catch((error: unknown) => {
        // The person may be half-way through a sign-in, which a deadline must not end.
        if (card.kind !== 'handover') this.remove(({ id }) => id === card.id);
        throw error;
      })
      .finally(() => question && asker.tellHost?.(card.id));
    if (this.#unasked.delete(card.id)) throw nobodyToAsk(card, what);
    if (answered) return this.#take(card, asker);
    if (isDown()) throw onHold(asker.session);
    throw new BrowserError(
      'APPROVAL_PENDING',
      `The user has not yet answered the card for ${what}.`,
    );
  }

  #answerTo(card: Card, { receivedAt }: Asker): Answer | undefined {
    const answer = this.#answers.findLast(({ key }) => key === keyOf(card));
    if (!answer || Date.now() - answer.at > LATE_ANSWER_MS) return undefined;
    return answer.taken && (answer.allowed || receivedAt > answer.at) ? undefined : answer;
  }

  #take(card: Card, asker: Asker): boolean | undefined {
    const answer = this.#answerTo(card, asker);
    if (!answer) return undefined;
    answer.taken = true;
    this.#changed();
    return answer.allowed;
  }

  #show(draft: Card): Card {
    const shown = this.all.find((card) => keyOf(card) === keyOf(draft));
    if (shown?.kind === 'site' && draft.kind === 'site') {
      Object.assign(shown, {
        url: draft.url,
        afterSites: draft.afterSites,
        afterSensitive: draft.afterSensitive,
      });
      shown.tabs = [...new Set([...shown.tabs, ...draft.tabs])];
    }
    if (
      !shown &&
      this.all.filter(({ session }) => session === draft.session).length >= MAX_CARDS_PER_SESSION
    ) {
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        `${MAX_CARDS_PER_SESSION} cards of this session are still unanswered.`,
        {
          hint: 'Ask the user to answer them in the side panel.',
        },
      );
    }
    if (!shown) this.all = [...this.all, draft];
    this.#changed();
    return shown ?? draft;
  }

  #changed(): void {
    void remember('cards', this.all);
    void remember('answers', this.#answers);
    stateChanges.notify();
  }
}

export const cards = new Cards();
