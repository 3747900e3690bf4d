// The contexts that functions are given, from the smallest to a whole call.
import type { SessionInfo } from '../../../bridge/protocol/messages.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { Caller, CallState } from '../sessions/call-state.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';
import type { TabTraffic } from '../stores/traffic.ts';

export const DEFAULT_TIMEOUT_MS = 15_000;

export interface SessionScope {
  stores: Stores;
  session: Session;
}

export interface TabScope extends SessionScope {
  tab: AgentTab;
}

/** As much of a call as is needed to put a question to the person. It has no caller if a page caused the question. */
export interface Asker extends SessionScope, Pick<CallState, 'signal' | 'receivedAt' | 'recipe'> {
  caller?: Caller;
  info?: SessionInfo;
  deadline?: CallState['deadline'];
}

export interface Call extends SessionScope, CallState {
  info: SessionInfo;
}

export function allTabs(stores: Stores): TabScope[] {
  return stores.sessions
    .live()
    .flatMap((session) => session.tabs.map((tab) => ({ stores, session, tab })));
}

/** Undefined for a tab that no session has. */
export function findTab(stores: Stores, tabId: number | undefined): TabScope | undefined {
  return allTabs(stores).find(({ tab }) => tab.id === tabId);
}

/** For a question that a page's own doing raises. It is part of the call that uses the tab, if one does. */
export function askerIn(
  { stores, session, tab }: TabScope,
  signalBetweenCalls: AbortSignal,
): Asker {
  return { signal: signalBetweenCalls, receivedAt: Date.now(), ...tab.use?.call, stores, session };
}

export function trafficOf({ stores, session, tab }: TabScope): TabTraffic {
  return stores.traffic.of(tab.id, session.record.name, tab.name);
}
