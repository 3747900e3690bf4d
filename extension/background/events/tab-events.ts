import browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { findTab } from '../access/call.ts';
import { refusalOf } from '../access/grants.ts';
import type { Stores } from '../stores/stores.ts';
import { showMarker } from '../tabs/marker.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { returnToOpener } from '../tabs/openers.ts';
import { hasLeftSharedSite } from '../tabs/sharing.ts';
import { releaseTab } from '../tabs/tabs.ts';
import { onNavigationEnded } from './popups.ts';

export async function onActivated(
  stores: Stores,
  { tabId, windowId }: browser.Tabs.OnActivatedActiveInfoType,
): Promise<void> {
  const previous = stores.activeTabs.get(windowId)?.tabId;
  stores.activeTabs.set(windowId, { tabId, previous });
  for (const id of [previous, tabId]) {
    const tab = findTab(stores, id)?.tab;
    if (tab) Object.assign(tab, { isInFront: id === tabId, wasShown: true });
  }
  await updateNetworkRules(stores);
}

export async function noteActiveTabs({ activeTabs }: Stores): Promise<void> {
  for (const { id, windowId } of await browser.tabs.query({ active: true })) {
    if (id !== undefined && windowId !== undefined) activeTabs.set(windowId, { tabId: id });
  }
}

export async function onRemoved(stores: Stores, tabId: number): Promise<void> {
  const scope = findTab(stores, tabId);
  if (scope) returnToOpener(scope);
  const releasing = scope && releaseTab(scope);
  stores.traffic.remove(tabId);
  await releasing;
  await stores.sessions.forgetLeftTab(tabId);
}

/** Dragging a tab out of its group is how the person takes it back. */
export async function onUpdated(stores: Stores, tabId: number, change: object): Promise<void> {
  const scope = findTab(stores, tabId);
  if (!scope || !('groupId' in change)) return;
  const { groupId } = await browser.tabs.get(tabId);
  if (groupId !== scope.tab.record.groupId) await releaseTab(scope);
}

export async function onCommitted(
  stores: Stores,
  { tabId, frameId, url, documentId, transitionType }: browser.WebNavigation.OnCommittedDetailsType,
): Promise<void> {
  const scope = findTab(stores, tabId);
  const origin = siteOf(url);
  if (frameId !== 0 || !origin) return;
  const isByForm = transitionType === 'form_submit';
  void onNavigationEnded(stores, tabId, url, false, isByForm ? undefined : documentId);
  if (!scope) return;
  const { session, tab } = scope;
  if (hasLeftSharedSite(scope, origin)) return releaseTab(scope);
  // A new tab can be redirected before its guard is in place.
  const isUnseen =
    tab.record.documentId === undefined && !tab.record.isShared && !session.isHiddenFromAgent;
  if (isUnseen && refusalOf(scope, { origin, level: 'read' })) return browser.tabs.remove(tabId);

  void showMarker(tabId);
  tab.activity.hasCrashed = false;
  const { record } = session;
  // A sign-on that the person does goes by way of other sites, and comes back.
  if (session.control !== 'takenOver') {
    record.grants = record.grants.filter(
      (grant) => grant.tab !== tab.name || grant.origin === origin,
    );
  }
  tab.record.hasInput = undefined;
  tab.record.hasLeftWarning = undefined;
  tab.record.script = undefined;
  tab.frameOwners.clear();
  tab.mayHaveBlobFrames = false;
  stores.cards.removeConfirmations(record.name, tab.name);
  await session.save();
}

export async function onErrorOccurred(
  stores: Stores,
  details: browser.WebNavigation.OnErrorOccurredDetailsType & { error?: string },
): Promise<void> {
  const { tabId, frameId, url, error } = details;
  if (frameId !== 0 || !error || error === 'net::ERR_ABORTED') return;
  const tab = findTab(stores, tabId)?.tab;
  if (tab) tab.record.hasLeftWarning = undefined;
  // No debugger sees a popup's first request.
  if (tab) tab.activity.loadError ??= { cause: error };
  await onNavigationEnded(stores, tabId, url, error === 'net::ERR_BLOCKED_BY_CLIENT');
}

/** Chrome gives a tab a new id when it discards the page. */
export async function onReplaced(
  stores: Stores,
  addedId: number,
  removedId: number,
): Promise<void> {
  const scope = findTab(stores, removedId);
  if (!scope) return;
  scope.tab.record.id = addedId;
  await scope.session.save();
}
