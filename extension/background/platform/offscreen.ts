import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { abortable } from '../../../bridge/protocol/waiting.ts';
import {
  OFFSCREEN_PAGE,
  type OffscreenApi,
  type OffscreenMethod,
  type OffscreenRequest,
} from '../../messages/offscreen.ts';

const IDLE_MS = 60_000;

/** The hidden page that does what needs a DOM. It is open only while it is in use. */
export class Offscreen {
  /** Chrome allows one such page, and no second request for it. */
  readonly #inTurn = pLimit(1);
  #lastAsked = 0;

  async ask<M extends OffscreenMethod>(
    method: M,
    args: OffscreenRequest<M>['args'],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<OffscreenApi[M]>>> {
    this.#lastAsked = Date.now();
    await this.#openOrClose();
    const request: OffscreenRequest<M> = { offscreen: method, args };
    type Answer = Awaited<ReturnType<OffscreenApi[M]>>;
    return await abortable(browser.runtime.sendMessage<unknown, Answer>(request), signal);
  }

  async closeIfIdle(): Promise<void> {
    if (!this.#isInUse) await this.#openOrClose();
  }

  get #isInUse(): boolean {
    return Date.now() - this.#lastAsked < IDLE_MS;
  }

  #openOrClose(): Promise<void> {
    return this.#inTurn(async () => {
      const isOpen = await chrome.offscreen.hasDocument();
      if (isOpen && !this.#isInUse) await chrome.offscreen.closeDocument();
      if (isOpen || !this.#isInUse) return;
      await chrome.offscreen.createDocument({
        url: OFFSCREEN_PAGE,
        reasons: ['BLOBS', 'DOM_PARSER', 'WORKERS'],
        justification: 'Reads and saves PDFs, and queries kept copies of pages.',
      });
    });
  }
}
