import type { Selected, Selection } from '../view/selection.ts';

export const OFFSCREEN_PAGE = 'extension/offscreen/index.html';

/** What the worker asks of a hidden page of ours, having no DOM and no threads of its own. */
export interface OffscreenApi {
  query(request: { html: string; selection: Selection }): Selected;
  /** Turns a PDF, in base64, into an HTML page of its text. */
  pdfToHtml(request: { data: string; name: string }): Promise<string>;
  /** Gives a PDF, in base64, an address from which Chrome can download it for a minute. */
  addressOfPdf(request: { data: string }): string;
}

export type OffscreenMethod = keyof OffscreenApi;

export interface OffscreenRequest<M extends OffscreenMethod = OffscreenMethod> {
  offscreen: M;
  args: Parameters<OffscreenApi[M]>[0];
}
