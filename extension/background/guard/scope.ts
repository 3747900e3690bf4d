import { type SessionScope, type TabScope, trafficOf } from '../access/call.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { Stores } from '../stores/stores.ts';
import type { TabTraffic } from '../stores/traffic.ts';

/** A tab that has had a session's input. The session may have let go of it since. */
export interface TrafficScope extends SessionScope {
  traffic: TabTraffic;
}

export function withTraffic(scope: TabScope): TabScope & TrafficScope {
  return { ...scope, traffic: trafficOf(scope) };
}

export function findTraffic(stores: Stores, tabId: number | undefined): TrafficScope | undefined {
  const traffic = stores.traffic.find(tabId);
  const session = traffic && stores.sessions.find(traffic.state.session);
  return session && { stores, session, traffic };
}

export function agentTabOf({ session, traffic }: TrafficScope): AgentTab | undefined {
  return session.tabs.find(({ name }) => name === traffic.state.tab);
}

/** There, only what follows a step's input is the agent's doing, and only until the person touches the page. */
export function isPersonsPage(scope: TrafficScope): boolean {
  const tab = agentTabOf(scope);
  return !tab || tab.record.isShared === true || scope.session.isHiddenFromAgent;
}
