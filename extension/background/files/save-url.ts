// Saves a URL by going to it in a tab of its own, so that the request is signed in and guarded as any other.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { Call } from '../access/call.ts';
import { type Arrival, navigate } from '../page/navigation.ts';
import { JOIN_WINDOW_MS } from '../stores/download-claims.ts';
import { discardTab } from '../tabs/tabs.ts';

/** `before` is how many downloads the session had begun. */
async function downloadOf({ page, isSettled }: Arrival, before: number): Promise<Download> {
  const { downloads } = page.session;
  const { loadError, refusal } = page.tab.activity;
  if (refusal) throw refusal.error;
  if (!isSettled) {
    throw new BrowserError('DEADLINE', 'The site did not answer in time. Nothing was saved.');
  }
  if (!loadError) {
    await downloads.changes.until(() => downloads.begun > before, JOIN_WINDOW_MS, page.signal);
  }
  await downloads.waitFor(page, before);
  const [download] = downloads.report(before, page.tab.name);
  if (!download) {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      `Nothing was saved: ${loadError?.cause ?? 'Chrome started no download'}.`,
    );
  }
  if (download.state !== 'failed') return download;
  throw new BrowserError(
    download.code ?? 'ACTION_FAILED',
    `Nothing was saved. ${download.problem}`,
  );
}

export async function saveUrl(
  { url, timeoutMs }: OperationArgs<'file.download'>,
  call: Call,
): Promise<Download> {
  const before = call.session.downloads.begun;
  const arrival = await navigate(call, { kind: 'file', url }, { timeoutMs });
  return downloadOf(arrival, before).finally(() => discardTab(arrival.page));
}
