import browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { cards } from '../access/cards.ts';
import { refusalOf } from '../access/grants.ts';
import { sessions } from '../sessions/sessions.ts';
import { activations } from '../tabs/active-tabs.ts';
import { showMarker } from '../tabs/marker.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { hasLeftSharedSite } from '../tabs/sharing.ts';
import { releaseTab } from '../tabs/tabs.ts';
import { onNavigationEnded } from './popups.ts';

export async function onActivated({
  tabId,
  windowId,
}: browser.Tabs.OnActivatedActiveInfoType): Promise<void> {
  const previous = activations.get(windowId)?.tabId;
  activations.set(windowId, { tabId, previous });
  for (const id of [previous, tabId]) {
    const tab = sessions.tabById(id);
    if (tab) Object.assign(tab, { isInFront: id === tabId, wasShown: true });
  }
  await updateNetworkRules();
}

export async function noteActiveTabs(): Promise<void> {
  for (const { id, windowId } of await browser.tabs.query({ active: true })) {
    if (id !== undefined && windowId !== undefined) activations.set(windowId, { tabId: id });
  }
}

export async function onRemoved(tabId: number): Promise<void> {
  const tab = sessions.tabById(tabId);
  if (tab) await releaseTab(tab);
}

/** Dragging a tab out of its group is how the person takes it back. */
export async function onUpdated(tabId: number, change: { groupId?: number }): Promise<void> {
  const tab = sessions.tabById(tabId);
  if (!tab || change.groupId === undefined) return;
  const { groupId } = await browser.tabs.get(tabId);
  if (groupId !== tab.record.groupId) await releaseTab(tab);
}

export async function onCommitted({
  tabId,
  frameId,
  url,
}: browser.WebNavigation.OnCommittedDetailsType): Promise<void> {
  const tab = sessions.tabById(tabId);
  const origin = siteOf(url);
  if (origin && frameId === 0) void onNavigationEnded(tabId, url);
  if (!tab || frameId !== 0 || !origin) return;
  if (hasLeftSharedSite(tab, origin)) return releaseTab(tab);
  // A new tab can be redirected before its guard is in place.
  const isUnseen =
    tab.record.documentId === undefined && !tab.record.isShared && !tab.session.isHiddenFromAgent;
  if (isUnseen && refusalOf(tab.session, { origin, level: 'read' })) {
    return browser.tabs.remove(tabId);
  }
  void showMarker(tabId);
  tab.activity.hasCrashed = false;
  const { record } = tab.session;
  // A sign-on that the person does goes by way of other sites, and comes back.
  if (tab.session.control !== 'takenOver') {
    record.grants = record.grants.filter(
      (grant) => grant.tab !== tab.name || grant.origin === origin,
    );
  }
  tab.record.hasInput = undefined;
  tab.record.script = undefined;
  tab.frameOwners.clear();
  cards.removeConfirmations(record.name, tab.name);
  await tab.session.save();
}

export async function onErrorOccurred({
  tabId,
  frameId,
  url,
  error,
}: chrome.webNavigation.WebNavigationFramedErrorCallbackDetails): Promise<void> {
  if (frameId === 0 && error === 'net::ERR_BLOCKED_BY_CLIENT') {
    await onNavigationEnded(tabId, url, true);
  }
}

/** Chrome gives a tab a new id when it discards the page. */
export async function onReplaced(addedId: number, removedId: number): Promise<void> {
  const tab = sessions.tabById(removedId);
  if (!tab) return;
  tab.record.id = addedId;
  await tab.session.save();
}
