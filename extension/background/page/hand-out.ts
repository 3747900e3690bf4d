// Makes pages. Only the gate's own files may import this one.
import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import type { Call } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { Need, TabUse } from '../sessions/tab-use.ts';
import type { ReadablePage } from './page.ts';

/** It has passed no check yet, so it must not leave the gate before `markInUse`. */
export function uncheckedPage(
  call: Call,
  tab: AgentTab,
  { timeoutMs, since }: PageArgs = {},
): ReadablePage {
  const use: TabUse = tab.use?.call.id === call.id ? tab.use : { call, evictions: 0 };
  const signal = AbortSignal.any([call.signal, tab.closed]);
  return { ...call, tab, use, timeoutMs, since, signal } as ReadablePage;
}

/** From now on, what happens in the tab counts as this call's doing. A call uses one tab at a time. */
export function markInUse(page: ReadablePage, need: Need, url: string): void {
  const { tab, use } = page;
  if (tab.use !== use) {
    leaveTab(page);
    tab.use = use;
    if (page.isChanging) tab.recorder.actedAt = Date.now();
  }
  use.url = url;
  // The observation that ends an action needs less than the action did.
  if (need.level !== 'read' || use.need?.origin !== need.origin) use.need = need;
}

export function tabUsedBy({ id, session }: Call): AgentTab | undefined {
  return session.tabs.find(({ use }) => use?.call.id === id);
}

export function leaveTab(call: Call): void {
  const tab = tabUsedBy(call);
  if (!tab) return;
  tab.use = undefined;
  debuggerOf(tab).stopDrivingSoon();
}
