// Chrome names no tab for a download, and a tab's debugger names no download. The two are joined by
// URL and time. One that no agent tab announced is the person's own, and is never touched.
import type browser from 'webextension-polyfill';
import { Changes } from '../../../bridge/protocol/waiting.ts';

/** The two events come within a few milliseconds, in either order. */
const LEAD_MS = 50;
/** A busy browser may take far longer. */
export const JOIN_WINDOW_MS = 2000;

/** The polyfill's types are Firefox's, which has no `finalUrl`. */
export type DownloadItem = browser.Downloads.DownloadItem & { finalUrl: string };

export class DownloadClaims {
  /** With the time at which each was heard of. */
  readonly #unclaimed = new Map<DownloadItem, number>();
  readonly #changes = new Changes();

  add(item: DownloadItem): void {
    this.#unclaimed.set(item, Date.now());
    setTimeout(() => this.#unclaimed.delete(item), JOIN_WINDOW_MS);
    this.#changes.notify();
  }

  /** The first download of that URL from the time of its announcement on. */
  async claim(
    { url, at }: { url: string; at: number },
    waitMs: number,
    signal?: AbortSignal,
  ): Promise<DownloadItem | undefined> {
    let claimed: DownloadItem | undefined;
    const tryClaim = (): boolean => {
      claimed ??= this.#unclaimed
        .entries()
        .find(
          ([item, heardAt]) => heardAt >= at - LEAD_MS && [item.url, item.finalUrl].includes(url),
        )?.[0];
      if (claimed) this.#unclaimed.delete(claimed);
      return claimed !== undefined;
    };
    await this.#changes.until(tryClaim, waitMs, signal).catch(() => undefined);
    return claimed;
  }
}
