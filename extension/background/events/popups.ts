// A network rule stops a popup's first request, unless its site is granted. It is made again after a yes.
import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import { requireVisit } from '../access/grants.ts';
import { watchPopupForDownload } from '../files/downloads.ts';
import type { AgentTab } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { activations } from '../tabs/active-tabs.ts';
import { mayOpenPopup, newPopups, spare, updateNetworkRules } from '../tabs/network-rules.ts';
import { isPersonsDoing } from '../tabs/sharing.ts';
import { adoptTab, assertRoomForTab, releaseTab } from '../tabs/tabs.ts';

const FIRST_PAGE_WAIT_MS = 30_000;
/** How long the step that opened a popup waits to hear that it was stopped. */
const GLANCE_MS = 1000;

/** How the first navigation of each new popup has ended: on a page or an error, or stopped on its way to a URL. */
const outcomes = new Map<number, { stoppedAt?: string }>();
const changes = new Changes();

/** `isBlocked` means that some extension's rule ended it. */
export async function onNavigationEnded(
  tabId: number,
  url: string,
  isBlocked = false,
): Promise<void> {
  if (newPopups.has(tabId)) {
    if (!outcomes.has(tabId)) outcomes.set(tabId, isBlocked ? { stoppedAt: url } : {});
    return changes.notify();
  }
  // The rule cannot tell a tab that the person has just opened from the same site.
  if ((await spare(tabId)) && isBlocked) await browser.tabs.reload(tabId);
}

/** Chrome brings a script's popup to the front. Unless the person was in the opener, undo that. */
async function keepInBackground(opener: AgentTab, tabId: number): Promise<void> {
  const { active, windowId = -1 } = await browser.tabs.get(tabId);
  const { tabId: latest, previous } = activations.get(windowId) ?? {};
  const personsTab = latest === tabId ? previous : latest;
  if (active && personsTab !== undefined && personsTab !== opener.id) {
    await browser.tabs.update(personsTab, { active: true });
  }
}

async function loadIfAllowed(opener: AgentTab, popup: AgentTab, url: string): Promise<void> {
  const { session } = opener;
  const asker = opener.activeCall ?? {
    session,
    signal: session.stopSignal,
    receivedAt: Date.now(),
  };
  const signal = AbortSignal.any([asker.signal, popup.closed, popup.navigationDropped]);
  try {
    await requireVisit({ ...asker, signal }, url, 'read', popup.name);
    await popup.debugger.attach();
    newPopups.delete(popup.id);
    await updateNetworkRules();
    await popup.debugger.send('Page.reload');
  } catch (error) {
    opener.activity.refuse(BrowserError.from(error), siteOf(url));
    await releaseTab(popup);
    await browser.tabs.remove(popup.id);
  }
}

async function adopt(opener: AgentTab, tabId: number, url: string): Promise<AgentTab> {
  await keepInBackground(opener, tabId);
  assertRoomForTab(opener.session);
  const popup = await adoptTab(opener.session, tabId);
  opener.openedTabs.push(popup.name);
  // Attaching while a script's popup is on its way to its first page can crash the process that it
  // shares with its opener. A link's tab has one of its own, and may be a PDF, which needs the debugger.
  if (url === opener.input?.link) await popup.debugger.attach().catch(() => undefined);
  return popup;
}

async function follow(
  opener: AgentTab,
  tabId: number,
  url: string,
  loaded: AbortController,
): Promise<void> {
  const { activity } = opener;
  const hasEnded = (): boolean => outcomes.has(tabId);
  const adoption = adopt(opener, tabId, url);
  let asking: Promise<void> | undefined;
  const ending = adoption.then(async (popup) => {
    await changes.until(hasEnded, FIRST_PAGE_WAIT_MS, popup.closed);
    const { stoppedAt } = outcomes.get(tabId) ?? {};
    loaded.abort();
    if (stoppedAt) asking = activity.holding(loadIfAllowed(opener, popup, stoppedAt));
    else if (hasEnded()) await popup.debugger.attach().catch(() => undefined);
    // It is still blank, so network rules keep it to the granted sites.
    else popup.debugger.isOff = true;
  });
  await activity.adopting(Promise.race([ending, adoption.then(() => sleep(GLANCE_MS))]));
  await ending;
  await asking;
}

export async function onPopup({
  sourceTabId,
  tabId,
  url,
}: browser.WebNavigation.OnCreatedNavigationTargetDetailsType): Promise<void> {
  const opener = sessions.tabById(sourceTabId);
  if (!opener || opener.session.control === 'takenOver') return;
  if (opener.session.isHiddenFromAgent && !mayOpenPopup(opener)) return;
  newPopups.set(tabId, opener);
  try {
    if (await isPersonsDoing(opener)) {
      newPopups.delete(tabId);
      const outcome = outcomes.get(tabId);
      if (outcome) await onNavigationEnded(tabId, url, outcome.stoppedAt !== undefined);
      return;
    }
    if (opener.session.isHiddenFromAgent) return await browser.tabs.remove(tabId);
    const loaded = new AbortController();
    void watchPopupForDownload(opener, url, loaded.signal);
    await follow(opener, tabId, url, loaded);
  } finally {
    newPopups.delete(tabId);
    outcomes.delete(tabId);
    await updateNetworkRules();
  }
}
