import browser from 'webextension-polyfill';
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import type { Emulation } from '../../../bridge/protocol/scripts.ts';
import { dialogIsOpen } from '../debugger/page-activity.ts';
import { isDetachment, isRefusal } from '../debugger/refusals.ts';
import { waitForNavigation } from '../debugger/settling.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { OwnNavigation } from '../sessions/tab-use.ts';
import { attachDebugger } from './attach.ts';
import type { ReadablePage } from './page.ts';
import { poll } from './polling.ts';
import { settle } from './settle.ts';

// Sends a tab to a page that `navigate` has let it go to, and waits for it.

const FROZEN_PAGE_MS = 2000;
const BLANK_WAIT_MS = 5000;

async function showsError({ tab }: ReadablePage): Promise<boolean> {
  const frame = await browser.webNavigation.getFrame({ tabId: tab.id, frameId: 0 });
  return frame?.errorOccurred === true;
}

/** Chrome takes no command in a tab that shows one of its warnings. */
export async function showsWarning(page: ReadablePage): Promise<boolean> {
  if (!(await showsError(page))) return false;
  const driver = debuggerOf(page.tab);
  await driver.tryAttach();
  return !(await driver.send('Page.getNavigationHistory').catch(() => undefined));
}

/** Leaves a warning unanswered, for a blank page. Returns whether it had to. */
export async function leaveWarning(page: ReadablePage): Promise<boolean> {
  if (!(await showsWarning(page))) return false;
  await browser.tabs.update(page.tab.id, { url: 'about:blank' });
  page.tab.record.hasLeftWarning = true;
  await poll(page, BLANK_WAIT_MS, async () => ((await showsError(page)) ? undefined : true));
  return true;
}

/** False when the page was still busy at the end of the wait. */
export async function load(
  page: ReadablePage,
  kind: 'open' | 'revisit',
  start: () => Promise<unknown>,
  { isRetry = false } = {},
): Promise<boolean> {
  const { activity } = page.tab;
  if (activity.dialog) throw dialogIsOpen();
  await attachDebugger(page);
  page.signal.throwIfAborted();
  const since = Date.now();
  page.tab.dropNavigation({ isReplaced: true });
  activity.takeRefusal();

  activity.expectNavigation();
  const own: OwnNavigation = (page.use.navigation = { kind });
  // Its events tell how it goes. The command itself hangs under "Leave site?" or a held request.
  let failure: unknown;
  start().catch((error: unknown) => (failure = error));

  const settled = await settle(page, since)
    .catch(async (error: unknown) => {
      if (activity.navigation?.stage === 'sent') await stopLoading(page);
      throw error;
    })
    .finally(() => (page.use.navigation = undefined));
  // A refused command did not run, and attaching again clears away the frame that caused it.
  if (isRefusal(failure) && !isRetry) return load(page, kind, start, { isRetry: true });
  if (failure) throw whyCommandFailed(failure);
  if (activity.navigation?.stage === 'sent') {
    await stopLoading(page);
    throw await whyOverdue(page);
  }
  if (own.wasFile) {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      'That URL is a file, not a page. Nothing was saved.',
      { hint: 'Save it with target.download.' },
    );
  }
  return settled;
}

function whyCommandFailed(failure: unknown): BrowserError {
  if (isDetachment(failure) && !isRefusal(failure)) {
    return new BrowserError(
      'OUTCOME_UNKNOWN',
      'Another extension may have a frame in this tab: Chrome cut the debugger off, and the page may have loaded.',
      { hint: 'Observe the tab. If it has not moved, open the URL with newTab.' },
    );
  }
  const { message, details } = BrowserError.from(failure);
  return new BrowserError('NAVIGATION_FAILED', message, details);
}

async function stopLoading({ tab }: ReadablePage): Promise<void> {
  await debuggerOf(tab)
    .send('Page.stopLoading')
    .catch(() => undefined);
}

/** A site's next page shares the process of the one before, and waits for as long as that is busy. */
async function whyOverdue({ tab }: ReadablePage): Promise<BrowserError> {
  if (await debuggerOf(tab).isBusyFor(FROZEN_PAGE_MS)) {
    return new BrowserError(
      'DEADLINE',
      `The page in ${tab.name} is frozen, and does not make way for the next.`,
      { hint: 'Close it with target.close, and open the URL anew.' },
    );
  }
  return new BrowserError('DEADLINE', 'The site did not answer in time, and loading was stopped.');
}

/** Goes to a URL whose answer is to be saved. False when the site has not answered in time. */
export async function loadFile(
  page: ReadablePage,
  url: string,
  referrer?: string,
): Promise<boolean> {
  const { tab, use, signal, timeoutMs } = page;
  await attachDebugger(page);
  use.navigation = { kind: 'file' };
  tab.activity.expectNavigation();
  debuggerOf(tab)
    .send('Page.navigate', { url, referrer, referrerPolicy: 'strictOriginWhenCrossOrigin' })
    .catch(() => undefined);
  return waitForNavigation({ activity: tab.activity, signal, timeoutMs });
}

export async function emulate(page: ReadablePage, emulation: Emulation): Promise<void> {
  if (Object.keys(emulation).length === 0) return;
  const { record } = page.tab;
  if (record.isShared) {
    throw new BrowserError('POLICY_DENIED', "Nothing is emulated in a tab of the user's.", {
      hint: 'Open the URL with newTab.',
      hadNoEffect: true,
    });
  }
  await attachDebugger(page);
  const before = record.emulation;
  record.emulation = { ...before, ...emulation };
  await debuggerOf(page.tab)
    .emulate()
    .catch((error: unknown) => {
      record.emulation = before;
      throw new BrowserError(
        'CAPABILITY_UNAVAILABLE',
        `Chrome refused to emulate that: ${messageOf(error)}`,
        {
          hint: 'Close the other tabs that emulate a locale or a time zone, and open it again.',
        },
      );
    });
}
