// Chrome names no tab for a download, and a tab's debugger names no download. The two are joined by
// URL and time. One that no agent tab announced is the person's own, and is never touched.
import { Changes } from '../../../bridge/protocol/waiting.ts';

/** The two events come within a few milliseconds, in either order. */
const LEAD_MS = 50;
/** A busy browser may take far longer. */
export const JOIN_WINDOW_MS = 2000;

type Item = chrome.downloads.DownloadItem;

/** With the time at which each was heard of. */
const unclaimed = new Map<Item, number>();
const created = new Changes();

export function onDownloadCreated(item: Item): void {
  unclaimed.set(item, Date.now());
  setTimeout(() => unclaimed.delete(item), JOIN_WINDOW_MS);
  created.notify();
}

/** The first download of that URL from the time of its announcement on. */
export async function claimDownload(
  { url, at }: { url: string; at: number },
  waitMs: number,
  signal?: AbortSignal,
): Promise<Item | undefined> {
  let claimed: Item | undefined;
  const claim = (): boolean => {
    claimed ??= unclaimed
      .entries()
      .find(
        ([item, heardAt]) => heardAt >= at - LEAD_MS && [item.url, item.finalUrl].includes(url),
      )?.[0];
    if (claimed) unclaimed.delete(claimed);
    return claimed !== undefined;
  };
  await created.until(claim, waitMs, signal).catch(() => undefined);
  return claimed;
}
