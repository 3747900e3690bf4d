import browser from 'webextension-polyfill';
import type { Card } from '../../messages/cards.ts';
import { PANEL_PAGE } from '../../messages/panel.ts';

const NOTIFICATION = 'waiting-cards';

/** Chrome opens the panel only on the person's own gesture, so a shut panel has to call them. */
export class CardNotifier {
  #announced = '';

  async update(cards: Card[], isPanelOpen: boolean): Promise<void> {
    const newest = cards.at(-1);
    const wanted = newest && !isPanelOpen ? newest.id : '';
    const isNews = wanted !== this.#announced;
    this.#announced = wanted;
    await browser.action.setBadgeText({ text: newest ? String(cards.length) : '' });
    if (!isNews) return;
    await browser.notifications.clear(NOTIFICATION);
    if (!newest || this.#announced !== newest.id) return;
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
}

/** Nothing may be awaited before `sidePanel.open`, or the click no longer counts as a gesture. */
export function openPanel(): void {
  // eslint-disable-next-line no-restricted-syntax -- The polyfill takes no callback.
  chrome.windows.getLastFocused(({ id: windowId = browser.windows.WINDOW_ID_CURRENT }) => {
    chrome.sidePanel
      .open({ windowId })
      .catch(() =>
        browser.windows.create({ url: PANEL_PAGE, type: 'popup', width: 420, height: 720 }),
      );
  });
}
