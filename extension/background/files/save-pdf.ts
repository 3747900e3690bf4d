// Saves a PDF with no request: one that a tab shows already, or one that is made of its page.
import browser from 'webextension-polyfill';
import type { Download } from '../../../bridge/protocol/files.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { withoutFragment } from '../../../bridge/protocol/sites.ts';
import type { Call } from '../access/call.ts';
import { confirmDownload } from '../access/confirmations.ts';
import { requireSite } from '../access/grants.ts';
import { requestInput } from '../input/request.ts';
import { admit } from '../page/admission.ts';
import type { Frame } from '../page/frame.ts';
import { framesOf, readableFrames } from '../page/frames.ts';
import { pageIsGone } from '../page/obstacles.ts';
import type { ActablePage } from '../page/page.ts';
import { pdfIn } from '../page/pdfs.ts';
import { printToPdf } from '../page/print.ts';
import { settle } from '../page/settle.ts';
import { documentsOf } from '../tabs/documents.ts';
import { endOf, followOwnFile } from './downloads.ts';

const MAX_NAME_CHARS = 60;

/** Chrome refuses a name that any system would. A path can hold a credential. */
function nameOf({ url }: Frame): string {
  const last = new URL(maskUrl(url)).pathname.split('/').findLast(Boolean) ?? '';
  const words = last.replace(/\.\w+$/, '').match(/[\p{L}\p{N}]+/gu) ?? ['page'];
  return `${words.join('-').slice(0, MAX_NAME_CHARS)}.pdf`.replace(
    /^(con|prn|aux|nul|(com|lpt)\d)\./i,
    '_$&',
  );
}

async function save(
  page: ActablePage,
  frame: Frame,
  make: () => Promise<string>,
): Promise<Download> {
  const { stores, session, tab, signal } = page;
  const { url, origin = url } = frame;
  const name = nameOf(frame);
  await requireSite(page, origin, 'act', tab.name);
  await confirmDownload(page, origin, name, `PDF ${frame.documentId}`);
  const data = await make();
  frame.assertGranted('act');
  const address = await stores.offscreen.ask('addressOfPdf', { data }, signal);
  const before = session.downloads.begun;
  const id = await browser.downloads.download({ url: address, filename: name, saveAs: false });
  await followOwnFile(page, id, url, name);
  return endOf(page, before);
}

export async function savePdf(page: ActablePage): Promise<Download> {
  const [main] = await framesOf(page);
  const shown = await pdfIn(page, main);
  if (shown) return save(page, main, () => Promise.resolve(shown));
  let since = Date.now();
  const download = await save(page, main, async () => {
    since = Date.now();
    // The page hears that it is printed, and may send something then.
    await requestInput(page, { kind: 'print', url: main.origin ?? main.url, name: nameOf(main) });
    const data = await printToPdf(page);
    // The yes was for this document.
    if ((await framesOf(page))[0].documentId !== main.documentId) throw pageIsGone();
    return data;
  });
  // The file is saved whatever comes of those changes, and the result lists each.
  await settle(page, since).catch(() => undefined);
  return download;
}

/** Undefined if no tab shows a PDF from that address. A blob or the answer to a form cannot be fetched from it again. */
export async function saveShownPdf(
  call: Call,
  url: string,
  timeoutMs?: number,
): Promise<Download | undefined> {
  const { session } = call;
  const kept = [...session.pdfs.values()].findLast((pdf) => pdf.url === withoutFragment(url));
  const tab = session.tabs.find(({ name }) => name === kept?.tab);
  const frames = tab && (await documentsOf(tab));
  const isThere = (frame: { url: string }): boolean => withoutFragment(frame.url) === kept?.url;
  if (!tab || !frames?.some(isThere)) return undefined;
  const page = await admit(call, 'act', { tab: tab.name, timeoutMs });
  const frame = (await readableFrames(page)).findLast(isThere);
  const data = frame && (await pdfIn(page, frame));
  return data ? save(page, frame, () => Promise.resolve(data)) : undefined;
}
