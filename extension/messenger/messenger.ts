import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { sleep } from '../../bridge/protocol/waiting.ts';
import {
  type ChangeMessage,
  type ChangeReply,
  emit,
  isReading,
  listen,
  type Messenger,
  type OnLeaving,
  type Outgoing,
  type Verdict,
  type WindowEvents,
} from '../messages/changes.ts';
import { isPersonsInput } from '../messages/persons-input.ts';
import { gradeOfAddress } from '../risk/addresses.ts';

const RETRY_MS = 200;
const TOUCH_EVERY_MS = 200;
const TOUCHES = ['pointerdown', 'pointerup', 'keydown', 'drop'];

/** A drop does not tell when it was made, so it counts only with files, which the agent's never has. */
const isTouch = (event: Event): boolean =>
  event.isTrusted && (!(event instanceof DragEvent) || Boolean(event.dataTransfer?.files.length));

/** When it was made. A busy page gets the agent's input late, perhaps after the worker has given it up. */
const timeOf = (event: Event): number =>
  Math.floor(Date.now() - performance.now() + event.timeStamp);

/** The extension has been reloaded, turned off or removed. */
const isOrphan = (): boolean => browser.runtime?.id === undefined;

export class PageMessenger implements Messenger {
  onLeaving: OnLeaving = 'nothing';
  isShared = false;
  expectedKey: string | undefined;
  interruptedAt = 0;
  unheard = 0;
  sentAt = 0;
  dueAt = 0;
  readonly #claimed = new Map<string, Outgoing>();
  /** One question at a time in each, so that requests leave in the order in which the page made them. */
  readonly #asking = pLimit(1);
  readonly #waiting = pLimit(1);
  #listening: AbortController | undefined;

  #isLeaving = false;
  #touchedAt = 0;
  #isTouchDue = false;
  /** After a touch of the person's, the agent's next input starts the messenger again. */
  #isPersonsTurn = false;
  #starts = 0;

  start(): void {
    this.#isPersonsTurn = false;
    this.#starts += 1;
    if (this.#listening) return;
    emit('replace', {});
    const { signal } = (this.#listening = new AbortController());
    listen('replace', () => this.stop(), signal);
    listen('claim', (request, event) => this.#claim(request) && event.preventDefault(), signal);
    listen('describe', (detail) => void this.#ask(detail), signal);
    listen('withdraw', ({ id }) => this.#withdraw(id), signal);
    listen('outcome', (detail) => void this.#tell({ change: 'outcome', ...detail }), signal);
    listen('timer', ({ dueAt }) => (this.dueAt = Math.max(this.dueAt, dueAt)), signal);
    listen('whose', (_detail, event) => this.#isPersonsTurn || event.preventDefault(), signal);
    listen('outside', (detail) => void this.#askWhose(detail), signal);
    const options = { capture: true, passive: true, signal };
    for (const type of TOUCHES) {
      addEventListener(type, (event) => isTouch(event) && this.#touch(event), options);
    }
    addEventListener('pagehide', () => this.#leave(), options);
    addEventListener('pageshow', () => (this.#isLeaving = false), options);
  }

  stop(): void {
    this.#refuseAll();
    this.#listening?.abort();
    this.#listening = undefined;
  }

  #refuseAll(): void {
    for (const id of this.#claimed.keys()) this.#decide(id, 'refuse');
  }

  /** The page may come back from Chrome's cache, and must not send then what it held. */
  #leave(): void {
    for (const id of this.#claimed.keys()) void this.#tell({ change: 'withdraw', id });
    this.#refuseAll();
    this.#isLeaving = true;
  }

  #claim({ id, ...request }: WindowEvents['claim']): boolean {
    const { method, url } = request;
    if (!/^(http|ws)s?:/.test(url) || (isReading(method) && !gradeOfAddress(url))) return false;
    if (this.#isLeaving && this.onLeaving !== 'nothing') {
      if (this.onLeaving === 'all' || (method !== 'DELETE' && !gradeOfAddress(url))) return false;
    }
    this.#claimed.set(id, request);
    this.unheard += 1;
    return true;
  }

  async #ask({ id, body }: WindowEvents['describe']): Promise<void> {
    const request = this.#claimed.get(id);
    const question = async (isWaiting: boolean): Promise<void> => {
      if (!request || !this.#claimed.has(id)) return;
      const outgoing = { ...request, body };
      const { verdict } = await this.#tell({
        change: 'ask',
        id,
        outgoing,
        isWaiting,
        isLeaving: this.#isLeaving,
      });
      if (verdict !== 'wait') this.#decide(id, this.#isLeaving ? 'refuse' : (verdict ?? 'refuse'));
    };
    await this.#asking(question, false);
    this.unheard = Math.max(0, this.unheard - 1);
    if (!this.#claimed.has(id)) return;
    await this.#waiting(async () => {
      while (this.#claimed.has(id)) await question(true);
    });
  }

  async #askWhose({ id, request }: WindowEvents['outside']): Promise<void> {
    this.unheard += 1;
    const { isAgents = false } = await this.#tell({ change: 'outside', request });
    this.unheard = Math.max(0, this.unheard - 1);
    emit('outsideAnswer', { id, isAgents });
  }

  #decide(id: string, verdict: Verdict): void {
    if (!this.#claimed.delete(id)) return;
    this.sentAt = Date.now();
    emit('verdict', { id, verdict });
  }

  /** After any question about it, whose answer may have been a yes. */
  #withdraw(id: string): void {
    if (this.#claimed.delete(id)) void this.#asking(() => this.#tell({ change: 'withdraw', id }));
  }

  /** The worker knows whether it was the agent's input or the person's. */
  #touch(event: Event): void {
    if (isOrphan()) return this.stop();
    this.#touchedAt = timeOf(event);
    if (this.isShared && isPersonsInput(event, this.expectedKey)) {
      this.interruptedAt = Date.now();
      this.#isPersonsTurn = true;
      return void this.#tell({ change: 'interrupt' });
    }
    if (this.#isTouchDue) return;
    this.#isTouchDue = true;
    const told = this.#touchedAt;
    void Promise.all([this.#tell({ change: 'touch' }), sleep(TOUCH_EVERY_MS)]).then(() => {
      this.#isTouchDue = false;
      if (this.#touchedAt > told) void this.#tell({ change: 'touch' });
    });
  }

  /** A worker that was stopped is started by the next try. */
  async #tell(message: ChangeMessage): Promise<ChangeReply> {
    while (!isOrphan()) {
      try {
        const starts = this.#starts;
        const reply: ChangeReply = await browser.runtime.sendMessage({
          ...message,
          touchedAt: this.#touchedAt,
        });
        if (reply.isPersonsTurn && starts === this.#starts) this.#isPersonsTurn = true;
        if (reply.isOver && this.#claimed.size === 0) this.stop();
        return reply;
      } catch {
        await sleep(RETRY_MS);
      }
    }
    return {};
  }
}
