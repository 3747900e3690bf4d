// A turn in a tab of the person's: how their input pauses it, what lets it go on, and what ends with it.
import { type Call, type SessionScope, trafficOf } from '../access/call.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { lowerCeilings } from '../sessions/records.ts';
import type { Session } from '../sessions/session.ts';
import { detachTabs, setControl } from './control.ts';

/** The person has clicked or typed in a tab that they shared. Between two tasks that holds nothing up. */
export async function interrupt(scope: SessionScope): Promise<void> {
  const { control, isBusy, record, message } = scope.session;
  if (message) message.endsPause = false;
  if (control !== 'running' || !(isBusy || record.isInTurn)) return;
  await setControl(scope, 'paused', { isInterruption: true });
}

export async function endInterruption(scope: SessionScope): Promise<void> {
  if (scope.session.record.isInterrupted) await setControl(scope, 'running');
}

/** A message ends the pause only for the calls that follow from it. Earlier ones were meant for the page as it was. */
export async function noteHeard(call: Call): Promise<void> {
  const { session, info } = call;
  const { message } = session;
  if (!message || !info.heard?.includes(message.id)) return;
  session.message = undefined;
  if (message.endsPause) await endInterruption(call);
}

/** The page still has a question or a change open. */
export function isAwaited(session: Session, tab: AgentTab): boolean {
  return (
    tab.activity.dialog !== undefined ||
    session.changeLog.of(tab.name).some(({ state }) => state === 'held' || state === 'pending')
  );
}

/** Ends the last turn if the call is of another. The calls of that turn end first. */
export async function followTurn(call: Call): Promise<void> {
  const { session, info } = call;
  const { record } = session;
  record.turn ??= info.turn;
  if (record.turn === info.turn) return;
  await session.afterCalls(async () => {
    if (record.turn === info.turn) return;
    await endTurn(call);
    record.turn = info.turn;
  });
}

/** The right to act in a tab of the person's ends here, and Chrome's bar about the debugger goes. */
async function endTurn(scope: SessionScope): Promise<void> {
  const { stores, session } = scope;
  session.message = undefined;
  const shared = session.tabs.filter(({ record }) => record.isShared);
  for (const tab of shared.filter((each) => session.mayActIn(each))) {
    const traffic = trafficOf({ ...scope, tab });
    if (traffic.cause) traffic.cause.outlastsTurn = true;
    traffic.save();
  }
  lowerCeilings(session.record);
  session.record.isInTurn = false;
  await endInterruption(scope);
  stores.tasks.end(session);
  await detachTabs(
    scope,
    shared.filter((tab) => !isAwaited(session, tab)),
  );
}
