import browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { cards } from '../access/cards.ts';
import { refusalOf } from '../access/gate.ts';
import type { AgentTab } from './agent-tab.ts';
import { sessions } from './sessions.ts';
import { adoptTab, assertRoomForTab, releaseTab } from './tabs.ts';
import { watchPopupForDownload } from '../files/downloads.ts';
import { showMarker } from './marker.ts';
import { updateFences } from '../access/fences.ts';
import { isPersonsDoing, hasLeftSharedSite } from './sharing.ts';

/** For each window, its active tab and the one that was active before. */
const activations = new Map<number, { tabId: number; previous?: number }>();

/** Popups that show no page yet, and so may turn out to be downloads. */
const blankPopups = new Map<number, AbortController>();

export async function onActivated({
  tabId,
  windowId,
}: browser.Tabs.OnActivatedActiveInfoType): Promise<void> {
  const previous = activations.get(windowId)?.tabId;
  activations.set(windowId, { tabId, previous });
  for (const id of [previous, tabId]) {
    const tab = sessions.tabById(id);
    if (tab) tab.isInFront = id === tabId;
  }
  await updateFences();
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
  if (origin) blankPopups.get(tabId)?.abort();
  if (!tab || frameId !== 0 || !origin) return;
  if (hasLeftSharedSite(tab, origin)) return releaseTab(tab);
  // A new tab can be redirected before its guard is in place.
  const isUnseen =
    tab.record.documentId === undefined && !tab.record.isShared && !tab.session.isBlind;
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
  tab.frameOwners.clear();
  cards.removeConfirmations(record.name, tab.name);
  await tab.session.save();
}

async function adoptPopup(opener: AgentTab, tabId: number, url: string): Promise<void> {
  const { session } = opener;
  const { active, windowId = -1 } = await browser.tabs.get(tabId);
  const { tabId: latest, previous } = activations.get(windowId) ?? {};
  const personsTab = latest === tabId ? previous : latest;
  // Chrome brings a script's popup to the front. Unless the person was in the opener, undo that.
  if (active && personsTab !== undefined && personsTab !== opener.id) {
    await browser.tabs.update(personsTab, { active: true });
  }

  const origin = siteOf(url);
  if (origin && refusalOf(session, { origin, level: 'read' })) return browser.tabs.remove(tabId);
  assertRoomForTab(session);
  const popup = await adoptTab(session, tabId);
  opener.openedTabs.push(popup.name);
  await popup.debugger.attach();
}

export async function onPopup(
  details: browser.WebNavigation.OnCreatedNavigationTargetDetailsType,
): Promise<void> {
  const opener = sessions.tabById(details.sourceTabId);
  if (!opener || opener.session.isBlind || (await isPersonsDoing(opener))) return;
  const { tabId, url } = details;
  const loaded = new AbortController();
  blankPopups.set(tabId, loaded);
  const download = watchPopupForDownload(opener, url, loaded.signal).finally(() =>
    blankPopups.delete(tabId),
  );
  await Promise.all([opener.activity.adopting(adoptPopup(opener, tabId, url)), download]);
}

/** Chrome gives a tab a new id when it discards the page. */
export async function onReplaced(addedId: number, removedId: number): Promise<void> {
  const tab = sessions.tabById(removedId);
  if (!tab) return;
  tab.record.id = addedId;
  await tab.session.save();
}
