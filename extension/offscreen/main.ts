import browser from 'webextension-polyfill';
import type { OffscreenApi, OffscreenRequest } from '../messages/offscreen.ts';
import { select } from '../view/selection.ts';

const ADDRESS_LASTS_MS = 60_000;

const api: OffscreenApi = {
  query({ html, selection }) {
    if (html.startsWith('<html')) {
      return select(new DOMParser().parseFromString(html, 'text/html'), selection);
    }
    // Only a template takes any element at its top, a table's row included.
    const template = document.createElement('template');
    template.innerHTML = html;
    return select(template.content, selection);
  },
  pdfToHtml: async (request) => (await import('./pdf.ts')).pdfToHtml(request),
  addressOfPdf({ data }) {
    const file = new Blob([Uint8Array.fromBase64(data)], { type: 'application/pdf' });
    const url = URL.createObjectURL(file);
    setTimeout(() => URL.revokeObjectURL(url), ADDRESS_LASTS_MS);
    return url;
  },
};

browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) => {
  const { offscreen, args } = message as Partial<OffscreenRequest>;
  // A sender with a tab is a content script.
  if (!offscreen || sender.tab) return undefined;
  return Promise.resolve(api[offscreen](args as never));
});
