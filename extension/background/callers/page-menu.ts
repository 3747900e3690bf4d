// "Ask about this" and "Share this tab" in the page's menu, and the shortcut for sharing.
import browser from 'webextension-polyfill';
import { MAX_SELECTION_CHARS } from '../../../bridge/protocol/chat.ts';
import { levelByRules, siteOf } from '../../../bridge/protocol/sites.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { printUrl } from '../../view/header.ts';
import type { Stores } from '../stores/stores.ts';
import { shareTab } from '../tabs/sharing.ts';
import { openPanel } from './notifications.ts';

const SHARE_TAB = 'share-tab';
const ASK = 'ask';
const WEB_PAGES = ['http://*/*', 'https://*/*'];

export async function addPageMenu(): Promise<void> {
  await browser.contextMenus.removeAll();
  browser.contextMenus.create({
    id: ASK,
    title: browser.i18n.getMessage('askMenu'),
    contexts: ['page', 'selection'],
    documentUrlPatterns: WEB_PAGES,
  });
  browser.contextMenus.create({
    id: SHARE_TAB,
    title: browser.i18n.getMessage('shareMenu'),
    contexts: ['page', 'selection', 'action'],
    documentUrlPatterns: WEB_PAGES,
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

/** The person sees the words that they send. The address of a site that they keep from the agent stays behind. */
function sourceOf({ settings }: Stores, frameUrl: string, pageUrl: string): string {
  const isKept = (origin = ''): boolean =>
    !origin ||
    settings.isProtected(origin) ||
    settings.isSensitive(origin) ||
    levelByRules(settings.rules, origin) === 'blocked';
  return isKept(siteOf(frameUrl)) || isKept(siteOf(pageUrl)) ? '' : printUrl(frameUrl);
}

/** Asking only fills the composer. The person sends it, or does not. */
export function onMenuClick(
  stores: Stores,
  { menuItemId, selectionText = '', frameUrl, pageUrl = '' }: browser.Menus.OnClickData,
  tab: browser.Tabs.Tab | undefined,
  ready: Promise<void>,
): void {
  if (menuItemId !== ASK) return onShareCommand(stores, menuItemId, tab?.id, ready);
  openPanel();
  const text = shorten(selectionText, MAX_SELECTION_CHARS);
  void ready.then(() => {
    const url = sourceOf(stores, frameUrl ?? pageUrl, pageUrl);
    stores.panel.update({ quote: { id: crypto.randomUUID(), windowId: tab?.windowId, text, url } });
  });
}
