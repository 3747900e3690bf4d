import type { TabScope } from '../access/call.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';

export function openerOf({ session, tab }: TabScope): AgentTab | undefined {
  return session.tabs.find(({ name }) => name === tab.openerName);
}

/** When the current tab is a popup and has closed, the work goes on in the tab that opened it. */
export function returnToOpener(scope: TabScope): void {
  const { session, tab } = scope;
  const opener = openerOf(scope);
  if (!opener || session.currentTab !== tab) return;
  session.record.currentTab = opener.name;
  opener.record.closedPopup = tab.name;
}
