// Saves a URL by going to it in a tab of its own, so that the request is signed in and guarded as any other.
import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { PageCall } from '../access/call.ts';
import { drivableSite } from '../access/grants.ts';
import { headerOf, type HeldResponse } from '../events/responses.ts';
import { attachDebugger } from '../page/admission.ts';
import { waitForNavigation } from '../page/settle.ts';
import type { AgentTab } from '../sessions/session.ts';
import { JOIN_WINDOW_MS } from '../stores/download-claims.ts';
import { releaseTab } from '../tabs/tabs.ts';
import { confirmDownload } from './downloads.ts';

/** Makes a file of an answer that Chrome would show, and refuses one that is an error page. */
export async function saveResponse(tab: AgentTab, response: HeldResponse): Promise<void> {
  const { requestId, responseStatusCode: status = 0, responseHeaders = [] } = response;
  if (status >= 400 || status === 204) {
    tab.activity.refuse(
      new BrowserError('NAVIGATION_FAILED', `The site answered HTTP ${status}. Nothing was saved.`),
      undefined,
    );
    await tab.debugger.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  } else if (status < 200 || status >= 300) {
    await tab.debugger.send('Fetch.continueRequest', { requestId });
  } else {
    const name = 'content-disposition';
    const parameters = headerOf(response, name).replace(/^[^;=]*(;|$)/, '');
    const others = responseHeaders.filter((header) => header.name.toLowerCase() !== name);
    await tab.debugger.send('Fetch.continueResponse', {
      requestId,
      responseCode: status,
      responseHeaders: [...others, { name, value: `attachment; ${parameters}` }],
    });
  }
}

async function save(call: PageCall, url: string): Promise<Download> {
  const {
    tab,
    session: { downloads },
  } = call;
  await confirmDownload(call, drivableSite(url), url, url);
  await attachDebugger(call);
  const before = downloads.begun;
  tab.isForDownload = true;
  tab.activity.expectNavigation();
  tab.debugger.send('Page.navigate', { url }).catch(() => undefined);
  const isAnswered = await waitForNavigation(call);
  const { loadError, refusal } = tab.activity;
  if (refusal) throw refusal.error;
  if (!isAnswered) {
    throw new BrowserError('DEADLINE', 'The site did not answer in time. Nothing was saved.');
  }
  if (!loadError) {
    await downloads.changes.until(() => downloads.begun > before, JOIN_WINDOW_MS, call.signal);
  }
  await downloads.waitFor(call, before);
  const [download] = downloads.report(tab.name);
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

export async function saveUrl(call: PageCall, url: string): Promise<Download> {
  try {
    return await save(call, url);
  } finally {
    await browser.tabs.remove(call.tab.id).catch(() => undefined);
    await releaseTab(call.tab);
  }
}
