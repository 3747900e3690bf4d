import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { SessionInfo } from '../../../bridge/protocol/messages.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import { type Caller, relayOf } from './call-state.ts';
import { newRecord, SESSION_KEY_PREFIX, type SessionRecord } from './records.ts';
import { Session, type SessionServices } from './session.ts';

const MAX_ENDED_KEPT = 1000;
const MAX_LIVE = 100;
const askedNameOf = ({ record }: Session): string => record.askedName ?? record.name;

function belongsTo({ record }: Session, caller: Caller): boolean {
  return (record.caller ?? 'relay') === caller.kind;
}

export class Sessions {
  readonly changes: Changes;
  readonly #services: SessionServices;
  readonly #byName = new Map<string, Session>();

  constructor(services: SessionServices) {
    this.changes = services.changes;
    this.#services = services;
  }

  add(record: SessionRecord): Session {
    const session = new Session(record, this.#services);
    this.#byName.set(record.name, session);
    return session;
  }

  find(name: string): Session | undefined {
    return this.#byName.get(name);
  }

  live(): Session[] {
    return [...this.#byName.values()].filter(({ record }) => !record.ended);
  }

  /** A chat has another after each restart of its host. */
  ofChat(chat: string): Session[] {
    return [...this.#byName.values()].filter(({ record }) => record.chat === chat);
  }

  /** The one that a call belongs to. */
  of(name: string, caller: Caller): Session | undefined {
    return this.#named(name, caller).find(({ record }) => record.token === relayOf(caller)?.token);
  }

  /** Starts the session, or renews its lease. */
  lease(info: SessionInfo, caller: Caller): Session {
    const { mode, highestRef, highestTab = 0, viewport } = info;
    const known = this.of(info.name, caller);
    if (known?.record.ended !== false && this.live().length >= MAX_LIVE) {
      throw new BrowserError('LIMIT_EXCEEDED', `${MAX_LIVE} sessions are using this browser.`, {
        hint: 'Ask the user to end some agents.',
      });
    }
    const session = known ?? this.#start(info, caller);
    session.requestedMode = mode;
    session.viewport = viewport;
    if (info.canAsk) session.hasHostPrompt = true;
    session.maxDownloadBytes = info.maxDownloadBytes;
    session.capture = info.capture ?? session.capture;
    session.record.owner = relayOf(caller)?.peerId;
    session.record.chat = info.chat;
    session.record.ended = false;
    session.record.lastUsed = Date.now();
    session.record.lastRef = Math.max(session.record.lastRef, highestRef);
    session.record.lastTab = Math.max(session.record.lastTab, highestTab);
    return session;
  }

  #named(name: string, caller: Caller): Session[] {
    return [...this.#byName.values()].filter(
      (each) => askedNameOf(each) === name && belongsTo(each, caller),
    );
  }

  /** Whoever else gives a session's name gets all that restricts it, and none of its grants or tabs. */
  #start({ name, label }: SessionInfo, caller: Caller): Session {
    const namesakes = this.#named(name, caller);
    // The person's last word was given to the one that was used last.
    const [latest] = namesakes.map((each) => each.record).sort((a, b) => b.lastUsed - a.lastUsed);
    const { stopped = false, hold, isInterrupted } = latest ?? {};
    const owner = caller.kind === 'relay' ? { token: caller.token } : { caller: caller.kind };
    const record: SessionRecord = {
      ...newRecord(name, label),
      ...owner,
      stopped,
      hold,
      isInterrupted,
    };
    for (const { record: other } of namesakes) {
      record.lastRef = Math.max(record.lastRef, other.lastRef);
      record.lastTab = Math.max(record.lastTab, other.lastTab);
      record.sitesRead = [...new Set([...record.sitesRead, ...other.sitesRead])];
      const open = [
        ...other.leftTabs,
        ...other.tabs.map(({ name: tab, id }) => ({ name: tab, id })),
      ];
      record.leftTabs.push(
        ...open.filter(({ id }) => !record.leftTabs.some((each) => each.id === id)),
      );
      if (other.ended) this.#byName.delete(other.name);
    }
    if (this.#byName.has(name)) {
      Object.assign(record, { name: `${name} ${crypto.randomUUID()}`, askedName: name });
    }
    const session = this.add(record);
    session.message = namesakes.find((each) => each.record === latest)?.message;
    for (const { record: other } of namesakes) {
      if (!this.#byName.has(other.name)) {
        void this.#services.storage.remove(SESSION_KEY_PREFIX + other.name);
      }
    }
    return session;
  }

  /** For a tab that has closed, or is a session's again. */
  async forgetLeftTab(tabId: number): Promise<void> {
    for (const session of this.#byName.values()) {
      const { record } = session;
      if (!record.leftTabs.some(({ id }) => id === tabId)) continue;
      record.leftTabs = record.leftTabs.filter(({ id }) => id !== tabId);
      await session.save();
    }
  }

  /** Keeps the newest, for their counters and for what restricts them. */
  async forgetOldEnded(): Promise<void> {
    const ended = [...this.#byName.values()]
      .map(({ record }) => record)
      .filter((record) => record.ended);
    for (const { name } of ended.sort((a, b) => b.lastUsed - a.lastUsed).slice(MAX_ENDED_KEPT)) {
      this.#byName.delete(name);
      await this.#services.storage.remove(SESSION_KEY_PREFIX + name);
    }
  }
}
