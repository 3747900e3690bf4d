import browser from 'webextension-polyfill';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { DEFAULT_MAX_DOWNLOAD_BYTES, wordBytes } from '../../../bridge/protocol/files.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { printUrl } from '../../view/header.ts';
import type { Asker } from '../access/call.ts';
import { requireConfirmation } from '../access/confirmations.ts';
import { drivableSite, refusalOf, requireSite } from '../access/grants.ts';
import type { Tracked } from '../sessions/download-list.ts';
import type { AgentTab } from '../sessions/session.ts';
import { claimDownload, JOIN_WINDOW_MS } from '../stores/download-claims.ts';

const ANSWER_LIMIT_MS = 5 * 60_000;
const PROGRESS_EVERY_MS = 50;
const POPUP_ANSWER_MS = 30_000;

type Item = chrome.downloads.DownloadItem;

async function discard(id: number): Promise<void> {
  await chrome.downloads.cancel(id).catch(() => undefined);
  await chrome.downloads.removeFile(id).catch(() => undefined);
  await chrome.downloads.erase({ id });
}

export async function confirmDownload(
  asker: Asker,
  origin: string,
  name: string,
  binding: string,
): Promise<void> {
  await requireConfirmation(asker, {
    origin,
    consequence: 'download',
    verb: 'download',
    element: { role: 'file', name },
    fields: [],
    binding: `download ${binding}`,
  });
}

/** Chrome is saving the file meanwhile. Until this returns, the agent is told nothing of it. */
async function approve(
  tab: AgentTab,
  item: Item,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  // The operation itself was confirmed, and the guard has seen each redirect.
  if (tab.isForDownload) return;
  const { session } = tab;
  const { unattendedOn } = tab.activeCall ?? {};
  const isConfirmed = tab.justConfirmed === 'download';
  if (isConfirmed) tab.justConfirmed = undefined;
  const origin = drivableSite((await browser.tabs.get(tab.id)).url ?? '');
  const source = siteOf(item.finalUrl.replace(/^blob:/, '')) ?? origin;

  for (const end = Date.now() + ANSWER_LIMIT_MS; Date.now() < end;) {
    const asker = { session, signal, unattendedOn, receivedAt: Date.now() };
    try {
      await requireSite(asker, origin, 'act', tab.name);
      await requireSite(asker, source, 'read', tab.name);
      if (!isConfirmed) await confirmDownload(asker, origin, name, String(item.id));
      return;
    } catch (error) {
      if (!hasCode(error, 'APPROVAL_PENDING')) throw error;
    }
  }
  throw new BrowserError('DEADLINE', 'The user did not answer its card.');
}

/** Chrome has no event for progress, so it is asked. Resolves with the finished download. */
async function watch(
  id: number,
  maxBytes: number,
  onProgress: (item: Item) => void,
  signal: AbortSignal,
): Promise<Item> {
  for (;;) {
    const [item] = await chrome.downloads.search({ id });
    if (!item || item.state === 'interrupted') {
      throw new BrowserError('ACTION_FAILED', `Chrome broke it off (${item?.error ?? 'removed'}).`);
    }
    if (Math.max(item.bytesReceived, item.totalBytes) > maxBytes) {
      throw new BrowserError('LIMIT_EXCEEDED', `It is over the limit of ${wordBytes(maxBytes)}.`, {
        hint: 'The user can raise maxDownloadBytes in the config.',
      });
    }
    if (item.state === 'complete') {
      if (item.fileSize === 0) throw new BrowserError('ACTION_FAILED', 'The file is empty.');
      return item;
    }
    onProgress(item);
    await sleep(PROGRESS_EVERY_MS, signal);
  }
}

function holdUpOf({ danger, filename }: Item): string | undefined {
  if (!['safe', 'accepted'].includes(danger)) return 'Chrome warns of it, and waits for the user.';
  return filename === '' ? 'Chrome may be asking the user where to save it.' : undefined;
}

/** Follows a download to its end. One that fails or is refused leaves no file. */
async function follow(
  tab: AgentTab,
  item: Item,
  name: string | undefined,
  tracked: Tracked,
): Promise<void> {
  const { update } = tracked;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, tracked.signal, tab.session.stopSignal]);
  const maxBytes = tab.session.maxDownloadBytes ?? DEFAULT_MAX_DOWNLOAD_BYTES;
  const shown = (url: string): string => (url.startsWith('data:') ? 'data:' : printUrl(url));
  let isApproved = false;
  const approval = approve(tab, item, name ?? shown(item.finalUrl), signal).then(() => {
    isApproved = true;
    const finalUrl = item.finalUrl === item.url ? undefined : shown(item.finalUrl);
    update({ state: 'in_progress', url: shown(item.url), finalUrl, suggestedFilename: name });
  });
  const sites = [item.referrer, item.finalUrl.replace(/^blob:/, '')].flatMap(
    (url) => siteOf(url) ?? [],
  );
  const assertNotBlocked = (): void => {
    for (const origin of sites) {
      const refusal = refusalOf(tab.session, { origin, level: 'read' });
      if (refusal) throw refusal;
    }
  };
  const onProgress = (now: Item): void => {
    if (!isApproved) return;
    assertNotBlocked();
    update({ state: 'in_progress', bytes: now.bytesReceived, problem: holdUpOf(now) });
  };
  try {
    const watching = watch(item.id, maxBytes, onProgress, signal);
    const [{ filename, fileSize, mime }] = await Promise.all([watching, approval]);
    assertNotBlocked();
    // The plugin then moves the file, and Chrome's list would show it as deleted.
    tracked.onReported = () => void chrome.downloads.erase({ id: item.id });
    update({
      state: 'complete',
      path: filename,
      bytes: fileSize,
      mediaType: mime,
      problem: undefined,
    });
  } catch (thrown) {
    const { code, message, details } = BrowserError.from(thrown);
    isApproved = false;
    over.abort(thrown);
    await discard(item.id);
    update({ state: 'failed', code, problem: [message, details.hint].filter(Boolean).join(' ') });
  }
}

/** With no call under way, what happens in a tab that the person has in front may be their own doing. */
async function isAgents(tab: AgentTab): Promise<boolean> {
  if (tab.session.ceilingOf(tab.name) === 'read') return false;
  return tab.activeCall !== undefined || !(await browser.tabs.get(tab.id)).active;
}

export async function onDownloadBegun(tab: AgentTab, url: string, name: string): Promise<void> {
  const at = Date.now();
  const isUnwanted = tab.activity.isOpening && !tab.isForDownload;
  if (isUnwanted) tab.activity.openedFile = true;
  else if (!(await isAgents(tab))) return;
  const tracked = isUnwanted ? undefined : tab.session.downloads.begin(tab.name);
  const item = await claimDownload({ url, at }, JOIN_WINDOW_MS);
  if (item) await (tracked ? follow(tab, item, name, tracked) : discard(item.id));
  else tracked?.update({ state: 'failed', problem: 'Chrome did not start it.' });
}

/** A new tab whose URL is a file closes before any debugger is attached to it. */
export async function watchPopupForDownload(
  opener: AgentTab,
  url: string,
  loaded: AbortSignal,
): Promise<void> {
  const at = Date.now();
  if (!(await isAgents(opener))) return;
  const item = await claimDownload({ url, at }, POPUP_ANSWER_MS, loaded);
  if (item) await follow(opener, item, undefined, opener.session.downloads.begin(opener.name));
}
