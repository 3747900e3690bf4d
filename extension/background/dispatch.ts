import { z } from 'zod';
import type { Level } from '../../bridge/protocol/access.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { type CallMessage, PROTOCOL_VERSION } from '../../bridge/protocol/messages.ts';
import {
  isOperationName,
  type Operation,
  type OperationArgs,
  OPERATIONS,
  type PageArgs,
} from '../../bridge/protocol/operations.ts';
import { requireSite } from './access/gate.ts';
import type { Call, PageCall } from './call.ts';
import { HANDLERS } from './handlers.ts';
import { attachIfPossible, requirePage } from './page/admission.ts';
import { historyEntry } from './page/navigation.ts';
import type { AgentTab } from './sessions/agent-tab.ts';
import { stoppedByUser } from './sessions/session.ts';
import { sessions } from './sessions/sessions.ts';
import { assertRoomForTab, createTab } from './sessions/tabs.ts';

type Handler = (args: unknown, call: Call) => Promise<unknown>;

function onTab(call: Call, tab: AgentTab, { timeoutMs, since }: PageArgs): PageCall {
  return { ...call, tab, timeoutMs, since, signal: AbortSignal.any([call.signal, tab.closed]) };
}

/** No tab is made, and none is moved, until the site is granted. */
async function admitUrl(
  call: Call,
  args: OperationArgs<'tab.open'>,
  level: Level,
  inOwnTab = false,
): Promise<PageCall> {
  const { session } = call;
  const chosen = args.tab === undefined ? session.currentTab : session.tab(args.tab);
  const existing = args.newTab || inOwnTab ? undefined : chosen;
  if (!existing) assertRoomForTab(session);
  await requireSite(call, args.url, level, existing?.name ?? session.nextTabName);
  const tab = existing ?? (await createTab(session));
  tab.evictions = 0;
  if (!inOwnTab) session.record.currentTab = tab.name;
  return onTab(call, tab, args);
}

/** The gate. No handler gets a tab but through here. */
async function admit(call: Call, operation: Operation, args: PageArgs): Promise<PageCall> {
  const level = operation.level(args);
  if (operation.subject === 'url') {
    return admitUrl(call, args as OperationArgs<'tab.open'>, level, operation.inOwnTab);
  }

  const pageCall = onTab(call, call.session.tab(args.tab), args);
  if (operation.subject === 'history') {
    const { url } = await historyEntry(pageCall, (args as OperationArgs<'tab.history'>).delta);
    await requireSite(pageCall, url, level, pageCall.tab.name);
    return pageCall;
  }
  await requirePage(pageCall, level);
  pageCall.tab.evictions = 0;
  await attachIfPossible(pageCall);
  return pageCall;
}

async function run(
  call: Call,
  operation: Operation,
  handler: Handler,
  args: PageArgs,
): Promise<unknown> {
  const { session } = call;
  if (session.record.stopped && (operation.subject !== 'session' || operation.changing)) {
    throw stoppedByUser();
  }
  let pageCall: PageCall | undefined;
  try {
    if (operation.subject === 'session') return await handler(args, call);
    pageCall = await admit(call, operation, args);
    pageCall.tab.activeCall = pageCall;
    return await handler(args, pageCall);
  } finally {
    if (pageCall) pageCall.tab.activeCall = undefined;
    pageCall?.tab.debugger.stopDrivingSoon();
    session.record.lastUsed = Date.now();
    // The ref counter is stored before any ref leaves, so that a restart cannot reuse one.
    await Promise.all([session.save(), pageCall?.tab.refs.save()]);
  }
}

/** Validates a call, waits for its turn in its session, passes the gate and runs its handler. */
export async function dispatch(message: CallMessage, signal: AbortSignal): Promise<unknown> {
  const { operation: name, protocol } = message;
  if (protocol !== PROTOCOL_VERSION || !isOperationName(name)) {
    throw new BrowserError(
      'VERSION_MISMATCH',
      `This extension (protocol ${PROTOCOL_VERSION}) does not know ${JSON.stringify(name)} of protocol ${protocol}.`,
    );
  }
  const operation = OPERATIONS[name] as Operation;
  const parsed = operation.args.safeParse(message.args);
  if (!parsed.success) throw new BrowserError('INVALID_ARGS', z.prettifyError(parsed.error));

  const session = sessions.lease(message.session);
  session.maxDownloadBytes = message.session.maxDownloadBytes;
  const call: Call = {
    session,
    info: message.session,
    receivedAt: Date.now(),
    deadline: Date.now() + message.deadlineMs,
    signal: AbortSignal.any([signal, session.stopSignal]),
  };
  const task = (): Promise<unknown> =>
    run(call, operation, HANDLERS[name] as Handler, parsed.data as PageArgs);
  // Status and lists answer even while another call of the session waits for the person.
  const isAside = name === 'session.status' || name === 'tab.list';
  return isAside ? task() : session.enqueue(task, call.signal);
}
