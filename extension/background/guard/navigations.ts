// Chrome sends a paused request when the debugger detaches. So none waits for the person: one that
// needs a yes is failed at once, and made again after it.
import type { Protocol } from 'devtools-protocol';
import browser from 'webextension-polyfill';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { siteOf, withoutFragment } from '../../../bridge/protocol/sites.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import { askerIn, type TabScope } from '../access/call.ts';
import { drivableSite, isGranted, mayVisit, requireVisit } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { isOpeningPage, isSavingFile } from '../sessions/tab-use.ts';
import { isPersonsDoing } from '../tabs/sharing.ts';
import { releaseTab } from '../tabs/tabs.ts';
import { commandIdOf } from './answers.ts';
import {
  continueRequest,
  failRequest,
  guardRequest,
  type PausedRequest,
} from './paused-requests.ts';

type Request = Protocol.Network.Request;

const RESEND_WAIT_MS = 1000;
const ERROR_PAGE_WAIT_MS = 3000;

/** Runs in the page, so that the site sees the same initiator as before, and no more cookies. */
function navigateFromPage(
  url: string,
  hasReferrer: boolean,
  fields: [string, string][] | null,
): void {
  const common = { rel: hasReferrer ? '' : 'noreferrer', target: '_self' };
  if (!fields) return Object.assign(document.createElement('a'), { href: url, ...common }).click();
  const form = Object.assign(document.createElement('form'), {
    action: url,
    method: 'post',
    acceptCharset: 'utf-8',
    ...common,
  });
  form.append(
    ...fields.map(([name, value]) =>
      Object.assign(document.createElement('input'), { type: 'hidden', name, value }),
    ),
  );
  document.documentElement.append(form);
  HTMLFormElement.prototype.submit.call(form);
  Element.prototype.remove.call(form);
}

/** Null for a GET. Undefined for a form that cannot be made again exactly, as only one of plain fields in UTF-8 can. */
function fieldsOf({
  method,
  headers,
  hasPostData,
  postData = '',
}: Request): [string, string][] | null | undefined {
  if (method === 'GET') return null;
  const isPlain = /x-www-form-urlencoded/.test(new Headers(headers).get('content-type') ?? '');
  const fields = [...new URLSearchParams(postData)];
  return isPlain && (postData !== '' || !hasPostData) && !fields.join().includes('\ufffd')
    ? fields
    : undefined;
}

const isFirstPage = (tab: AgentTab): boolean => tab.isReloadingFirstPage && !tab.use?.navigation;

/**
 * A stopped popup has no document that could start its request again. So Chrome's error page is
 * left at the new address, and reloading that keeps the request's initiator and the popup's opener.
 */
function failForNow(scope: TabScope, paused: PausedRequest): Promise<void> {
  const { tab } = scope;
  if (!isFirstPage(tab)) return failRequest(scope, paused);
  tab.awaitsErrorPage = true;
  const { requestId } = paused;
  return debuggerOf(tab).send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
}

async function reloadErrorPage(tab: AgentTab): Promise<void> {
  const { activity } = tab;
  await activity.changes.until(() => !tab.awaitsErrorPage, ERROR_PAGE_WAIT_MS, tab.closed);
  await debuggerOf(tab).attach();
  activity.expectNavigation();
  await debuggerOf(tab).send('Page.reload');
}

/** The document that started it. Undefined if the agent did. */
async function startedBy(tab: AgentTab, { method }: Request): Promise<string | undefined> {
  if ((isOpeningPage(tab.use) || isSavingFile(tab.use)) && method === 'GET') return undefined;
  return (await browser.webNavigation.getFrame({ tabId: tab.id, frameId: 0 }))?.documentId;
}

async function resend(
  tab: AgentTab,
  request: Request,
  documentId: string | undefined,
): Promise<void> {
  if (isFirstPage(tab)) return reloadErrorPage(tab);
  const { activity } = tab;
  const url = request.url + (request.urlFragment ?? '');
  const fields = fieldsOf(request);
  if (fields === undefined) {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      `The page's form to ${drivableSite(url)} was not sent, since the user had to be asked first.`,
      {
        hint: 'They have allowed that site now. Repeat the step.',
      },
    );
  }
  await debuggerOf(tab).attach();
  activity.expectNavigation();
  const sending = documentId
    ? browser.scripting.executeScript({
        target: { tabId: tab.id, documentIds: [documentId] },
        injectImmediately: true,
        func: navigateFromPage,
        args: [url, new Headers(request.headers).has('referer'), fields],
      })
    : debuggerOf(tab).send('Page.navigate', { url });
  // Its events tell how it goes. The command itself hangs under "Leave site?".
  sending.catch(() => undefined);
  await activity.changes.until(() => activity.navigation?.stage !== 'requested', RESEND_WAIT_MS);
}

