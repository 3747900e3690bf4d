// A PDF from a granted site is answered with a plain page of its text.
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { MAX_PDF_BYTES } from '../../messages/outside.ts';
import type { TabScope } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { headerOf } from '../guard/answers.ts';
import { textPageOf, TOO_LARGE, unreadable } from '../page/pdfs.ts';
import { isOpeningPage } from '../sessions/tab-use.ts';
import { bytesOf, type HeldResponse, isAttachment, readBody } from './responses.ts';

const PAGE_HEADERS = [
  { name: 'content-type', value: 'text/html; charset=utf-8' },
  { name: 'content-security-policy', value: "default-src 'none'; style-src 'unsafe-inline'" },
  // The person's own visit must get the real file.
  { name: 'cache-control', value: 'no-store' },
];

function isPdf(response: HeldResponse): boolean {
  const type = headerOf(response, 'content-type');
  if (/^\s*application\/(x-)?pdf\b/i.test(type)) return true;
  const names = `${new URL(response.request.url).pathname} ${headerOf(response, 'content-disposition')}`;
  return /octet-stream/i.test(type) && /\.pdf\b/i.test(names);
}

/** One that is sent as an attachment is read when it was asked for by its URL, and not on a click. */
export function isPdfToRead(scope: TabScope, response: HeldResponse): boolean {
  const { session, tab } = scope;
  const origin = siteOf(response.request.url);
  if (response.responseStatusCode !== 200 || !origin || !isPdf(response)) return false;
  if (session.ceilingOf(tab.name) === 'read') return false;
  if (isAttachment(response) && !isOpeningPage(tab.use)) return false;
  return isGranted(scope, { origin, level: 'read', tab: tab.name });
}

async function pageFor(scope: TabScope, response: HeldResponse, isPage: boolean): Promise<string> {
  const { url } = response.request;
  const body = await readBody(scope.tab, response, MAX_PDF_BYTES);
  if (body === undefined) return TOO_LARGE;
  return textPageOf(scope, { url, origin: siteOf(url) ?? '', isPage, data: btoa(body) });
}

export async function showPdfAsText(
  scope: TabScope,
  response: HeldResponse,
  isPage: boolean,
): Promise<void> {
  const html = await pageFor(scope, response, isPage).catch(unreadable);
  await debuggerOf(scope.tab).send('Fetch.fulfillRequest', {
    requestId: response.requestId,
    responseCode: 200,
    responseHeaders: PAGE_HEADERS,
    body: btoa(bytesOf(html)),
  });
}
