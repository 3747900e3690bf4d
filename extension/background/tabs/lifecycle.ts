// Brings sessions back after a restart, and ends them.
import browser from 'webextension-polyfill';
import { IDLE_LIMIT_MS } from '../../../bridge/protocol/messages.ts';
import type { SessionScope } from '../access/call.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import {
  newRecord,
  SESSION_KEY_PREFIX,
  type SessionRecord,
  sessionRecordSchema,
  withdrawApprovals,
} from '../sessions/records.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';
import { detachTabs } from './control.ts';
import { cutTimers, endScripts } from './stop-scripts.ts';
import { handBack, NO_GROUP } from './tabs.ts';
import { isAwaited } from './turns.ts';

/** Long enough for a model to think between two calls. */
const DEBUGGER_IDLE_MS = 2 * 60_000;

/** A page may save this long after an input, and the person may have to be asked. */
const AUTOSAVE_MS = 60_000;

const MAX_LEFT_TABS = 10;

/** What a conversation has read of a sensitive site is still in it when it resumes. */
function markEnded({ settings }: Stores, record: SessionRecord): void {
  withdrawApprovals(record);
  record.ended = true;
  record.isInTurn = undefined;
  if (record.isInterrupted) [record.hold, record.isInterrupted] = [undefined, undefined];
  record.sitesRead = record.sitesRead.filter((site) => settings.isSensitive(site));
}

function holdsDebuggerIdly({ record, tabs, changeLog }: Session): boolean {
  const isWaiting =
    tabs.some(({ activity }) => activity.dialog ?? activity.held > 0) ||
    changeLog.entries.some(({ state }) => state === 'held');
  return Date.now() - record.lastUsed > DEBUGGER_IDLE_MS && !isWaiting;
}

/**
 * After Chrome restarts, a stored tab id may name one of the person's tabs. A tab is still the
 * session's only if it is also in the same group, whose id Chrome draws at random.
 */
async function revive(stores: Stores, record: SessionRecord, isFirstRun: boolean): Promise<void> {
  const session = stores.sessions.add(record);
  if (isFirstRun && record.leftTabs.length > 0) {
    record.leftTabs = [];
    await stores.storage.tryWrite(SESSION_KEY_PREFIX + record.name, record);
  }
  if (record.ended) return;
  await Promise.all([session.loadSecrets(), session.changeLog.load()]);
  for (const tabRecord of record.tabs) {
    const tab = await browser.tabs.get(tabRecord.id).catch(() => undefined);
    const isProven = !isFirstRun || (tabRecord.groupId !== NO_GROUP && !tabRecord.isShared);
    if (tab?.groupId !== tabRecord.groupId || !isProven) continue;
    const restored = session.addTab(tabRecord);
    await restored.restore();
    restored.isInFront = tab.active;
  }
  if (isFirstRun && session.tabs.length === 0) {
    // One that is on hold stays in the panel, for the person to resume.
    if (record.hold) withdrawApprovals(record);
    else markEnded(stores, record);
    await session.save();
  }
}

export async function loadSessions(stores: Stores): Promise<void> {
  const { storage, sessionStorage } = stores;
  const isFirstRun = !(await sessionStorage.get<boolean>('sessionsLoaded'));
  for (const key of await storage.keysFrom(SESSION_KEY_PREFIX)) {
    const name = key.slice(SESSION_KEY_PREFIX.length);
    // Nobody knows whether the person had stopped one that cannot be read.
    const safe = { ...newRecord(name, name), ended: true, stopped: true };
    const record = await storage.read(key, { schema: sessionRecordSchema }, safe);
    if (record) await revive(stores, record, isFirstRun);
  }
  await sessionStorage.set('sessionsLoaded', true);
}

/** The tab with the result, and any with input in it, are left for the person. */
export async function endSession(scope: SessionScope): Promise<void> {
  const { stores, session } = scope;
  const { currentTab, record } = session;
  // The hold of a handover is the agent's doing, and ends with it. The person's own does not.
  if (stores.cards.handoverOf(record.name)) record.hold = undefined;
  markEnded(stores, record);
  stores.cards.withdraw(record.name);
  stores.tasks.end(session);
  // A page that holds the finished work is kept.
  await Promise.all(
    session.tabs.map(async (tab) =>
      tab.record.script === 'waiting'
        ? endScripts(session, tab)
        : tab.record.script && cutTimers(tab),
    ),
  );
  for (const tab of session.tabs) {
    const isKept =
      tab === currentTab || tab.record.hasInput === true || tab.record.isShared === true;
    if (isKept) {
      record.leftTabs = [...record.leftTabs, { name: tab.name, id: tab.id }].slice(-MAX_LEFT_TABS);
    }
    await handBack({ ...scope, tab }, isKept ? 'keep' : 'close');
  }
  await Promise.all([session.save(), session.changeLog.clear()]);
}

/** Those of a chat that is out of sight and at rest. Its next message shares a tab again. */
function unusedSharedTabs({ stores, session }: SessionScope): AgentTab[] {
  const { name, chat, isInTurn } = session.record;
  const hasCards = stores.cards.all.some((card) => card.session === name);
  if (!chat || isInTurn || hasCards || stores.panel.isOpen) return [];
  return session.tabs.filter(
    (tab) =>
      tab.record.isShared &&
      !isAwaited(session, tab) &&
      Date.now() - (tab.lastInput?.at ?? 0) > AUTOSAVE_MS,
  );
}

/** `isGone` tells of a process that has left the relay for good. */
export async function sweepSessions(
  stores: Stores,
  isGone: (owner: string) => boolean,
): Promise<void> {
  for (const session of stores.sessions.live()) {
    const { lastUsed, owner, hold, grants, waivers, kinds } = session.record;
    // The extension ends its own runs' sessions itself.
    if (session.isBusy || session.record.caller) continue;
    const isIdle = Date.now() - lastUsed > IDLE_LIMIT_MS;
    const unused = unusedSharedTabs({ stores, session });
    if ((isIdle && !hold) || (owner !== undefined && isGone(owner))) {
      await endSession({ stores, session });
    } else if (isIdle && grants.length + waivers.length + kinds.length > 0) {
      withdrawApprovals(session.record);
      await session.save();
    } else if (unused.length > 0) {
      for (const tab of unused) await handBack({ stores, session, tab }, 'keep');
    } else if (holdsDebuggerIdly(session) && session.releasedAfter !== lastUsed) {
      session.releasedAfter = lastUsed;
      await detachTabs({ stores, session });
    }
  }
  await stores.sessions.forgetOldEnded();
}
