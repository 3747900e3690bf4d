import browser from 'webextension-polyfill';
import { IDLE_LIMIT_MS, type SessionInfo } from '../../../bridge/protocol/messages.ts';
import { cards } from '../access/cards.ts';
import { parseStored, recall, remember } from '../stored.ts';
import { AgentTab } from './agent-tab.ts';
import { SESSION_KEY_PREFIX, type SessionRecord, sessionRecordSchema } from './records.ts';
import { Session } from './session.ts';
import { handBack, releaseTab, NO_GROUP } from './tabs.ts';
import { isSensitive } from '../access/sensitive.ts';
import { letGoOfDebugger } from './control.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';

const MAX_ENDED_KEPT = 1000;
const MAX_LIVE = 100;
/** Long enough for a model to think between two calls. */
const DEBUGGER_IDLE_MS = 2 * 60_000;

/** What a conversation has read of a sensitive site is still in it when it resumes. */
function markEnded(record: SessionRecord): void {
  Object.assign(record, {
    ended: true,
    hold: undefined,
    grants: [],
    waivers: [],
    crossings: [],
    sitesRead: record.sitesRead.filter(isSensitive),
  } satisfies Partial<SessionRecord>);
}

function holdsDebuggerIdly({ record, tabs }: Session): boolean {
  const isWaiting = tabs.some(({ activity }) => activity.dialog ?? activity.held > 0);
  return Date.now() - record.lastUsed > DEBUGGER_IDLE_MS && !isWaiting;
}

class Sessions {
  readonly #byName = new Map<string, Session>();

  async load(): Promise<void> {
    const isFirstRun = !(await recall<boolean>('sessionsLoaded'));
    for (const [key, stored] of Object.entries(await browser.storage.local.get(null))) {
      if (!key.startsWith(SESSION_KEY_PREFIX)) continue;
      const record = await parseStored(key, stored, sessionRecordSchema);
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

  /** Starts the session, or renews its lease. */
  lease(
    { name, label, mode, highestRef, highestTab = 0, viewport }: SessionInfo,
    owner?: string,
  ): Session {
    if (this.find(name)?.record.ended !== false && this.live().length >= MAX_LIVE) {
      throw new BrowserError('LIMIT_EXCEEDED', `${MAX_LIVE} sessions are using this browser.`, {
        hint: 'Ask the user to end some agents.',
      });
    }
    const counters = { lastUsed: 0, lastRef: 0, lastTab: 0 };
    const session =
      this.find(name) ??
      new Session({
        format: 1,
        name,
        label,
        ended: false,
        stopped: false,
        ...counters,
        tabs: [],
        grants: [],
        waivers: [],
        sitesRead: [],
        crossings: [],
      });
    this.#byName.set(name, session);
    session.requestedMode = mode;
    session.viewport = viewport;
    session.record.owner = owner;
    session.record.ended = false;
    session.record.lastUsed = Date.now();
    session.record.lastRef = Math.max(session.record.lastRef, highestRef);
    session.record.lastTab = Math.max(session.record.lastTab, highestTab);
    return session;
  }

  /** The tab with the result, and any with input in it, are left for the person. */
  async end(session: Session): Promise<void> {
    const { currentTab, record } = session;
    markEnded(record);
    cards.remove((card) => card.session === record.name);
    for (const tab of session.tabs) {
      await releaseTab(tab);
      await handBack(tab, tab === currentTab || tab.record.hasInput ? 'keep' : 'close');
    }
    await session.save();
  }

  /** `isGone` tells of a process that has left the relay for good. */
  async sweep(isGone: (owner: string) => boolean): Promise<void> {
    for (const session of this.live()) {
      const { lastUsed, owner } = session.record;
      if (session.isBusy) continue;
      if (Date.now() - lastUsed > IDLE_LIMIT_MS || (owner !== undefined && isGone(owner))) {
        await this.end(session);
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
      await browser.storage.local.remove(SESSION_KEY_PREFIX + name);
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
  for (const tabRecord of record.tabs) {
    const tab = await browser.tabs.get(tabRecord.id).catch(() => undefined);
    const isProven = !isFirstRun || (tabRecord.groupId !== NO_GROUP && !tabRecord.isShared);
    if (tab?.groupId !== tabRecord.groupId || !isProven) continue;
    const restored = await AgentTab.restore(session, tabRecord);
    restored.isInFront = tab.active;
    session.tabs.push(restored);
  }
  if (isFirstRun && session.tabs.length === 0) {
    markEnded(record);
    await session.save();
  }
  return session;
}

export const sessions = new Sessions();
