// Chrome's PDF viewer is another extension, which can be neither read nor driven. So an agent's tab
// shows a PDF as a plain page of its text, and the session keeps the file in case it is to be saved.
import browser from 'webextension-polyfill';
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { MEBIBYTE } from '../../../bridge/protocol/bytes.ts';
import { BrowserError, hasCode, messageOf } from '../../../bridge/protocol/errors.ts';
import { withoutFragment } from '../../../bridge/protocol/sites.ts';
import { MAX_PDF_BYTES } from '../../messages/outside.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import { type TabScope, trafficOf } from '../access/call.ts';
import { listFrames } from './frame-tree.ts';
import type { Frame } from './frame.ts';
import type { TabAccess } from './page.ts';

const PARSE_LIMIT_MS = 25_000;
const MAX_KEPT = 3;
const MAX_CHECKED = 50;
const ID_NAME = 'dsh-chrome-pdf';

export interface Pdf {
  url: string;
  origin: string;
  isPage: boolean;
  /** In base64. */
  data: string;
}

/** It marks a page as one that stands in for a PDF, so that it is never saved in the file's stead. */
const markOf = (id = 'none'): string => `<meta name="${ID_NAME}" content="${id}">`;

export const TOO_LARGE = `${markOf()}This PDF is over ${MAX_PDF_BYTES / MEBIBYTE} MB, too large to read.`;

export const unreadable = (error: unknown): string =>
  `${markOf()}<plaintext>This PDF could not be read: ${messageOf(error)}`;

/** Returns the id that it is kept under. */
export function keepPdf({ session, tab }: TabScope, url: string, data: string): string {
  const { pdfs } = session;
  const kept = { tab: tab.name, url: withoutFragment(url), data };
  const [id = crypto.randomUUID()] =
    [...pdfs].find(
      ([, pdf]) => pdf.tab === kept.tab && pdf.url === kept.url && pdf.data === data,
    ) ?? [];
  keepNewest(pdfs.set(id, kept), MAX_KEPT);
  return id;
}

/** The page that stands in for the PDF. */
export async function textPageOf(
  scope: TabScope,
  { url, origin, isPage, data }: Pdf,
): Promise<string> {
  const { stores, session, tab } = scope;
  const id = keepPdf(scope, url, data);
  session.outside.add({
    ...(isPage ? { kind: 'pdf' } : { kind: 'pdfFrame', detail: url }),
    tab: tab.name,
    origin,
  });
  const name = new URL(url).pathname.split('/').at(-1) ?? '';
  const html = await stores.offscreen
    .ask('pdfToHtml', { data, name }, AbortSignal.timeout(PARSE_LIMIT_MS))
    .catch(unreadable);
  return html.replace(/^(<!doctype html>)?/, `$1${markOf(id)}`);
}

// These three run in the content script's world, so they may use nothing from this module.

function identify(idName: string): { id?: string; isViewer: boolean; openedAt: number } {
  const id = document.querySelector<HTMLMetaElement>(`meta[name=${idName}]`)?.content;
  return {
    id,
    isViewer: !id && document.contentType === 'application/pdf',
    openedAt: Date.now() - performance.now(),
  };
}

async function fetchOwnFile(cache: RequestCache, maxBytes: number): Promise<string | null> {
  const file = await fetch(location.href, { cache, mode: 'same-origin' })
    .then((response) => response.blob())
    .catch(() => undefined);
  if (!file || file.size > maxBytes || !(await file.slice(0, 1024).text()).includes('%PDF')) {
    return null;
  }
  return new Uint8Array(await file.arrayBuffer()).toBase64();
}

async function replacePage(html: string): Promise<void> {
  if (document.readyState === 'loading') {
    await new Promise((resolve) => document.addEventListener('readystatechange', resolve));
  }
  document.documentElement.replaceWith(
    new DOMParser().parseFromString(html, 'text/html').documentElement,
  );
}

