// The legacy build runs in the oldest Chrome that the extension supports.
import {
  getDocument,
  GlobalWorkerOptions,
  type PDFPageProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.mjs?url';
import { messageOf } from '../../bridge/protocol/errors.ts';

const MAX_PAGES = 2000;
const TIME_LIMIT_MS = 20_000;

GlobalWorkerOptions.workerSrc = workerUrl;

async function textOf(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  const runs = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''));
  const fields = (await page.getAnnotations()) as { fieldName?: string; fieldValue?: unknown }[];
  const entries = fields.flatMap(({ fieldName, fieldValue }) =>
    fieldName && typeof fieldValue === 'string' && fieldValue
      ? `\n${fieldName}: ${fieldValue}`
      : [],
  );
  return [...runs, ...entries].join('').trim();
}

function explain(error: unknown): string {
  return error instanceof Error && error.name === 'PasswordException'
    ? 'This PDF is locked with a password, so it cannot be read.'
    : `This PDF could not be read: ${messageOf(error)}`;
}

export async function pdfToHtml({ data, name }: { data: string; name: string }): Promise<string> {
  const html = document.implementation.createHTMLDocument(name);
  const add = (tag: string, text: string): void => {
    html.body.appendChild(html.createElement(tag)).textContent = text;
  };
  html.body.style.cssText =
    'font: 14px/1.3 sans-serif; white-space: pre-line; overflow-wrap: anywhere';
  const task = getDocument({
    data: atob(data),
    cMapUrl: `${location.origin}/cmaps/`,
    disableFontFace: true,
    useWasm: false,
    verbosity: 0,
  });
  const end = Date.now() + TIME_LIMIT_MS;
  try {
    const pdf = await task.promise;
    add('p', `The text of a PDF of ${pdf.numPages} ${pdf.numPages === 1 ? 'page' : 'pages'}.`);
    let read = 0;
    while (read < Math.min(pdf.numPages, MAX_PAGES) && Date.now() < end) {
      read += 1;
      add('h2', `Page ${read}`);
      add('p', (await textOf(await pdf.getPage(read))) || '(No text: it may be a scan.)');
    }
    if (read < pdf.numPages) html.body.prepend(`Only the first ${read} pages were read.`);
  } catch (error) {
    add('p', explain(error));
  } finally {
    await task.destroy();
  }
  return `<!doctype html>${html.documentElement.outerHTML}`;
}
