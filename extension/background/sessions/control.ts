// Who has a session's tabs: the agent, the person, or nobody.
import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Deed } from '../../messages/activity.ts';
import type { Control } from '../../messages/panel.ts';
import { CARD_WAIT_MS, cards } from '../access/cards.ts';
import { updateFences } from '../access/fences.ts';
import { activityLog } from '../activity-log.ts';
import type { Asker } from '../call.ts';
import { stateChanges } from '../state-changes.ts';
import type { AgentTab } from './agent-tab.ts';
import { type Session, stoppedByUser } from './session.ts';

const DEEDS: Record<Control, Deed> = {
  running: 'resume',
  paused: 'pause',
  takenOver: 'takeOver',
  stopped: 'stop',
};

/** The fence goes up first, so that no tab is ever without a guard. */
export async function letGoOfDebugger({ tabs }: Session): Promise<void> {
  for (const tab of tabs) tab.debugger.isOff = true;
  await updateFences();
  await Promise.all(tabs.filter((tab) => tab.debugger.isOff).map((tab) => tab.detach()));
  for (const tab of tabs) if (tab.debugger.isOff) tab.activity.reset();
}

export async function setControl(
  session: Session,
  control: Control,
  { isAsked = false } = {},
): Promise<void> {
  const { record } = session;
  if (control === session.control) return;
  if (session.isBlind) record.blindUntil = Date.now();
  record.stopped = control === 'stopped';
  record.hold = control === 'paused' || control === 'takenOver' ? control : undefined;
  activityLog.add(session, { deed: DEEDS[control] });
  if (control === 'running') {
    const handover = cards.all.find(
      (card) => card.session === record.name && card.kind === 'handover',
    );
    if (handover) cards.answer(handover, true);
  } else {
    cards.forgetHandover(record.name);
  }
  if (session.isBlind && !isAsked) {
    const takenOver = new BrowserError('STOPPED_BY_USER', 'The user has taken over in Chrome.', {
      hint: 'Observe the page. That call waits until they hand it back.',
    });
    session.interrupt(record.stopped ? stoppedByUser() : takenOver);
    cards.remove((card) => card.session === record.name);
  }
  if (session.isBlind) await letGoOfDebugger(session);
  await session.save();
}

/** Before each call and each step. */
export async function awaitTurn({ session, signal, receivedAt }: Asker): Promise<void> {
  const isFree = (): boolean => session.record.hold === undefined;
  if (
    isFree() ||
    (await stateChanges.until(isFree, receivedAt + CARD_WAIT_MS - Date.now(), signal))
  ) {
    return;
  }
  const state = session.control === 'paused' ? 'paused this session' : 'taken over';
  throw new BrowserError('APPROVAL_PENDING', `The user has ${state} in Chrome's side panel.`, {
    hint: 'Tell the user that you wait for Resume or Done there. The same call again goes on waiting.',
  });
}

/** Only ever on the person's own click. */
export async function showTab(tab: AgentTab | undefined): Promise<void> {
  if (!tab) return;
  const { windowId = -1 } = await browser.tabs.update(tab.id, { active: true });
  await browser.windows.update(windowId, { focused: true });
}
