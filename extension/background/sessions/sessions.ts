import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { CallMessage } from '../../../bridge/protocol/messages.ts';
import { storage } from '../platform/storage.ts';
import { newRecord, SESSION_KEY_PREFIX, type SessionRecord } from './records.ts';
import { type AgentTab, Session } from './session.ts';

const MAX_ENDED_KEPT = 1000;
const MAX_LIVE = 100;
const askedNameOf = ({ record }: Session): string => record.askedName ?? record.name;

class Sessions {
  readonly #byName = new Map<string, Session>();

  add(session: Session): void {
    this.#byName.set(session.record.name, session);
  }

  find(name: string): Session | undefined {
    return this.#byName.get(name);
  }

  live(): Session[] {
    return [...this.#byName.values()].filter(({ record }) => !record.ended);
  }

  tabById(tabId: number | undefined): AgentTab | undefined {
    return this.live()
      .flatMap(({ tabs }) => tabs)
      .find(({ id }) => id === tabId);
  }

  /** The one that a call belongs to. */
  of({ session: { name }, token = '' }: CallMessage): Session | undefined {
    return this.#byName
      .values()
      .find((each) => each.record.token === token && askedNameOf(each) === name);
  }

  /** Starts the session, or renews its lease. */
  lease(message: CallMessage, owner?: string): Session {
    const { mode, highestRef, highestTab = 0, viewport } = message.session;
    const known = this.of(message);
    if (known?.record.ended !== false && this.live().length >= MAX_LIVE) {
      throw new BrowserError('LIMIT_EXCEEDED', `${MAX_LIVE} sessions are using this browser.`, {
        hint: 'Ask the user to end some agents.',
      });
    }
    const session = known ?? this.#start(message);
    session.requestedMode = mode;
    session.viewport = viewport;
    session.record.owner = owner;
    session.record.ended = false;
    session.record.lastUsed = Date.now();
    session.record.lastRef = Math.max(session.record.lastRef, highestRef);
    session.record.lastTab = Math.max(session.record.lastTab, highestTab);
    return session;
  }

  /** Whoever else gives a session's name gets all that restricts it, and none of its grants or tabs. */
  #start({ session: { name, label }, token = '' }: CallMessage): Session {
    const namesakes = [...this.#byName.values()].filter((each) => askedNameOf(each) === name);
    // The person's last word was given to the one that was used last.
    const [latest] = namesakes.map((each) => each.record).sort((a, b) => b.lastUsed - a.lastUsed);
    const { stopped = false, hold } = latest ?? {};
    const record: SessionRecord = { ...newRecord(name, label), token, stopped, hold };
    for (const { record: other } of namesakes) {
      record.lastRef = Math.max(record.lastRef, other.lastRef);
      record.lastTab = Math.max(record.lastTab, other.lastTab);
      record.sitesRead = [...new Set([...record.sitesRead, ...other.sitesRead])];
      if (other.ended) this.#byName.delete(other.name);
    }
    if (this.#byName.has(name)) {
      Object.assign(record, { name: `${name} ${crypto.randomUUID()}`, askedName: name });
    }
    const session = new Session(record);
    this.#byName.set(record.name, session);
    for (const { record: other } of namesakes) {
      if (!this.#byName.has(other.name)) void storage.remove(SESSION_KEY_PREFIX + other.name);
    }
    return session;
  }

  /** Keeps the newest, for their counters and for what restricts them. */
  async forgetOldEnded(): Promise<void> {
    const ended = [...this.#byName.values()]
      .map(({ record }) => record)
      .filter((record) => record.ended);
    for (const { name } of ended.sort((a, b) => b.lastUsed - a.lastUsed).slice(MAX_ENDED_KEPT)) {
      this.#byName.delete(name);
      await storage.remove(SESSION_KEY_PREFIX + name);
    }
  }
}

export const sessions = new Sessions();
