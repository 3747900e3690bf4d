// Who has a session's tabs: the agent, the person, or nobody.
import browser from 'webextension-polyfill';
import { BrowserError, cancelled } from '../../../bridge/protocol/errors.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { ActivityKind } from '../../messages/activity.ts';
import type { Control } from '../../messages/panel.ts';
import { type Call, type SessionScope, trafficOf } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { lowerCeilings, withdrawApprovals } from '../sessions/records.ts';
import { type Session, stoppedByUser } from '../sessions/session.ts';
import { dropChanges, STOPPED, stopHolding } from './holding.ts';
import { updateNetworkRules } from './network-rules.ts';
import { endScripts } from './stop-scripts.ts';
import { handBack, releaseTab } from './tabs.ts';

const ACTIVITY_KINDS: Record<Control, ActivityKind> = {
  running: 'resume',
  paused: 'pause',
  takenOver: 'takeOver',
  stopped: 'stop',
};
/** Time for a stopped call to end its script, which takes the debugger. */
const WIND_UP_MS = 4000;

/** The network rules come first, so that no tab is ever without a guard. */
export async function detachTabs(
  { stores, session }: SessionScope,
  tabs = session.tabs,
): Promise<void> {
  for (const tab of tabs) debuggerOf(tab).isOff = true;
  await updateNetworkRules(stores);
  await Promise.all(tabs.filter((tab) => debuggerOf(tab).isOff).map((tab) => tab.detach()));
  for (const tab of tabs) if (debuggerOf(tab).isOff) tab.activity.reset();
}

export async function setControl(
  scope: SessionScope,
  control: Control,
  { isAsked = false, isInterruption = false } = {},
): Promise<void> {
  const { stores, session } = scope;
  const { cards, tasks } = stores;
  const { record } = session;
  record.isInterrupted = isInterruption || undefined;
  if (control === session.control) return;
  if (session.isHiddenFromAgent) record.blindUntil = Date.now();
  record.stopped = control === 'stopped';
  record.hold = control === 'paused' || control === 'takenOver' ? control : undefined;
  tasks.addStep(session, { deed: isInterruption ? 'interrupt' : ACTIVITY_KINDS[control] });
  if (control === 'running') {
    const handover = cards.handoverOf(record.name);
    if (handover) cards.answer(handover, true);
  } else {
    cards.forgetHandover(record.name);
  }
  if (record.stopped) withdrawApprovals(record);
  const saving = session.save();

  const handingOver =
    control === 'takenOver' ? session.tabs.map(({ id }) => stopHolding(stores, id)) : [];
  if (session.isHiddenFromAgent && !isAsked) {
    const takenOver = new BrowserError('STOPPED_BY_USER', 'The user has taken over in Chrome.', {
      hint: 'Observe the page. That call waits until they hand it back.',
    });
    const reason = record.stopped ? stoppedByUser() : takenOver;
    session.interrupt(reason);
    cards.withdraw(record.name);
    for (const tab of session.tabs) dropChanges({ ...scope, tab }, STOPPED);
    await Promise.race([session.afterCalls(() => endWork(session, reason)), sleep(WIND_UP_MS)]);
  }
  if (control === 'stopped') {
    for (const tab of session.tabs) if (tab.record.isShared) await releaseTab({ ...scope, tab });
  }
  if (session.isHiddenFromAgent) await detachTabs(scope);
  await Promise.all([saving, ...handingOver]);
}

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

/** Ends what goes on between calls. */
async function endWork(session: Session, reason: BrowserError): Promise<void> {
  session.downloads.cancel(reason);
  for (const tab of session.tabs) {
    delete tab.lastInput?.confirmed;
    tab.dropNavigation();
  }
  await Promise.all(session.tabs.map((tab) => endScripts(session, tab)));
}

/** The person has stopped the agent in its own host. Unlike Stop in the panel, that needs no Resume. */
export async function halt(scope: SessionScope): Promise<void> {
  const { stores, session } = scope;
  const { record } = session;
  const handover = stores.cards.handoverOf(record.name);
  record.waivers = [];
  record.kinds = [];
  lowerCeilings(record);
  for (const tab of session.tabs) dropChanges({ ...scope, tab }, STOPPED);
  stores.cards.withdraw(record.name);
  if (handover) {
    // They may be half-way through a sign-in, and an agent can cancel its own call.
    const tab = session.tabs.find(({ name, wasShown }) => name === handover.tab && wasShown);
    if (tab) await handBack({ ...scope, tab }, 'keep');
    if (session.control === 'takenOver') await setControl(scope, 'running');
  }
  await endWork(session, cancelled());
  await session.save();
}

/** Only ever on the person's own click. */
export async function showTab(tab: AgentTab | undefined): Promise<void> {
  if (!tab) return;
  const { windowId = -1 } = await browser.tabs.update(tab.id, { active: true });
  await browser.windows.update(windowId, { focused: true });
}
