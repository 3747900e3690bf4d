import browser from 'webextension-polyfill';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import { withoutBlob } from '../../../bridge/protocol/sites.ts';
import type { Call } from '../access/call.ts';
import { drivableSite, requireSite } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { releaseIfCrashed } from '../tabs/crashed-tabs.ts';
import { mainDocumentOf } from '../tabs/documents.ts';
import { takeOffer } from '../tabs/sharing.ts';
import { attachIfPossible } from './attach.ts';
import { leaveTab, markInUse, uncheckedPage } from './hand-out.ts';
import type { Pages, ReadablePage } from './page.ts';
import { poll } from './polling.ts';

// With `navigate`, this is the gate: the only way for a handler to get a page.

const POPUP_WAIT_MS = 5000;

/** The address of the document that the tab shows. A popup's first one may still be on its way. */
export async function currentUrl(page: ReadablePage): Promise<string> {
  const tabId = page.tab.id;
  const url = await poll(page, POPUP_WAIT_MS, async () => {
    if (page.tab.isReloadingFirstPage && page.tab.activity.navigation) return undefined;
    const frame = await mainDocumentOf(page.tab);
    if (frame?.url && frame.url !== 'about:blank') return withoutBlob(frame.url);
    return (await browser.tabs.get(tabId)).status === 'loading' ? undefined : 'about:blank';
  });
  if (url && url !== 'about:blank') return url;
  throw new BrowserError('NOT_FOUND', `${page.tab.name} shows no page.`, {
    hint: 'Open a URL in it.',
  });
}

/** The same page, once the site that it is on now is granted at the level. It asks the person if no rule decides. */
export async function readmit<L extends Level>(page: ReadablePage, level: L): Promise<Pages[L]> {
  const { tab, session } = page;
  page.signal.throwIfAborted();
  const url = await currentUrl(page);
  await requireSite(page, url, level, tab.name);
  const origin = drivableSite(url);
  session.noteRead(origin);
  markInUse(page, { origin, level, tab: tab.name }, url);
  if (tab.record.isShared) tab.record.sharedSite = origin;
  return page as Pages[L];
}

/** The tab of that name, or the current one. Throws if its page has crashed. */
export async function liveTab(call: Call, name: string | undefined): Promise<AgentTab> {
  if (call.session.tabs.length === 0) await takeOffer(call);
  const tab = call.session.tab(name);
  const loss = await releaseIfCrashed({ ...call, tab });
  if (loss) throw loss;
  return tab;
}

/** The page of the tab that the arguments name, once its site is granted at the level. */
export async function admit<L extends Level>(
  call: Call,
  level: L,
  args: PageArgs,
): Promise<Pages[L]> {
  const page = await readmit(uncheckedPage(call, await liveTab(call, args.tab), args), level);
  await attachIfPossible(page);
  return page;
}

/** At the end of a call. Looking up a tab's history attaches to it, even if the gate then refuses. */
export function releasePages(call: Call): void {
  leaveTab(call);
  for (const tab of call.session.tabs) if (!tab.use) debuggerOf(tab).stopDrivingSoon();
}
