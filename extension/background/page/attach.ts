import { hasCode } from '../../../bridge/protocol/errors.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { attachPastForeignFrames } from './foreign-frames.ts';
import type { ReadablePage } from './page.ts';

/** While a dialog is open the debugger is attached already, and would not answer. */
export async function attachDebugger(page: ReadablePage): Promise<void> {
  const { tab, signal } = page;
  signal.throwIfAborted();
  if (tab.activity.dialog) return;
  const ready = attachPastForeignFrames(page).then(() =>
    Promise.all([debuggerOf(tab).startDriving(), updateNetworkRules(page.stores)]),
  );
  await tab.activity.whilePageResponds(ready, signal).catch((error: unknown) => {
    if (!hasCode(error, 'DIALOG_OPEN')) throw error;
  });
}

/** For work that can do without the debugger. What needs it attaches again, and says why it cannot. */
export async function attachIfPossible(page: ReadablePage): Promise<void> {
  await attachDebugger(page).catch((error: unknown) => {
    page.signal.throwIfAborted();
    if (hasCode(error, 'DEADLINE', 'TARGET_CLOSED')) throw error;
  });
}
