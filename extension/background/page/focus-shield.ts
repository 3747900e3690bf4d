import browser from 'webextension-polyfill';
import type { PageCall } from '../access/call.ts';

const BLANK = 'about:blank';

/**
 * Input to the front tab of a window makes Chrome take the system's focus, and with it what the
 * person is typing elsewhere. So a blank tab stands in front for as long as the work takes.
 */
export async function withFocusShield<T>({ tab }: PageCall, work: () => Promise<T>): Promise<T> {
  const { active, windowId = -1 } = await browser.tabs.get(tab.id);
  const window = active ? await browser.windows.get(windowId) : undefined;
  // A popup window has no room for a second tab, and Chrome dismisses the dialog of a tab that is left.
  if (window?.type !== 'normal' || window.focused || tab.activity.dialog) return work();
  // Made in the background first, because a tab that is born in front takes the focus too.
  const { id = -1 } = await browser.tabs.create({ windowId, url: BLANK, active: false });
  try {
    await browser.tabs.update(id, { active: true });
    return await work();
  } finally {
    const [screen, shown] = await Promise.all([
      browser.tabs.get(id),
      browser.webNavigation.getFrame({ tabId: id, frameId: 0 }),
    ]).catch(() => []);
    // The person may have begun to use it.
    if (screen && (shown?.url || BLANK) === BLANK) {
      if (screen.active) await browser.tabs.update(tab.id, { active: true }).catch(() => undefined);
      await browser.tabs.remove(id).catch(() => undefined);
    }
  }
}
