// A page is a tab together with what the call may do in it. The key that says so exists only in the
// types, so a handler cannot make a page: it has to get one from `admit` or `navigate`.
import type { Call, TabScope } from '../access/call.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { TabUse } from '../sessions/tab-use.ts';

declare const MAY: unique symbol;

export interface ReadablePage extends Call {
  readonly [MAY]: { read: true };
  readonly tab: AgentTab;
  readonly use: TabUse;
  /** How long to wait for an element, a page or a condition. Undefined means the usual time. */
  timeoutMs?: number;
  /** The state that a diff is to start from. */
  since?: string;
}

export interface ActablePage extends ReadablePage {
  readonly [MAY]: { read: true; act: true };
}

export interface ScriptablePage extends ActablePage {
  readonly [MAY]: { read: true; act: true; script: true };
}

export interface Pages {
  read: ReadablePage;
  act: ActablePage;
  script: ScriptablePage;
}

/** Enough to speak to a tab's frames, which the gate may have to do between calls too. */
export type TabAccess = TabScope & { signal: AbortSignal };
