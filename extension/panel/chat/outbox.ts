// A message stays here until its host has stored it. Its id makes a second try harmless.
import browser from 'webextension-polyfill';
import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import type { SentTab } from '../../messages/panel.ts';
import { ask } from './ask.ts';
import { readSaved, save, type Saved } from './saved.ts';

/** An agent that set to work much later would take the person by surprise. */
const SEND_WITHIN_MS = 2 * 60_000;
const RETRY_MS = 500;
const LATE_AFTER_MS = 3000;

export type Outgoing = Saved<'outgoing'>;

/** A message that is late takes its tab along only if that still shows the page that it was sent from. */
async function tabOf({ page, at }: Outgoing): Promise<SentTab | undefined> {
  if (!page) return undefined;
  const { tabId, url } = page;
  if (Date.now() - at < LATE_AFTER_MS) return { tabId, url };
  const tab = await browser.tabs.get(tabId).catch(() => undefined);
  return tab?.url === url ? { tabId, url } : undefined;
}

export class Outbox {
  readonly changes = new Changes();
  /** Why a host has refused a message, by its id. */
  readonly problems = new Map<string, string>();
  all: Outgoing[] = [];
  readonly #delivering = new Set<string>();

  constructor() {
    const resume = (): void => {
      this.#read();
      for (const message of this.all) void this.#deliver(message);
    };
    // The panel of another window may close before it has delivered its message.
    addEventListener('storage', resume);
    resume();
  }

  /** Also for one that is to be tried again. */
  send(message: Omit<Outgoing, 'until'>): void {
    this.problems.delete(message.id);
    this.#put({ ...message, until: Date.now() + SEND_WITHIN_MS });
    void this.#deliver(message);
  }

  /** From now on it is sent only at a click. */
  hold(message: Outgoing): void {
    if (this.all.some(({ id }) => id === message.id)) this.#put({ ...message, until: 0 });
  }

  /** The person has taken the tab away before the message has gone. */
  leavePageOut(message: Outgoing): void {
    this.#put({ ...message, page: undefined });
  }

  remove(id: string): void {
    save('outgoing', undefined, id);
    this.#read();
  }

  #put(message: Outgoing): void {
    save('outgoing', message, message.id);
    this.#read();
  }

  #read(): void {
    this.all = readSaved('outgoing').sort((a, b) => a.at - b.at);
    this.changes.notify();
  }

  /** A chat's messages go one at a time, so that they arrive in order. */
  async #deliver({ host, chat }: Pick<Outgoing, 'host' | 'chat'>): Promise<void> {
    const key = `${host} ${chat}`;
    if (this.#delivering.has(key)) return;
    this.#delivering.add(key);
    const isDue = (each: Outgoing): boolean =>
      each.host === host && each.chat === chat && each.until > 0;
    for (let next; (next = this.all.find(isDue));) {
      if (Date.now() > next.until) this.hold(next);
      else await this.#try(next);
    }
    this.#delivering.delete(key);
  }

  async #try(message: Outgoing): Promise<void> {
    const { id, host, chat, text, selection, page } = message;
    const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
    const args = { chat, id, text, selection, timeZone, hasTab: page !== undefined };
    const { result, problem } = await ask(host, 'send', args, await tabOf(message));
    if (result) return this.remove(id);
    if (problem === undefined) return sleep(RETRY_MS);
    this.problems.set(id, problem);
    this.hold(message);
  }
}
