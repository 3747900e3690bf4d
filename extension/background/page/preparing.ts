import type browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { findTab } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import type { Stores } from '../stores/stores.ts';
import { portTo } from './content-port.ts';

/** Puts the content script into a granted page of an agent's own tab while that page waits for its files. It reads nothing yet. */
export async function prepareNewPage(
  stores: Stores,
  { tabId, frameId, documentId, url }: browser.WebNavigation.OnCommittedDetailsType,
): Promise<void> {
  const [scope, origin] = [findTab(stores, tabId), siteOf(url)];
  if (!scope || !origin || frameId !== 0) return;
  const { session, tab } = scope;
  if (tab.record.isShared || session.isHiddenFromAgent || session.record.stopped) return;
  if (isGranted(scope, { origin, level: 'read', tab: tab.name })) await portTo(scope, documentId);
}
