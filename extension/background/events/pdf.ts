// Chrome's PDF viewer is another extension, which can be neither read nor driven. So in an agent's
// tab a PDF from a granted site is answered with a plain page of its text.
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { TabScope } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { headerOf } from '../guard/answers.ts';
import { isOpeningPage } from '../sessions/tab-use.ts';
import { bytesOf, type HeldResponse, isAttachment, readBody } from './responses.ts';

const MAX_PDF_MEGABYTES = 40;
const PARSE_LIMIT_MS = 25_000;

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

async function pageFor({ stores, tab }: TabScope, response: HeldResponse): Promise<string> {
  const body = await readBody(tab, response, MAX_PDF_MEGABYTES * 1024 * 1024);
  if (body === undefined) return `This PDF is over ${MAX_PDF_MEGABYTES} MB, too large to read.`;
  const name = new URL(response.request.url).pathname.split('/').at(-1) ?? '';
  return stores.offscreen.ask(
    'pdfToHtml',
    { data: btoa(body), name },
    AbortSignal.timeout(PARSE_LIMIT_MS),
  );
}

export async function showPdfAsText(scope: TabScope, response: HeldResponse): Promise<void> {
  const html = await pageFor(scope, response).catch(
    (error: unknown) => `<plaintext>This PDF could not be read: ${messageOf(error)}`,
  );
  await debuggerOf(scope.tab).send('Fetch.fulfillRequest', {
    requestId: response.requestId,
    responseCode: 200,
    responseHeaders: PAGE_HEADERS,
    body: btoa(bytesOf(html)),
  });
}