async function runIn<Args extends unknown[], Result>(
  { tab, signal }: TabAccess,
  frame: Frame,
  func: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result> | undefined> {
  frame.assertGranted('read');
  const target = { tabId: tab.id, documentIds: [frame.documentId] };
  const running = browser.scripting
    .executeScript({ target, injectImmediately: true, func: func, args })
    .catch(() => []);
  const [outcome] = await tab.activity.whilePageResponds(running, signal);
  return (outcome?.result ?? undefined) as Awaited<Result> | undefined;
}

/** The site is asked again only if Chrome has not kept a file that came by GET, and never at an address that might act. */
async function fileInViewer(access: TabAccess, frame: Frame): Promise<string | undefined> {
  const url = withoutFragment(frame.url);
  const handedOver =
    url.startsWith('blob:') && access.session.pdfs.values().find((pdf) => pdf.url === url);
  if (handedOver) return handedOver.data;
  const mayAskAgain = frame.documentId === access.tab.documentByGet && !gradeOfAddress(frame.url);
  const cache = mayAskAgain ? 'force-cache' : 'only-if-cached';
  return (await runIn(access, frame, fetchOwnFile, cache, MAX_PDF_BYTES)) ?? undefined;
}

/** The PDF that a frame shows, in base64. Undefined if it shows something else. */
export async function pdfIn(access: TabAccess, frame: Frame): Promise<string | undefined> {
  const { id, isViewer } = (await runIn(access, frame, identify, ID_NAME)) ?? {};
  if (!id && !isViewer) return undefined;
  const data = id ? access.session.pdfs.get(id)?.data : await fileInViewer(access, frame);
  if (data) return data;
  throw new BrowserError('NOT_FOUND', 'The file of this PDF is not at hand.', {
    hint: 'Save it by its URL, or have the page make it again.',
  });
}

async function showAsText(access: TabAccess, frame: Frame): Promise<void> {
  const { session, tab } = access;
  const { url, origin = '', parent } = frame;
  const { isViewer, openedAt = 0 } = (await runIn(access, frame, identify, ID_NAME)) ?? {};
  if (!isViewer) return;
  // A viewer that the person has opened stays theirs.
  const { cause, isTouched, state } = trafficOf(access);
  const followsInput = cause && !isTouched && (state.touchedAt === 0 || openedAt >= cause.at);
  const isPersons = tab.record.isShared && !(session.mayActIn(tab) && followsInput);
  const data = isPersons ? undefined : await fileInViewer(access, frame);
  if (data) {
    const html = await textPageOf(access, { url, origin, isPage: !parent, data });
    await runIn(access, frame, replacePage, html);
  } else if (!parent) session.outside.add({ kind: 'pdfViewer', tab: tab.name, origin });
}

/** For the PDFs that the debugger cannot see arrive: a blob, and the first page of a tab that it did not open. */
export async function showViewersAsText(access: TabAccess): Promise<void> {
  const { activity, pdfChecks, record, mayHaveBlobFrames } = access.tab;
  const isOpenedByOthers = record.isShared === true || record.openerName !== undefined;
  if (activity.dialog || !(isOpenedByOthers || mayHaveBlobFrames)) return;
  const mayBeUnseen = ({ url, parent }: Frame): boolean =>
    url.startsWith('blob:') || (!parent && isOpenedByOthers);
  const check = (frame: Frame): Promise<void> => {
    const checking = pdfChecks.get(frame.documentId) ?? showAsText(access, frame);
    keepNewest(pdfChecks.set(frame.documentId, checking), MAX_CHECKED);
    return checking;
  };
  try {
    const frames = await listFrames(access);
    await Promise.all(frames.filter((frame) => frame.isReadable && mayBeUnseen(frame)).map(check));
  } catch (error) {
    pdfChecks.clear();
    // The view that follows meets the same dialog or the next page, and deals with it.
    if (!hasCode(error, 'DIALOG_OPEN', 'TARGET_STALE')) throw error;
  }
}
