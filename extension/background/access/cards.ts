import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Card } from '../../messages/panel.ts';
import type { Asker } from '../call.ts';
import { stateChanges } from '../state-changes.ts';
import { recall, remember } from '../stored.ts';
import { policy } from './policy.ts';

export const CARD_WAIT_MS = 45_000;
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

/** Cards with the same key are the same question. */
function keyOf(card: Card): string {
  return JSON.stringify([
    card.session,
    card.origin,
    card.kind === 'site' ? card.needs : card.binding,
  ]);
}

/** The questions that wait for the person. */
class Cards {
  all: Card[] = [];
  #answers: Answer[] = [];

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

  answer(card: Card, allowed: boolean): void {
    const fresh = this.#answers.filter(({ at }) => Date.now() - at < LATE_ANSWER_MS);
    this.#answers = [...fresh, { key: keyOf(card), allowed, at: Date.now(), taken: false }];
    this.remove(({ id }) => id === card.id);
  }

  /**
   * Shows the card, or rejoins it, and waits. Undefined when the card went away with no answer of
   * its own, as it does when a grant or a block settles the matter.
   */
  async ask(draft: Card, asker: Asker, what: string): Promise<boolean | undefined> {
    const earlier = this.#take(draft, asker);
    if (earlier !== undefined) return earlier;

    const card = this.#show(draft, what);
    const waitMs = Math.max(card.createdAt, asker.receivedAt) + CARD_WAIT_MS - Date.now();
    const isDown = (): boolean => !this.all.some(({ id }) => id === card.id);
    const answered = await stateChanges
      .until(isDown, waitMs, asker.signal)
      .catch((error: unknown) => {
        this.remove(({ id }) => id === card.id);
        throw error;
      });
    if (answered) return this.#take(card, asker);
    throw new BrowserError(
      'APPROVAL_PENDING',
      `The user has not yet answered the card for ${what}.`,
    );
  }

  #take(card: Card, { receivedAt }: Asker): boolean | undefined {
    const answer = this.#answers.findLast(({ key }) => key === keyOf(card));
    if (!answer || Date.now() - answer.at > LATE_ANSWER_MS) return undefined;
    if (answer.taken && (answer.allowed || receivedAt > answer.at)) return undefined;
    answer.taken = true;
    this.#changed();
    return answer.allowed;
  }

  #show(draft: Card, what: string): Card {
    if (policy.launch?.headless) {
      const hint =
        draft.kind === 'site'
          ? `Ask the user to start the browser with --allow ${draft.origin}=${draft.needs} (config: allow).`
          : `Ask the user to start the browser with --mode ${draft.consequence === 'upload' ? 'unrestricted' : 'autonomous'} (config: automationMode), or headed.`;
      throw new BrowserError(
        'APPROVAL_UNAVAILABLE',
        `Approval is needed for ${what}, and a headless browser has nobody to ask.`,
        { hint },
      );
    }
    const shown = this.all.find((card) => keyOf(card) === keyOf(draft));
    if (shown?.kind === 'site' && draft.kind === 'site') {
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
