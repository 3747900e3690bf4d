import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { PageCall } from '../access/call.ts';
import { dialogIsOpen } from '../debugger/page-activity.ts';
import { isDetachment, isRefusal } from '../debugger/refusals.ts';
import { attachDebugger } from './admission.ts';
import { settle } from './settle.ts';

const FROZEN_PAGE_MS = 2000;

export async function historyEntry(
  call: PageCall,
  delta: number,
): Promise<Protocol.Page.NavigationEntry> {
  await attachDebugger(call);
  const { entries, currentIndex } = await call.tab.debugger.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + delta];
  if (entry && entry.url !== 'about:blank') return entry;
  throw new BrowserError(
    'NOT_FOUND',
    `${call.tab.name} has no page to go ${delta < 0 ? 'back' : 'forward'} to.`,
    {
      hint: 'Open a URL instead.',
    },
  );
}

/** False when the page was still busy at the end of the wait. */
async function navigate(
  call: PageCall,
  start: () => Promise<unknown>,
  { isRetry = false } = {},
): Promise<boolean> {
  const { activity } = call.tab;
  if (activity.dialog) throw dialogIsOpen();
  await attachDebugger(call);
  call.signal.throwIfAborted();
  const since = Date.now();
  call.tab.dropNavigation({ isReplaced: true });
  activity.takeRefusal();
  activity.openedFile = false;
  activity.expectNavigation();
  activity.isOpening = true;
  // Its events tell how it goes. The command itself hangs under "Leave site?" or a held request.
  let failure: unknown;
  start().catch((error: unknown) => (failure = error));

  const settled = await settle(call, since)
    .catch(async (error: unknown) => {
      if (activity.navigation?.stage === 'sent') await stopLoading(call);
      throw error;
    })
    .finally(() => (activity.isOpening = false));
  // A refused command did not run, and attaching again clears away the frame that caused it.
  if (isRefusal(failure) && !isRetry) return navigate(call, start, { isRetry: true });
  if (failure) throw whyCommandFailed(failure);
  if (activity.navigation?.stage === 'sent') {
    await stopLoading(call);
    throw await whyOverdue(call);
  }
  if (activity.openedFile) {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      'That URL is a file, not a page. Nothing was saved.',
      { isFile: true, hint: 'Save it with target.download.' },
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

async function stopLoading({ tab }: PageCall): Promise<void> {
  await tab.debugger.send('Page.stopLoading').catch(() => undefined);
}

/** A site's next page shares the process of the one before, and waits for as long as that is busy. */
async function whyOverdue({ tab }: PageCall): Promise<BrowserError> {
  if (await tab.debugger.isBusyFor(FROZEN_PAGE_MS)) {
    return new BrowserError(
      'DEADLINE',
      `The page in ${tab.name} is frozen, and does not make way for the next.`,
      { hint: 'Close it with target.close, and open the URL anew.' },
    );
  }
  return new BrowserError('DEADLINE', 'The site did not answer in time, and loading was stopped.');
}

export async function revisit(call: PageCall, start: () => Promise<unknown>): Promise<boolean> {
  const { activity } = call.tab;
  activity.isRevisiting = true;
  try {
    return await navigate(call, start);
  } finally {
    activity.isRevisiting = false;
  }
}

export function goToUrl(call: PageCall, url: string): Promise<boolean> {
  return navigate(call, () => call.tab.debugger.send('Page.navigate', { url }));
}

export function goToEntry(call: PageCall, entryId: number): Promise<boolean> {
  return revisit(call, () => call.tab.debugger.send('Page.navigateToHistoryEntry', { entryId }));
}

/** By the nearest history entry, which may still hold the page as it was, or else by a new load. */
export async function returnTo(call: PageCall, url: string): Promise<void> {
  const { entries, currentIndex } = await call.tab.debugger.send('Page.getNavigationHistory');
  if (entries[currentIndex]?.url === url) return;
  const isIt = (entry: Protocol.Page.NavigationEntry): boolean => entry.url === url;
  const entry = entries.slice(0, currentIndex).findLast(isIt) ?? entries.find(isIt);
  await (entry ? goToEntry(call, entry.id) : goToUrl(call, url));
}