async function resendIfAllowed(scope: TabScope, request: Request, level: Level): Promise<void> {
  const { tab } = scope;
  const { activity } = tab;
  tab.dropNavigation({ isReplaced: true });
  const asker = askerIn(scope, tab.closed);
  const signal = AbortSignal.any([asker.signal, tab.navigationDropped]);
  try {
    const documentId = await startedBy(tab, request);
    await requireVisit({ ...asker, signal }, request.url, level, tab.name);
    signal.throwIfAborted();
    await resend(tab, request, documentId);
  } catch (error) {
    if (!hasCode(error, 'TARGET_STALE')) {
      activity.refuse(BrowserError.from(error), siteOf(request.url));
    }
  }
}

/** The crawler checks each address against robots.txt before it asks for it. */
function assertCrawled({ use }: AgentTab, { url, method }: Request): void {
  if (gradeOfAddress(url)) {
    throw new BrowserError('POLICY_DENIED', 'It leads to an address that might act.');
  }
  if (url === withoutFragment(use?.url ?? '')) return;
  const redirectsTo = method === 'GET' ? url : undefined;
  throw new BrowserError('NAVIGATION_FAILED', 'It leads to another address.', { redirectsTo });
}

/** The level that the person has to be asked for, if any. Throws when it may not go at all. */
async function missingLevel(scope: TabScope, request: Request): Promise<Level | undefined> {
  const { stores, tab } = scope;
  const { url, method } = request;
  if (tab.use?.navigation?.kind === 'revisit' && method !== 'GET') {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      'That page is the answer to a form, and loading it again would send the form again.',
      { hint: 'Open the page by its URL instead.' },
    );
  }
  if (stores.settings.launch?.isCrawler) assertCrawled(tab, request);
  const origin = siteOf(url);
  const isCommand = ![undefined, 'ordinary'].includes(gradeOfAddress(url));
  const isVisitable = origin !== undefined && mayVisit(scope, origin, tab.name);
  if (isVisitable && (!isCommand || isGranted(scope, { origin, level: 'act', tab: tab.name }))) {
    return undefined;
  }
  if (!(await isPersonsDoing(scope))) return isCommand ? 'act' : 'read';
  if (!isVisitable) await releaseTab(scope);
  return undefined;
}

/** The agent learns its answer from the page, so only the receipt lists it. */
function logCommand({ stores, session, tab: { use } }: TabScope, paused: PausedRequest): void {
  if (!use?.command) return;
  const id = commandIdOf(paused);
  stores.tasks.noteChange(session, {
    ...use.command,
    id,
    at: Date.now(),
    method: 'GET',
    state: 'sent',
  });
  use.command = undefined;
}

async function guardChange(scope: TabScope, paused: PausedRequest): Promise<void> {
  const { session, tab } = scope;
  const { request } = paused;
  const isOwn = isOpeningPage(tab.use) || isSavingFile(tab.use);
  // `navigate` has asked about its address, and a yes covers where that leads.
  if (!session.tabs.includes(tab) || (isOwn && gradeOfAddress(tab.use?.url ?? ''))) {
    logCommand(scope, paused);
    return continueRequest(scope, paused);
  }
  let documentId: Promise<string | undefined> | undefined;
  if (request.method !== 'GET' || gradeOfAddress(request.url)) documentId = startedBy(tab, request);
  await guardRequest(scope, paused, {
    loss: fieldsOf(request) === undefined ? 'its form cannot be sent again' : undefined,
    signal: tab.navigationDropped,
    fail: () => failForNow(scope, paused),
    resend: async () => resend(tab, request, await documentId),
  });
}

/** Lets a main-frame request go only to a granted site, and only if its change is allowed. A refusal leaves the page as it was. */
export async function guardNavigation(scope: TabScope, paused: PausedRequest): Promise<void> {
  const { activity } = scope.tab;
  const { request } = paused;
  let level;
  try {
    level = await missingLevel(scope, request);
  } catch (error) {
    activity.refuse(BrowserError.from(error), siteOf(request.url));
    return failRequest(scope, paused);
  }
  if (!level) return guardChange(scope, paused);
  const failing = failForNow(scope, paused);
  void activity.holding(
    failing.then(
      () => resendIfAllowed(scope, request, level),
      () => undefined,
    ),
  );
  await failing;
}
