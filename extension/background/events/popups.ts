// A network rule stops a popup's first request, unless it is to the page's own site. It is made again once its site is granted.
import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { askerIn, findTab, type TabScope, trafficOf } from '../access/call.ts';
import { requireVisit } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { onDownloadBegun, watchPopupForDownload } from '../files/downloads.ts';
import { handOnPass } from '../guard/passes.ts';
import { showViewersAsText } from '../page/pdfs.ts';
import { poll } from '../page/polling.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { Stores } from '../stores/stores.ts';
import { mainDocumentOf } from '../tabs/documents.ts';
import { mayOpenPopup, spare, updateNetworkRules } from '../tabs/network-rules.ts';
import { openerOf } from '../tabs/openers.ts';
import { isPersonsDoing } from '../tabs/sharing.ts';
import { adoptTab, assertRoomForTab, discardTab } from '../tabs/tabs.ts';

const FIRST_PAGE_WAIT_MS = 30_000;
/** How long the step that opened a popup waits to hear that it was stopped. */
const STOP_NEWS_WAIT_MS = 1000;
/** How long it then waits to hear whether the popup is a page or a file. */
const RELOAD_WAIT_MS = 3000;

/** `isBlocked` means that some extension's rule ended it. */
export async function onNavigationEnded(
  stores: Stores,
  tabId: number,
  url: string,
  isBlocked = false,
  documentId?: string,
): Promise<void> {
  const { openers, outcomes, changes } = stores.popups;
  if (openers.has(tabId)) {
    if (!outcomes.has(tabId)) outcomes.set(tabId, isBlocked ? { stoppedAt: url } : { documentId });
    return changes.notify();
  }
  // The rule cannot tell a tab that the person has just opened from the same site.
  if ((await spare(stores, tabId)) && isBlocked) await browser.tabs.reload(tabId);
}

/** Chrome brings a script's popup to the front. Unless the person was in the opener, undo that. */
async function keepInBackground({ stores, tab: opener }: TabScope, tabId: number): Promise<void> {
  const { active, windowId = -1 } = await browser.tabs.get(tabId);
  const { tabId: latest, previous } = stores.activeTabs.get(windowId) ?? {};
  const personsTab = latest === tabId ? previous : latest;
  if (active && personsTab !== undefined && personsTab !== opener.id) {
    await browser.tabs.update(personsTab, { active: true });
  }
}

/** Throws if the gate refuses where it leads. */
async function reloadFirstPage(popup: AgentTab, signal: AbortSignal): Promise<void> {
  const { activity } = popup;
  popup.isReloadingFirstPage = true;
  activity.expectNavigation();
  await debuggerOf(popup).send('Page.reload');
  const isOver = (): boolean => !popup.isReloadingFirstPage || activity.refusal !== undefined;
  // The tab closes if it was a file.
  const ending = AbortSignal.any([signal, popup.closed]);
  try {
    while (!(await activity.changes.until(isOver, RELOAD_WAIT_MS, ending)) && activity.held > 0);
  } catch {
    return;
  }
  const refusal = activity.takeRefusal();
  if (refusal) throw refusal.error;
}

async function loadIfAllowed(opener: TabScope, popup: AgentTab, url: string): Promise<void> {
  const { stores, session } = opener;
  const asker = askerIn(opener, session.stopSignal);
  const signal = AbortSignal.any([asker.signal, popup.closed, popup.navigationDropped]);
  try {
    await requireVisit({ ...asker, signal }, url, 'read', popup.name);
    await debuggerOf(popup).attach();
    stores.popups.openers.delete(popup.id);
    stores.popups.spared.add(popup.id);
    await updateNetworkRules(stores);
    handOnPass(opener, popup, url);
    await reloadFirstPage(popup, asker.signal);
  } catch (error) {
    opener.tab.activity.refuse(BrowserError.from(error), siteOf(url));
    await discardTab({ ...opener, tab: popup });
  }
}

