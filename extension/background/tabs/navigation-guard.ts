// Chrome sends a paused request when the debugger detaches. So none waits for the person: one that
// needs a yes is failed at once, and made again after it.
import type { Protocol } from 'devtools-protocol';
import browser from 'webextension-polyfill';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { askerIn, type TabScope } from '../access/call.ts';
import { drivableSite, mayVisit, requireVisit } from '../access/grants.ts';
import { consequenceOfUrl } from '../access/risk.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { isOpeningPage, isSavingFile } from '../sessions/tab-use.ts';
import { isPersonsDoing } from './sharing.ts';
import { releaseTab } from './tabs.ts';

type Request = Protocol.Network.Request;

const RESEND_WAIT_MS = 1000;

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

/** Only a form of plain fields in UTF-8 can be made again exactly. */
function fieldsOf(
  { headers, hasPostData, postData = '' }: Request,
  origin: string,
): [string, string][] {
  const isPlain = /x-www-form-urlencoded/.test(new Headers(headers).get('content-type') ?? '');
  const fields = [...new URLSearchParams(postData)];
  if (isPlain && (postData !== '' || !hasPostData) && !fields.join().includes('\ufffd')) {
    return fields;
  }
  throw new BrowserError(
    'NAVIGATION_FAILED',
    `The page's form to ${origin} was not sent, since the user had to be asked first.`,
    {
      hint: 'They have allowed that site now. Repeat the step.',
    },
  );
}

async function resend(
  tab: AgentTab,
  request: Request,
  documentId: string | undefined,
): Promise<void> {
  const { activity } = tab;
  const url = request.url + (request.urlFragment ?? '');
  const fields = request.method === 'GET' ? null : fieldsOf(request, drivableSite(url));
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

async function resendIfAllowed(scope: TabScope, request: Request): Promise<void> {
  const { tab } = scope;
  const { activity } = tab;
  tab.dropNavigation({ isReplaced: true });
  const asker = askerIn(scope, tab.closed);
  const signal = AbortSignal.any([asker.signal, tab.navigationDropped]);
  const isAgents = (isOpeningPage(tab.use) || isSavingFile(tab.use)) && request.method === 'GET';
  try {
    const page = isAgents
      ? undefined
      : await browser.webNavigation.getFrame({ tabId: tab.id, frameId: 0 });
    await requireVisit({ ...asker, signal }, request.url, 'read', tab.name);
    signal.throwIfAborted();
    await resend(tab, request, page?.documentId);
  } catch (error) {
    if (!hasCode(error, 'TARGET_STALE')) {
      activity.refuse(BrowserError.from(error), siteOf(request.url));
    }
  }
}

/** False when the person has to be asked. Throws when it may not go at all. */
async function isFree(scope: TabScope, { url, method }: Request): Promise<boolean> {
  const { stores, tab } = scope;
  if (tab.use?.navigation?.kind === 'revisit' && method !== 'GET') {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      'That page is the answer to a form, and loading it again would send the form again.',
      { hint: 'Open the page by its URL instead.' },
    );
  }
  if (stores.settings.launch?.isCrawler && consequenceOfUrl(url)) {
    throw new BrowserError('POLICY_DENIED', 'It leads to an address that might act.');
  }
  const origin = siteOf(url);
  if (origin && mayVisit(scope, origin, tab.name)) return true;
  if (!(await isPersonsDoing(scope))) return false;
  await releaseTab(scope);
  return true;
}

/** Lets a main-frame request go only to a granted site. A refusal leaves the page as it was. */
export async function guardNavigation(
  scope: TabScope,
  { requestId, request, frameId }: Protocol.Fetch.RequestPausedEvent,
): Promise<void> {
  const { tab } = scope;
  const driver = debuggerOf(tab);
  const fail = (): Promise<void> =>
    driver.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  let passes;
  try {
    passes = frameId !== (await driver.mainFrameId()) || (await isFree(scope, request));
  } catch (error) {
    tab.activity.refuse(BrowserError.from(error), siteOf(request.url));
    return fail();
  }
  if (passes) return driver.send('Fetch.continueRequest', { requestId });
  const failing = fail();
  void tab.activity.holding(
    failing.then(
      () => resendIfAllowed(scope, request),
      () => undefined,
    ),
  );
  await failing;
}
