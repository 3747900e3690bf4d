// Saves a URL by going to it in a tab of its own, so that the request is signed in and guarded as any other.
import { getDomain } from 'tldts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { holdsMaskedUrl } from '../../../bridge/protocol/secrets.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { Call } from '../access/call.ts';
import { loadFailure } from '../page/landing.ts';
import { type Arrival, navigate } from '../page/navigation.ts';
import { JOIN_WINDOW_MS } from '../stores/download-claims.ts';
import { discardTab, listTabs } from '../tabs/tabs.ts';
import { endOf } from './downloads.ts';
import { saveShownPdf } from './save-pdf.ts';

/** `before` is how many downloads the session had begun. */
async function downloadOf({ page, isSettled }: Arrival, before: number): Promise<Download> {
  const { downloads } = page.session;
  const { loadError, refusal } = page.tab.activity;
  if (refusal) throw refusal.error;
  if (!isSettled) {
    throw new BrowserError('DEADLINE', 'The site did not answer in time. Nothing was saved.');
  }
  if (loadError) throw loadFailure('Nothing was saved', loadError);
  await downloads.changes.until(() => downloads.begun > before, JOIN_WINDOW_MS, page.signal);
  return endOf(page, before);
}

/**
 * Many a site gives a file only to a request from one of its own pages. So the request names a page of that
 * site, as a click there would. Another site never learns what the session has open.
 */
async function referrerFor(call: Call, url: string): Promise<string | undefined> {
  const { tabs } = await listTabs(call);
  const open = tabs
    .toSorted((a, b) => Number(b.active) - Number(a.active))
    .flatMap((tab) => tab.url ?? []);
  const domainOf = (address: string): string | null =>
    getDomain(address, { allowPrivateDomains: true });
  const pages = open.filter((page) => siteOf(page) && !holdsMaskedUrl(page));
  return (
    pages.find((page) => siteOf(page) === siteOf(url)) ??
    pages.find((page) => domainOf(page) && domainOf(page) === domainOf(url)) ??
    siteOf(url)
  );
}

export async function saveUrl(
  { url, timeoutMs }: OperationArgs<'file.download'>,
  call: Call,
): Promise<Download> {
  const shown = await saveShownPdf(call, url, timeoutMs);
  if (shown) return shown;
  const referrer = await referrerFor(call, url);
  const before = call.session.downloads.begun;
  const arrival = await navigate(call, { kind: 'file', url, referrer }, { timeoutMs });
  return downloadOf(arrival, before).finally(() => discardTab(arrival.page));
}