async function adopt(opener: TabScope, tabId: number, url: string): Promise<AgentTab> {
  await keepInBackground(opener, tabId);
  assertRoomForTab(opener.session);
  const popup = await adoptTab(opener.session, tabId);
  popup.record.openerName = opener.tab.name;
  opener.tab.openedTabs.push(popup.name);
  // Attaching while a script's popup is on its way to its first page can crash the process that it
  // shares with its opener. One with no tie to its opener has a process of its own.
  const { link, detachedPopup } = opener.tab.lastInput ?? {};
  if (url === link || url === detachedPopup) await debuggerOf(popup).tryAttach();
  return popup;
}

/** Chrome tells of no navigation to a blob. */
async function awaitBlob({ stores }: TabScope, popup: AgentTab): Promise<void> {
  await poll({ signal: popup.closed }, RELOAD_WAIT_MS, async () =>
    (await mainDocumentOf(popup))?.url.startsWith('blob:') ? true : undefined,
  );
  await onNavigationEnded(stores, popup.id, '');
}

function mayHavePostedToTab(opener: TabScope, since: number): boolean {
  return trafficOf(opener).passes.some(
    ({ isForNewTab, method, until }) => isForNewTab && method !== 'GET' && until > since,
  );
}

async function follow(
  opener: TabScope,
  tabId: number,
  url: string,
  loaded: AbortController,
): Promise<void> {
  const { activity } = opener.tab;
  const { outcomes, changes } = opener.stores.popups;
  const hasEnded = (): boolean => outcomes.has(tabId);
  const openedAt = Date.now();
  const adoption = adopt(opener, tabId, url);
  let asking: Promise<void> | undefined;
  const ending = adoption.then(async (popup) => {
    if (url.startsWith('blob:')) await awaitBlob(opener, popup);
    await changes.until(hasEnded, FIRST_PAGE_WAIT_MS, popup.closed);
    const { stoppedAt, documentId } = outcomes.get(tabId) ?? {};
    loaded.abort();
    if (stoppedAt) asking = activity.holding(loadIfAllowed(opener, popup, stoppedAt));
    else if (hasEnded()) {
      if (siteOf(url) && !mayHavePostedToTab(opener, openedAt)) popup.documentByGet = documentId;
      await debuggerOf(popup).tryAttach();
      // Now, since a blob goes with the page that made it. A failure is met again by the first view.
      await showViewersAsText({ ...opener, tab: popup, signal: popup.closed }).catch(
        () => undefined,
      );
    }
    // It is still blank, so network rules keep it to the granted sites.
    else debuggerOf(popup).isOff = true;
  });
  await activity.adopting(Promise.race([ending, adoption.then(() => sleep(STOP_NEWS_WAIT_MS))]));
  await ending;
  await asking;
}

/** A popup that turns out to be a file closes, and its download is its opener's. */
export async function onDownloadInTab(scope: TabScope, url: string, name: string): Promise<void> {
  const opener = scope.tab.isReloadingFirstPage ? openerOf(scope) : undefined;
  const downloading = onDownloadBegun({ ...scope, tab: opener ?? scope.tab }, url, name);
  await Promise.all([downloading, opener && discardTab(scope)]);
}

export async function onPopup(
  stores: Stores,
  { sourceTabId, tabId, url }: browser.WebNavigation.OnCreatedNavigationTargetDetailsType,
): Promise<void> {
  const { openers, outcomes } = stores.popups;
  const opener = findTab(stores, sourceTabId);
  if (!opener || opener.session.control === 'takenOver') return;
  if (opener.session.isHiddenFromAgent && !mayOpenPopup(opener)) return;
  openers.set(tabId, opener.tab);
  opener.session.outside.noteProgress('begun', opener.tab.name, url);
  try {
    if (await isPersonsDoing(opener)) {
      openers.delete(tabId);
      const outcome = outcomes.get(tabId);
      if (outcome) await onNavigationEnded(stores, tabId, url, outcome.stoppedAt !== undefined);
      return;
    }
    if (opener.session.isHiddenFromAgent) return await browser.tabs.remove(tabId);
    const loaded = new AbortController();
    void watchPopupForDownload(opener, url, loaded.signal);
    await follow(opener, tabId, url, loaded);
  } finally {
    openers.delete(tabId);
    outcomes.delete(tabId);
    await updateNetworkRules(stores);
  }
}
