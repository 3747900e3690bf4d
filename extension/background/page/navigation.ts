import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { PageResult } from '../../../bridge/protocol/results.ts';
import type { PageCall } from '../call.ts';
import { dialogIsOpen } from '../debugger/page-activity.ts';
import { observe } from '../observe/observe.ts';
import { attachDebugger } from './admission.ts';
import { settle } from './settle.ts';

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

async function navigate(call: PageCall, start: () => Promise<unknown>): Promise<PageResult> {
  const { activity } = call.tab;
  if (activity.dialog) throw dialogIsOpen();
  await attachDebugger(call);
  call.signal.throwIfAborted();
  const since = Date.now();
  activity.takeRefusal();
  activity.startedDownload = false;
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
  if (failure) throw new BrowserError('NAVIGATION_FAILED', BrowserError.from(failure).message);
  if (activity.navigation?.stage === 'sent') {
    await stopLoading(call);
    throw new BrowserError('DEADLINE', 'The site did not answer in time, and loading was stopped.');
  }
  if (activity.startedDownload) {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      'That URL is a file, not a page. Chrome has handled it as a download.',
      {
        hint: 'Tell the user to look in their downloads; do not open it again.',
      },
    );
  }
  return { observation: await observe(call, { busy: !settled, acted: true }) };
}

async function stopLoading({ tab }: PageCall): Promise<void> {
  await tab.debugger.send('Page.stopLoading').catch(() => undefined);
}

async function revisit(call: PageCall, start: () => Promise<unknown>): Promise<PageResult> {
  const { activity } = call.tab;
  activity.isRevisiting = true;
  try {
    return await navigate(call, start);
  } finally {
    activity.isRevisiting = false;
  }
}

export function openUrl(call: PageCall, url: string): Promise<PageResult> {
  return navigate(call, () => call.tab.debugger.send('Page.navigate', { url }));
}

export function reload(call: PageCall): Promise<PageResult> {
  return revisit(call, () => call.tab.debugger.send('Page.reload'));
}

export async function traverse(call: PageCall, delta: number): Promise<PageResult> {
  const { id } = await historyEntry(call, delta);
  return revisit(call, () =>
    call.tab.debugger.send('Page.navigateToHistoryEntry', { entryId: id }),
  );
}
