import browser from 'webextension-polyfill';
import type { ReadablePage } from './page.ts';

const BLANK = 'about:blank';

async function removeShield(shieldId: number, tabId: number): Promise<void> {
  const [shield, shown] = await Promise.all([
    browser.tabs.get(shieldId),
    browser.webNavigation.getFrame({ tabId: shieldId, frameId: 0 }),
  ]).catch(() => []);
  // The person may have begun to use it.
  if (!shield || (shown?.url || BLANK) !== BLANK) return;
  if (shield.active) await browser.tabs.update(tabId, { active: true }).catch(() => undefined);
  await browser.tabs.remove(shieldId).catch(() => undefined);
}

/**
 * Input to the front tab of a window makes Chrome take the system's focus, and with it what the
 * person is typing elsewhere. So a blank tab stands in front, until the returned function is called.
 */
export async function shieldFocus({ tab }: ReadablePage): Promise<() => Promise<void>> {
  const { active, windowId = -1 } = await browser.tabs.get(tab.id);
  const window = active ? await browser.windows.get(windowId) : undefined;
  // A popup window has no room for a second tab, and Chrome dismisses the dialog of a tab that is left.
  if (window?.type !== 'normal' || window.focused || tab.activity.dialog) {
    return () => Promise.resolve();
  }

  // Made in the background first, because a tab that is born in front takes the focus too.
  const { id = -1 } = await browser.tabs.create({ windowId, url: BLANK, active: false });
  await browser.tabs.update(id, { active: true }).catch(async (error: unknown) => {
    await removeShield(id, tab.id);
    throw error;
  });
  // A person who comes back, as they do for a card, must find their page.
  const onFocus = (focused: number): unknown => focused === windowId && remove();
  const remove = (): Promise<void> => {
    browser.windows.onFocusChanged.removeListener(onFocus);
    return removeShield(id, tab.id);
  };
  browser.windows.onFocusChanged.addListener(onFocus);
  return remove;
}
