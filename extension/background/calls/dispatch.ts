import { z } from 'zod';
import type { Deadline } from '../../../bridge/protocol/deadline.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { CallMessage } from '../../../bridge/protocol/messages.ts';
import type { Operation, PageArgs } from '../../../bridge/protocol/operation.ts';
import {
  isOperationName,
  type OperationName,
  OPERATIONS,
  UNQUEUED_OPERATIONS,
} from '../../../bridge/protocol/operations.ts';
import type { Call } from '../access/call.ts';
import { awaitTurn } from '../access/turn.ts';
import { admit, releasePages } from '../page/admission.ts';
import { logged } from '../page/call-log.ts';
import type { Caller } from '../sessions/call-state.ts';
import { stoppedByUser } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';
import { cancelAndHalt } from '../tabs/control.ts';
import { relabel } from '../tabs/tabs.ts';
import { followTurn, noteHeard } from '../tabs/turns.ts';
import { assertKnowsCurrentTab } from './closed-popup.ts';
import { watchAdmitted } from './enforcement.ts';
import { HANDLERS } from './handlers.ts';
import { redacted, redactedResult } from './redaction.ts';

/** A call, whoever makes it. */
export type CallRequest = Pick<CallMessage, 'operation' | 'args' | 'session'>;

async function run(
  call: Call,
  name: OperationName,
  args: PageArgs & { url?: string; message?: string },
): Promise<unknown> {
  const { stores, session } = call;
  const { page: level, changing, activity } = OPERATIONS[name] as Operation;
  const handler = HANDLERS[name] as (args: unknown, call: Call) => Promise<object>;
  const reachesTabs = level !== undefined || changing;
  if (session.record.stopped && reachesTabs) throw stoppedByUser();
  if (reachesTabs || name === 'tab.accept') {
    stores.tasks.begin(session).message ??= args.message ?? call.info.heard?.at(-1);
    if (call.info.turn !== undefined) session.record.isInTurn = true;
  }

  const work = async (): Promise<object> => {
    if (reachesTabs) await noteHeard(call);
    if (reachesTabs && name !== 'tab.handover') {
      await awaitTurn(call);
      stores.cards.forgetHandover(session.record.name);
    }
    await assertKnowsCurrentTab(call, name, args);
    return handler(args, level ? await admit(call, level, args) : call);
  };
  try {
    return redactedResult(
      name,
      await (activity ? logged(call, activity, args.url, work) : work()),
      session,
    );
  } catch (error) {
    throw BrowserError.fromFailure(redacted(BrowserError.from(error).toFailure(), session));
  } finally {
    if (reachesTabs) releasePages(call);
    session.record.lastUsed = Date.now();
    // Chrome has the ref counter before any ref leaves, and stores it even if the worker stops now.
    // If that fails, the result still stands, and the caller's own count covers the gap.
    void Promise.allSettled([session.save(), ...session.tabs.map(({ refs }) => refs.save())]);
  }
}

/** Validates a call, waits for its turn in its session, and runs its handler. */
export async function dispatch(
  stores: Stores,
  caller: Caller,
  request: CallRequest,
  signal: AbortSignal,
  deadline: Deadline,
): Promise<unknown> {
  const { operation: name, session: info } = request;
  if (!isOperationName(name)) {
    throw new BrowserError(
      'VERSION_MISMATCH',
      `This extension does not know the operation ${JSON.stringify(name)}.`,
    );
  }
  const operation = OPERATIONS[name] as Operation;
  const parsed = operation.args.safeParse(request.args);
  if (!parsed.success) throw new BrowserError('INVALID_ARGS', z.prettifyError(parsed.error));

  const isNewMode = stores.sessions.of(info.name, caller)?.requestedMode !== info.mode;
  const enforce = isNewMode ? watchAdmitted(stores) : undefined;
  const session = stores.sessions.lease(info, caller);
  enforce?.();
  void relabel({ stores, session }, info.label);
  const call: Call = {
    id: crypto.randomUUID(),
    stores,
    session,
    caller,
    info,
    isChanging: operation.changing,
    receivedAt: Date.now(),
    deadline,
    signal: AbortSignal.any([signal, session.stopSignal]),
  };
  const turning = followTurn(call);
  const task = (): Promise<unknown> => turning.then(() => run(call, name, parsed.data as PageArgs));
  // A call that is cancelled while it waits in line never looks at it.
  turning.catch(() => undefined);
  if (UNQUEUED_OPERATIONS.has(name)) return task();
  // A cancel is the person's Stop in the agent's own host, and ends all that the session does.
  signal.addEventListener('abort', () => {
    if (hasCode(signal.reason, 'CANCELLED')) cancelAndHalt(call);
  });
  return session.enqueue(task, call.signal);
}
