import browser from 'webextension-polyfill';
import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { DEFAULT_MAX_DOWNLOAD_BYTES, type Download } from '../../../bridge/protocol/files.ts';
import { siteOf, withoutBlob } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { printUrl } from '../../view/header.ts';
import type { Call, TabScope } from '../access/call.ts';
import { confirmDownload } from '../access/confirmations.ts';
import { drivableSite, refusalOf, requireSite } from '../access/grants.ts';
import { awaitPerson } from '../access/turn.ts';
import { isAgentsDoing } from '../guard/outside.ts';
import type { ReadablePage } from '../page/page.ts';
import type { Tracked } from '../sessions/download-list.ts';
import { isOpeningPage, isSavingFile } from '../sessions/tab-use.ts';
import { type DownloadItem, JOIN_WINDOW_MS } from '../stores/download-claims.ts';
import { mainDocumentOf } from '../tabs/documents.ts';

const ANSWER_LIMIT_MS = 5 * 60_000;
const PROGRESS_EVERY_MS = 50;
const POPUP_ANSWER_MS = 30_000;

async function discard(id: number): Promise<void> {
  await browser.downloads.cancel(id).catch(() => undefined);
  await browser.downloads.removeFile(id).catch(() => undefined);
  await browser.downloads.erase({ id });
}

