import { z } from 'zod';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError, cancelled, hasCode } from '../../../bridge/protocol/errors.ts';
import { type CallMessage, PROTOCOL_VERSION } from '../../../bridge/protocol/messages.ts';
import {
  isOperationName,
  type Operation,
  type OperationArgs,
  type OperationName,
  OPERATIONS,
  type PageArgs,
} from '../../../bridge/protocol/operations.ts';
import type { ScriptOutcome } from '../../../bridge/protocol/scripts.ts';
import { type Call, onTab, type PageCall } from '../access/call.ts';
import { cards } from '../access/cards.ts';
import { confirmAddress } from '../access/confirmations.ts';
import { drivableSite, requireSite, requireVisit } from '../access/grants.ts';
import { awaitTurn } from '../access/turn.ts';
import { attachIfPossible, requirePage } from '../page/admission.ts';
import { logged } from '../page/call-log.ts';
import { historyEntry } from '../page/navigation.ts';
import { stoppedByUser } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { halt } from '../tabs/control.ts';
import { releaseIfCrashed } from '../tabs/crashed-tabs.ts';
import { takeOffer } from '../tabs/sharing.ts';
import { assertRoomForTab, createTab } from '../tabs/tabs.ts';
import { watchAdmitted } from './enforcement.ts';
import { HANDLERS } from './handlers.ts';
import { redacted } from './redaction.ts';

type Handler = (args: unknown, call: Call) => Promise<unknown>;

/** Where a call came from. */
export interface Caller {
  owner?: string;
  tellHost: NonNullable<Call['tellHost']>;
  tellRateLimit: Call['tellRateLimit'];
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
  // A tab of the person's goes elsewhere only when it is named.
  const isKept = args.newTab || inOwnTab || (chosen?.record.isShared && args.tab === undefined);
  const existing = isKept || (chosen && (await releaseIfCrashed(chosen))) ? undefined : chosen;
  if (!existing) assertRoomForTab(session);
  // Leaving a page of the person's can lose what they have written there.
  if (existing?.record.isShared) await requirePage(onTab(call, existing), 'act');
  const name = existing?.name ?? session.nextTabName;
  await requireVisit(call, args.url, level, name);
  await confirmAddress(call, args.url, name);
  const tab = existing ?? (await createTab(session));
  tab.evictions = 0;
  tab.admittedFor = { origin: drivableSite(args.url), level, tab: tab.name };
  if (!inOwnTab) session.record.currentTab = tab.name;
  return onTab(call, tab, args);
}

/** The gate. No handler gets a tab but through here. */
async function admit(call: Call, operation: Operation, args: PageArgs): Promise<PageCall> {
  const level = operation.level(args);
  if (operation.subject === 'url') {
    return admitUrl(call, args as OperationArgs<'tab.open'>, level, operation.inOwnTab);
  }

  if (call.session.tabs.length === 0) await takeOffer(call.session);
  const pageCall = onTab(call, call.session.tab(args.tab), args);
  const loss = await releaseIfCrashed(pageCall.tab);
  if (loss) throw loss;
  pageCall.tab.admittedFor = undefined;
  if (operation.leavesPage && pageCall.tab.record.isShared) await requirePage(pageCall, 'act');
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

/** These answer while another call of the session waits, and while the person has paused it. */
const UNQUEUED_OPERATIONS = new Set<OperationName>(['session.status', 'tab.list']);

async function run(
  call: Call,
  name: OperationName,
  args: PageArgs & { url?: string },
): Promise<unknown> {
  const { session } = call;
  const operation = OPERATIONS[name] as Operation;
  const handler = HANDLERS[name] as Handler;
  const reachesTabs = operation.subject !== 'session' || operation.changing;
  if (session.record.stopped && reachesTabs) throw stoppedByUser();
  let pageCall: PageCall | undefined;
  const work = async (): Promise<unknown> => {
    if (reachesTabs && name !== 'tab.handover') {
      await awaitTurn(call);
      cards.forgetHandover(session.record.name);
    }
    if (operation.subject === 'session') return handler(args, call);
    pageCall = await admit(call, operation, args);
    pageCall.tab.activeCall = pageCall;
    if (operation.changing) pageCall.tab.recorder.actedAt = Date.now();
    return handler(args, pageCall);
  };
  try {
    const result = await logged(session, name, () => args.url ?? pageCall?.tab.lastUrl, work);
    // A recipe's parts have been through here, and a script's result is the agent's own making.
    if (name === 'recipe.run') return result;
    const own = name === 'page.evaluate' && { json: (result as ScriptOutcome).json };
    return { ...redacted(result as object, session), ...own };
  } catch (error) {
    throw BrowserError.fromFailure(redacted(BrowserError.from(error).toFailure(), session));
  } finally {
    if (pageCall) pageCall.tab.activeCall = undefined;
    pageCall?.tab.debugger.stopDrivingSoon();
    session.record.lastUsed = Date.now();
    // The ref counter is stored before any ref leaves, so that a restart cannot reuse one.
    // If that fails, the result still stands, and the caller's own count covers the gap.
    await Promise.allSettled([session.save(), ...session.tabs.map(({ refs }) => refs.save())]);
  }
}

/** Validates a call, waits for its turn in its session, passes the gate and runs its handler. */
export async function dispatch(
  message: CallMessage,
  signal: AbortSignal,
  caller: Caller,
): Promise<unknown> {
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

  const isNewMode = sessions.of(message)?.requestedMode !== message.session.mode;
  const enforce = isNewMode ? watchAdmitted() : undefined;
  const session = sessions.lease(message, caller.owner);
  enforce?.();
  session.maxDownloadBytes = message.session.maxDownloadBytes;
  session.capture = message.session.capture ?? session.capture;
  const call: Call = {
    session,
    info: message.session,
    unattendedOn: [],
    receivedAt: Date.now(),
    deadline: Date.now() + message.deadlineMs,
    signal: AbortSignal.any([signal, session.stopSignal]),
    tellHost: message.session.canAsk ? caller.tellHost : undefined,
    tellRateLimit: caller.tellRateLimit,
    perform: (part, args) => run(call, part, args as PageArgs) as Promise<never>,
  };
  const task = (): Promise<unknown> => run(call, name, parsed.data as PageArgs);
  if (UNQUEUED_OPERATIONS.has(name)) return task();
  // A cancel is the person's Stop in the agent's own host, and ends all that the session does.
  signal.addEventListener('abort', () => {
    if (!hasCode(signal.reason, 'CANCELLED')) return;
    session.interrupt(cancelled());
    void session.afterCalls(() => halt(session));
  });
  return session.enqueue(task, call.signal);
}
