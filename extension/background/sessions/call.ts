import type { Pushback, SessionInfo } from '../../../bridge/protocol/messages.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
  PageArgs,
} from '../../../bridge/protocol/operations.ts';
import type { AgentTab } from './agent-tab.ts';
import type { Session } from './session.ts';

export const DEFAULT_TIMEOUT_MS = 15_000;

/** As much of a call as the gate needs in order to put a question to the person. */
export interface Asker {
  session: Session;
  /** Aborts, with a `BrowserError`, on cancel, deadline, Stop or the closing of the tab. */
  signal: AbortSignal;
  receivedAt: number;
  /** While it runs content that the person has approved for unattended runs, the sites of that. */
  unattendedOn?: string[];
  /** Shows a card in the caller's own prompt, or with no text takes it down there. */
  tellHost?: (card: string, text?: string) => void;
}

export interface Call extends Asker {
  info: SessionInfo;
  unattendedOn: string[];
  /** When the caller stops waiting. */
  deadline: number;
  tellPushback: (pushback: Pushback) => void;
  /** Runs another operation as a part of this call, through the gate as usual. */
  perform<N extends OperationName>(name: N, args: OperationArgs<N>): Promise<OperationResult<N>>;
}

/** A call that has passed the gate for its tab. */
export interface PageCall extends Call {
  tab: AgentTab;
  /** How long to wait for an element, a page or a condition. Undefined means the usual time. */
  timeoutMs?: number;
  since?: string;
}

/** Enough to speak to a tab's frames, which the worker may have to do between calls too. */
export type TabAccess = Pick<PageCall, 'session' | 'tab' | 'signal'>;

export function onTab(call: Call, tab: AgentTab, { timeoutMs, since }: PageArgs = {}): PageCall {
  return { ...call, tab, timeoutMs, since, signal: AbortSignal.any([call.signal, tab.closed]) };
}
