// When the focused control goes, as an answered card does, the keyboard would have to start again from the top.

const HOMES = ['[role=tabpanel]:not([hidden]) .composer textarea', '[role=tabpanel]:not([hidden])'];

export function catchLostFocus(): void {
  let focused: { element: Element; isInCard: boolean } | undefined;
  addEventListener('focusin', ({ target }) => {
    const element = target as Element;
    focused = { element, isInCard: element.closest('#waiting') !== null };
  });
  // A click on text takes the focus away too, and is meant.
  addEventListener('pointerdown', ({ target }) => {
    if (!focused?.element.contains(target as Node)) focused = undefined;
  });
  new MutationObserver(() => {
    if (!focused || focused.element.isConnected) return;
    const homes = focused.isInCard ? ['#waiting:has(.card)', ...HOMES] : HOMES;
    focused = undefined;
    if (!document.hasFocus() || document.activeElement !== document.body) return;
    const home = homes.map((css) => document.querySelector<HTMLElement>(css)).find(Boolean);
    home?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
