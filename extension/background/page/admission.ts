import browser from 'webextension-polyfill';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { PageCall } from '../access/call.ts';
import { drivableSite, requireSite } from '../access/grants.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { attachPastForeignFrames } from './foreign-frames.ts';
import { poll } from './polling.ts';

const POPUP_WAIT_MS = 5000;

/** The address of the document that the tab shows. A popup's first one may still be on its way. */
export async function currentUrl(call: PageCall): Promise<string> {
  const tabId = call.tab.id;
  const url = await poll(call, POPUP_WAIT_MS, async () => {
    const frame = await browser.webNavigation.getFrame({ tabId, frameId: 0 });
    if (frame?.url && frame.url !== 'about:blank') return frame.url;
    return (await browser.tabs.get(tabId)).status === 'loading' ? undefined : 'about:blank';
  });
  if (url && url !== 'about:blank') return url;
  throw new BrowserError('NOT_FOUND', `${call.tab.name} shows no page.`, {
    hint: 'Open a URL in it.',
  });
}

/** Returns once the site that the tab is on now is granted. */
export async function requirePage(call: PageCall, level: Level): Promise<void> {
  const { tab, session } = call;
  const url = await currentUrl(call);
  await requireSite(call, url, level, tab.name);
  const origin = drivableSite(url);
  session.noteRead(origin);
  // The observation that ends an action needs less than the action did.
  if (level !== 'read' || tab.admittedFor?.origin !== origin) {
    tab.admittedFor = { origin, level, tab: tab.name };
  }
  tab.lastUrl = url;
  if (tab.record.isShared) tab.record.sharedSite = origin;
}

/** While a dialog is open the debugger is attached already, and would not answer. */
export async function attachDebugger(call: PageCall): Promise<void> {
  const { tab, signal } = call;
  signal.throwIfAborted();
  if (tab.activity.dialog) return;
  const ready = attachPastForeignFrames(call).then(() =>
    Promise.all([tab.debugger.startDriving(), updateNetworkRules()]),
  );
  await tab.activity.whilePageResponds(ready, signal).catch((error: unknown) => {
    if (!hasCode(error, 'DIALOG_OPEN')) throw error;
  });
}

/** For work that can do without the debugger. What needs it attaches again, and says why it cannot. */
export async function attachIfPossible(call: PageCall): Promise<void> {
  await attachDebugger(call).catch((error: unknown) => {
    call.signal.throwIfAborted();
    if (hasCode(error, 'DEADLINE', 'TARGET_CLOSED')) throw error;
  });
}
