import type { HtmlCopy } from '../../../bridge/protocol/captures.ts';

export const MAX_COPIES = 8;
export const COPY_LIFETIME_MS = 30 * 60_000;

export interface KeptHtml extends HtmlCopy {
  tabId: number;
  closed: AbortSignal;
  origin: string;
  html: string;
  takenAt: number;
}

/** The copies that `observe.html` has taken, of all tabs together. They are never written to storage. */
export class HtmlCopies {
  /** The one used last is at the end. */
  #copies: KeptHtml[] = [];

  find(tabId: number, revision: number): KeptHtml | undefined {
    return this.#copies.find((each) => each.tabId === tabId && each.revision === revision);
  }

  /** Adds it, or marks it as used. */
  keep(copy: KeptHtml): void {
    this.#copies = [...this.#copies.filter((each) => each !== copy), copy].slice(-MAX_COPIES);
  }

  dropExpired(): void {
    this.#copies = this.#copies.filter(
      ({ closed, takenAt }) => !closed.aborted && Date.now() - takenAt < COPY_LIFETIME_MS,
    );
  }
}
