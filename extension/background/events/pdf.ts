// Chrome's PDF viewer is another extension, which can be neither read nor driven. So in an agent's
// tab a PDF from a granted site is answered with a plain page of its text.
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { isGranted } from '../access/grants.ts';
import { askOffscreen } from '../platform/offscreen.ts';
import type { AgentTab } from '../sessions/session.ts';
import { bytesOf, headerOf, type HeldResponse, isAttachment, readBody } from './responses.ts';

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
export function isPdfToRead(tab: AgentTab, response: HeldResponse): boolean {
  const origin = siteOf(response.request.url);
  if (response.responseStatusCode !== 200 || !origin || !isPdf(response)) return false;
  if (tab.session.ceilingOf(tab.name) === 'read') return false;
  if (isAttachment(response) && !tab.activity.isOpening) return false;
  return isGranted(tab.session, { origin, level: 'read', tab: tab.name });
}

async function pageFor(tab: AgentTab, response: HeldResponse): Promise<string> {
  const body = await readBody(tab, response, MAX_PDF_MEGABYTES * 1024 * 1024);
  if (body === undefined) return `This PDF is over ${MAX_PDF_MEGABYTES} MB, too large to read.`;
  const name = new URL(response.request.url).pathname.split('/').at(-1) ?? '';
  return askOffscreen('pdfToHtml', { data: btoa(body), name }, AbortSignal.timeout(PARSE_LIMIT_MS));
}

export async function showPdfAsText(tab: AgentTab, response: HeldResponse): Promise<void> {
  const html = await pageFor(tab, response).catch(
    (error: unknown) => `<plaintext>This PDF could not be read: ${messageOf(error)}`,
  );
  await tab.debugger.send('Fetch.fulfillRequest', {
    requestId: response.requestId,
    responseCode: 200,
    responseHeaders: PAGE_HEADERS,
    body: btoa(bytesOf(html)),
  });
}
