// Who has a session's tabs: the agent, the person, or nobody.
import browser from 'webextension-polyfill';
import { BrowserError, cancelled } from '../../../bridge/protocol/errors.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { ActivityKind } from '../../messages/activity.ts';
import type { Control } from '../../messages/panel.ts';
import type { SessionScope } from '../access/call.ts';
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

/** Ends its calls at once, and halts it when they have wound up. */
export function cancelAndHalt(scope: SessionScope): void {
  scope.session.interrupt(cancelled());
  void scope.session.afterCalls(() => halt(scope));
}

/** Only ever on the person's own click. */
export async function showTab(tab: AgentTab | undefined): Promise<void> {
  if (!tab) return;
  const { windowId = -1 } = await browser.tabs.update(tab.id, { active: true });
  await browser.windows.update(windowId, { focused: true });
}
