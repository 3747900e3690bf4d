import type { SessionInfo } from '../../../bridge/protocol/messages.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
  PageArgs,
} from '../../../bridge/protocol/operations.ts';
import type { CallState } from '../sessions/call-state.ts';
import type { AgentTab, Session } from '../sessions/session.ts';

export const DEFAULT_TIMEOUT_MS = 15_000;

/** As much of a call as the gate needs in order to put a question to the person. */
export interface Asker extends Pick<CallState, 'signal' | 'receivedAt' | 'tellHost'> {
  session: Session;
  unattendedOn?: string[];
}

export interface Call extends CallState {
  session: Session;
  info: SessionInfo;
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
