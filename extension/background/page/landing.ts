import browser from 'webextension-polyfill';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { printUrl } from '../../view/header.ts';
import { readmit } from './admission.ts';
import { framesOf } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** Where a tab has ended up. */
export interface Landing {
  url: string;
  httpStatus?: number;
}

/** The error for a tab that shows Chrome's own error page. */
export async function failedLoad(page: ReadablePage): Promise<BrowserError | undefined> {
  const { tab } = page;
  const frame = await browser.webNavigation.getFrame({ tabId: tab.id, frameId: 0 });
  if (!frame?.errorOccurred) return undefined;
  const { cause = 'a network error', httpStatus } = tab.activity.loadError ?? {};
  return new BrowserError('NAVIGATION_FAILED', `${printUrl(frame.url)} did not load: ${cause}.`, {
    httpStatus,
  });
}

/** Throws if the page did not load. */
export async function landingOf(page: ReadablePage): Promise<Landing> {
  const { tab, use } = await readmit(page, 'read');
  const { url = '' } = use;
  if (tab.activity.dialog) return { url };
  const failure = await failedLoad(page);
  if (failure) throw failure;
  try {
    const [main] = await framesOf(page);
    return { url, httpStatus: (await main.ask('httpStatus', {})) ?? undefined };
  } catch (error) {
    if (hasCode(error, 'TARGET_STALE', 'DIALOG_OPEN')) return { url };
    throw error;
  }
}
