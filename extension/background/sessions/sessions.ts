import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type CallMessage, IDLE_LIMIT_MS } from '../../../bridge/protocol/messages.ts';
import { cards } from '../access/cards.ts';
import { isSensitive } from '../access/settings.ts';
import { recall, remember, storage } from '../platform/storage.ts';
import { letGoOfDebugger } from '../tabs/control.ts';
import { cutTimers, endScripts } from '../tabs/stop-scripts.ts';
import { handBack, NO_GROUP, releaseTab } from '../tabs/tabs.ts';
import { AgentTab } from './agent-tab.ts';
import {
  newRecord,
  SESSION_KEY_PREFIX,
  type SessionRecord,
  sessionRecordSchema,
  withdrawApprovals,
} from './records.ts';
import { Session } from './session.ts';

const MAX_ENDED_KEPT = 1000;
const MAX_LIVE = 100;
/** Long enough for a model to think between two calls. */
const DEBUGGER_IDLE_MS = 2 * 60_000;

/** What a conversation has read of a sensitive site is still in it when it resumes. */
function markEnded(record: SessionRecord): void {
  withdrawApprovals(record);
  record.ended = true;
  record.sitesRead = record.sitesRead.filter(isSensitive);
}

const askedNameOf = ({ record }: Session): string => record.askedName ?? record.name;

function holdsDebuggerIdly({ record, tabs }: Session): boolean {
  const isWaiting = tabs.some(({ activity }) => activity.dialog ?? activity.held > 0);
  return Date.now() - record.lastUsed > DEBUGGER_IDLE_MS && !isWaiting;
}

class Sessions {
  readonly #byName = new Map<string, Session>();

  async load(): Promise<void> {
    const isFirstRun = !(await recall<boolean>('sessionsLoaded'));
    for (const key of await storage.keysFrom(SESSION_KEY_PREFIX)) {
      const name = key.slice(SESSION_KEY_PREFIX.length);
      // Nobody knows whether the person had stopped one that cannot be read.
      const safe = { ...newRecord(name, name), ended: true, stopped: true };
      const record = await storage.read(key, { schema: sessionRecordSchema }, safe);
      if (record) this.#byName.set(record.name, await revive(record, isFirstRun));
    }
    await remember('sessionsLoaded', true);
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
      record.sitesRead = [
        ...new Set([...record.sitesRead, ...other.sitesRead.filter(isSensitive)]),
      ];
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

  /** The tab with the result, and any with input in it, are left for the person. */
  async end(session: Session): Promise<void> {
    const { currentTab, record } = session;
    // The hold of a handover is the agent's doing, and ends with it. The person's own does not.
    if (cards.handoverOf(record.name)) record.hold = undefined;
    markEnded(record);
    cards.withdraw(record.name);
    // A page that holds the finished work is kept.
    await Promise.all(
      session.tabs.map(async (tab) =>
        tab.record.script === 'waiting' ? endScripts(tab) : tab.record.script && cutTimers(tab),
      ),
    );
    for (const tab of session.tabs) {
      await releaseTab(tab);
      await handBack(tab, tab === currentTab || tab.record.hasInput ? 'keep' : 'close');
    }
    await session.save();
  }

  /** `isGone` tells of a process that has left the relay for good. */
  async sweep(isGone: (owner: string) => boolean): Promise<void> {
    for (const session of this.live()) {
      const { lastUsed, owner, hold, grants, waivers } = session.record;
      if (session.isBusy) continue;
      const isIdle = Date.now() - lastUsed > IDLE_LIMIT_MS;
      if ((isIdle && !hold) || (owner !== undefined && isGone(owner))) {
        await this.end(session);
      } else if (isIdle && grants.length + waivers.length > 0) {
        withdrawApprovals(session.record);
        await session.save();
      } else if (holdsDebuggerIdly(session) && session.releasedAfter !== lastUsed) {
        session.releasedAfter = lastUsed;
        await letGoOfDebugger(session);
      }
    }
    const ended = [...this.#byName.values()]
      .map(({ record }) => record)
      .filter((record) => record.ended);
    for (const { name } of ended.sort((a, b) => b.lastUsed - a.lastUsed).slice(MAX_ENDED_KEPT)) {
      this.#byName.delete(name);
      await storage.remove(SESSION_KEY_PREFIX + name);
    }
  }
}

/**
 * After Chrome restarts, a stored tab id may name one of the person's tabs. A tab is still the
 * session's only if it is also in the same group, whose id Chrome draws at random.
 */
async function revive(record: SessionRecord, isFirstRun: boolean): Promise<Session> {
  const session = new Session(record);
  if (record.ended) return session;
  await session.recallSecrets();
  for (const tabRecord of record.tabs) {
    const tab = await browser.tabs.get(tabRecord.id).catch(() => undefined);
    const isProven = !isFirstRun || (tabRecord.groupId !== NO_GROUP && !tabRecord.isShared);
    if (tab?.groupId !== tabRecord.groupId || !isProven) continue;
    const restored = await AgentTab.restore(session, tabRecord);
    restored.isInFront = tab.active;
    session.tabs.push(restored);
  }
  if (isFirstRun && session.tabs.length === 0) {
    // One that is on hold stays in the panel, for the person to resume.
    if (record.hold) withdrawApprovals(record);
    else markEnded(record);
    await session.save();
  }
  return session;
}

export const sessions = new Sessions();