/** Chrome is saving the file meanwhile. Until this returns, the agent is told nothing of it. */
async function approve(
  { stores, session, tab }: TabScope,
  item: DownloadItem,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  // The operation itself was confirmed, and the guard has seen each redirect.
  if (isSavingFile(tab.use)) return;
  const recipe = tab.use?.call.recipe;
  const isConfirmed = tab.lastInput?.confirmed === 'download';
  if (isConfirmed) delete tab.lastInput?.confirmed;
  const origin = drivableSite(withoutBlob((await mainDocumentOf(tab))?.url ?? ''));
  const source = siteOf(withoutBlob(item.finalUrl)) ?? origin;

  for (const end = Date.now() + ANSWER_LIMIT_MS; Date.now() < end;) {
    const asker = { stores, session, signal, recipe, receivedAt: Date.now() };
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
  onProgress: (item: DownloadItem) => void,
  signal: AbortSignal,
): Promise<DownloadItem> {
  for (;;) {
    const [item] = (await browser.downloads.search({ id })) as DownloadItem[];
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

function holdUpOf({ danger, filename }: DownloadItem): string | undefined {
  if (!['safe', 'accepted'].includes(danger)) return 'Chrome warns of it, and waits for the user.';
  return filename === '' ? 'Chrome may be asking the user where to save it.' : undefined;
}

/** Follows a download to its end. One that fails or is refused leaves no file. */
async function follow(
  scope: TabScope,
  item: DownloadItem,
  name: string | undefined,
  tracked: Tracked,
  { isConfirmed = false } = {},
): Promise<void> {
  const { update } = tracked;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, tracked.signal, scope.session.stopSignal]);
  const maxBytes = scope.session.maxDownloadBytes ?? DEFAULT_MAX_DOWNLOAD_BYTES;
  const shown = (url: string): string => (url.startsWith('data:') ? 'data:' : printUrl(url));
  const isRehearsal = scope.tab.use?.call.recipe?.isRehearsal;
  let isApproved = false;
  const asking = isConfirmed
    ? Promise.resolve()
    : approve(scope, item, name ?? shown(item.finalUrl), signal);
  const approval = asking.then(() => {
    isApproved = true;
    const finalUrl = item.finalUrl === item.url ? undefined : shown(item.finalUrl);
    update({ state: 'in_progress', url: shown(item.url), finalUrl, suggestedFilename: name });
  });
  const sites = [item.referrer ?? '', withoutBlob(item.finalUrl)].flatMap(
    (url) => siteOf(url) ?? [],
  );
  const assertNotBlocked = (): void => {
    for (const origin of sites) {
      const refusal = refusalOf(scope, { origin, level: 'read' });
      if (refusal) throw refusal;
    }
  };
  const onProgress = (now: DownloadItem): void => {
    if (!isApproved) return;
    assertNotBlocked();
    update({ state: 'in_progress', bytes: now.bytesReceived, problem: holdUpOf(now) });
  };
  try {
    const watching = watch(item.id, maxBytes, onProgress, signal);
    const [{ filename, fileSize, mime }] = await Promise.all([watching, approval]);
    assertNotBlocked();
    scope.stores.tasks.addFile(scope.session, {
      site: sites.find((site) => scope.stores.settings.isSensitive(site)) ?? sites.at(-1),
      name: name ?? filename.split(/[\\/]/).at(-1),
      bytes: fileSize,
    });
    if (isRehearsal) await discard(item.id);
    else if (!scope.session.record.caller) {
      // The plugin then moves the file, and Chrome's list would show it as deleted.
      tracked.onReported = () => void browser.downloads.erase({ id: item.id });
    }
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

/** For a confirmed file that the extension has made of what is at `url`, and has handed to Chrome itself. */
export async function followOwnFile(
  scope: TabScope,
  id: number,
  url: string,
  name: string,
): Promise<void> {
  const [item] = (await browser.downloads.search({ id })) as DownloadItem[];
  if (!item) return;
  const tracked = scope.session.downloads.begin(scope.tab.name);
  void follow(scope, { ...item, url, finalUrl: url }, name, tracked, { isConfirmed: true });
}

/** The download that a call has asked for by itself. `before` is how many the session had begun. */
export async function endOf(page: ReadablePage, before: number): Promise<Download> {
  const { downloads } = page.session;
  await downloads.waitFor(page, before);
  const [download] = downloads.report(before, page.tab.name);
  if (!download) {
    throw new BrowserError('NAVIGATION_FAILED', 'Nothing was saved: Chrome started no download.');
  }
  if (download.state !== 'failed') return download;
  throw new BrowserError(
    download.code ?? 'ACTION_FAILED',
    `Nothing was saved. ${download.problem}`,
  );
}

/** With no call under way, what happens in a tab that the person has in front may be their own doing. */
async function isAgents(scope: TabScope): Promise<boolean> {
  const { tab } = scope;
  if (!tab.record.isShared) {
    return tab.use !== undefined || !(await browser.tabs.get(tab.id)).active;
  }
  return isAgentsDoing(scope);
}

export async function onDownloadBegun(scope: TabScope, url: string, name: string): Promise<void> {
  const { stores, session, tab } = scope;
  const at = Date.now();
  const unwanted = isOpeningPage(tab.use) ? tab.use?.navigation : undefined;
  if (unwanted) unwanted.wasFile = true;
  else if (!(await isAgents(scope))) return;
  const tracked = unwanted ? undefined : session.downloads.begin(tab.name);
  const item = await stores.downloadClaims.claim({ url, at }, JOIN_WINDOW_MS);
  if (item) await (tracked ? follow(scope, item, name, tracked) : discard(item.id));
  else tracked?.update({ state: 'failed', problem: 'Chrome did not start it.' });
}

/** A new tab whose URL is a file closes before any debugger is attached to it. */
export async function watchPopupForDownload(
  opener: TabScope,
  url: string,
  loaded: AbortSignal,
): Promise<void> {
  const at = Date.now();
  if (!(await isAgents(opener))) return;
  const item = await opener.stores.downloadClaims.claim({ url, at }, POPUP_ANSWER_MS, loaded);
  if (item) await follow(opener, item, undefined, opener.session.downloads.begin(opener.tab.name));
}

/** Waits for those begun since the count was `after`, and for their cards as long as for any other. */
export async function awaitDownloadsOf(
  call: Call & { timeoutMs?: number },
  after: number,
): Promise<void> {
  const {
    stores,
    session: { downloads },
  } = call;
  await downloads.waitFor(call, after);
  if (!downloads.hasUnconfirmed(after)) return;
  const stopTelling = downloads.changes.subscribe(() => stores.changes.notify());
  const isAnswered = await awaitPerson(
    call,
    { kind: 'confirm' },
    0,
    () => !downloads.hasUnconfirmed(after),
  ).finally(stopTelling);
  if (isAnswered) await downloads.waitFor(call, after);
}
