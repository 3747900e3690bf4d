// A frame around an agent's page. It is only a style, so no reading of the page meets it.
import browser from 'webextension-polyfill';

const MARKER = `:root::after {
  all: initial !important;
  content: '' !important;
  position: fixed !important;
  inset: 0 !important;
  z-index: 2147483647 !important;
  border: 3px solid #2f52d9 !important;
  pointer-events: none !important;
}`;

/** For the style sheet of a screenshot. The doubled selector outranks the marker's. */
export const MARKER_HIDDEN = ':root:root::after { border-color: transparent !important; }';

function sheetFor(tabId: number): browser.Scripting.CSSInjection {
  return { target: { tabId }, css: MARKER, origin: 'USER' };
}

export async function removeMarker(tabId: number): Promise<void> {
  await browser.scripting.removeCSS(sheetFor(tabId)).catch(() => undefined);
}

/** A page that comes back from history has it already. */
export async function showMarker(tabId: number): Promise<void> {
  const removal = removeMarker(tabId);
  await Promise.all([removal, browser.scripting.insertCSS(sheetFor(tabId)).catch(() => undefined)]);
}
