// "Share this tab", from the page's context menu and by its shortcut.
import browser from 'webextension-polyfill';
import type { Stores } from '../stores/stores.ts';
import { shareTab } from '../tabs/sharing.ts';
import { openPanel } from './notifications.ts';

const SHARE_TAB = 'share-tab';

export async function addShareMenu(): Promise<void> {
  await browser.contextMenus.removeAll();
  browser.contextMenus.create({
    id: SHARE_TAB,
    title: browser.i18n.getMessage('shareMenu'),
    contexts: ['page', 'selection', 'action'],
    documentUrlPatterns: ['http://*/*', 'https://*/*'],
  });
}

/** The panel opens too, so that the person sees what became of it. */
export function onShareCommand(
  stores: Stores,
  command: unknown,
  tabId: number | undefined,
  ready: Promise<void>,
): void {
  if (command !== SHARE_TAB || tabId === undefined) return;
  openPanel();
  void ready.then(() => shareTab(stores, tabId));
}
