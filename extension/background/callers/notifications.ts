import browser from 'webextension-polyfill';
import { PANEL_PAGE } from '../../messages/panel.ts';
import { cards } from '../access/cards.ts';

const NOTIFICATION = 'waiting-cards';

let announced = '';

/** Chrome opens the panel only on the person's own gesture, so a shut panel has to call them. */
export async function drawAttention(isPanelOpen: boolean): Promise<void> {
  const newest = cards.all.at(-1);
  const wanted = newest && !isPanelOpen ? newest.id : '';
  const isNews = wanted !== announced;
  announced = wanted;
  await browser.action.setBadgeText({ text: newest ? String(cards.all.length) : '' });
  if (!isNews) return;

  await browser.notifications.clear(NOTIFICATION);
  if (!newest || announced !== newest.id) return;
  await browser.notifications.create(NOTIFICATION, {
    type: 'basic',
    iconUrl: browser.runtime.getURL('icons/128.png'),
    title: browser.i18n.getMessage('notificationTitle'),
    message: browser.i18n.getMessage(
      'notificationBody',
      'origin' in newest ? newest.origin : newest.sessionLabel,
    ),
  });
}

/** Nothing may be awaited before `sidePanel.open`, or the click no longer counts as a gesture. */
export function openPanel(): void {
  chrome.windows.getLastFocused(({ id: windowId = chrome.windows.WINDOW_ID_CURRENT }) => {
    chrome.sidePanel
      .open({ windowId })
      .catch(() =>
        browser.windows.create({ url: PANEL_PAGE, type: 'popup', width: 420, height: 720 }),
      );
  });
}
