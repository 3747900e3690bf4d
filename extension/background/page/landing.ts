import browser from 'webextension-polyfill';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { printUrl } from '../../view/header.ts';
import type { PageActivity } from '../debugger/page-activity.ts';
import { readmit } from './admission.ts';
import { framesOf } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** Where a tab has ended up. */
export interface Landing {
  url: string;
  httpStatus?: number;
}

/** What Chrome shows in a page's stead and only the person may answer, by its network error. */
const OBSTACLES: [RegExp, string, string][] = [
  [
    /ERR_(CERT|SSL_PINNED)/,
    "Chrome warns of the site's certificate",
    'Do not look for a way round it. Tell the user, who alone may go past the warning, after target.handover.',
  ],
  [
    /ERR_INVALID_AUTH_CREDENTIALS|ERR_PROXY_AUTH/,
    'it asks for an HTTP password',
    "Call target.handover, and ask the user to load the page and sign in to Chrome's own box.",
  ],
];

export function loadFailure(
  subject: string,
  { cause, httpStatus }: NonNullable<PageActivity['loadError']>,
): BrowserError {
  const [, reason, hint] = OBSTACLES.find(([pattern]) => pattern.test(cause)) ?? [];
  const message = `${subject}: ${reason ? `${reason} (${cause})` : cause}.`;
  return new BrowserError('NAVIGATION_FAILED', message, { httpStatus, hint });
}

/** The error for a tab that shows Chrome's own error page. */
export async function failedLoad(page: ReadablePage): Promise<BrowserError | undefined> {
  const { tab } = page;
  const frame = await browser.webNavigation.getFrame({ tabId: tab.id, frameId: 0 });
  if (!frame?.errorOccurred) return undefined;
  const error = tab.activity.loadError ?? { cause: 'a network error' };
  return loadFailure(`${printUrl(frame.url)} did not load`, error);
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
