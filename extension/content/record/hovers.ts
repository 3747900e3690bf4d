// Some menus show only while the pointer is on something else. A run has to point there first.
import { contains, elementAt, nodesUnder, parentOf, selfAndAncestors } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { isPopup } from './options.ts';

const SHOWN_WITHIN_MS = 700;
/** What shows sooner after a click or a key is put down to that. */
const QUIET_MS = 1000;
const MAX_CLIMB = 3;
const MAX_SIBLINGS = 20;

let rules: { sheets: number; selectors: string[] } | undefined;
/** What a script has shown, with the element that the pointer was on. */
let revealed = new WeakMap<Element, Element>();
let inputAt = 0;
let watching: MutationObserver | undefined;

function* revealingSelectors(list: CSSRuleList): Generator<string> {
  for (const rule of list) {
    if (rule instanceof CSSGroupingRule) yield* revealingSelectors(rule.cssRules);
    if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(':hover')) continue;
    const { display, visibility } = rule.style;
    if ((display && display !== 'none') || visibility === 'visible') {
      yield* rule.selectorText
        .split(/,(?![^(]*\))/)
        .filter((each) => /^[^(&]*:hover\S*\s+\S/.test(each));
    }
  }
}

function selectorsIn(sheet: CSSStyleSheet): string[] {
  try {
    return [...revealingSelectors(sheet.cssRules)];
  } catch {
    // The sheet is another site's.
    return [];
  }
}

/** The outermost first, as a submenu needs its menu. */
function byStyle(element: Element): Element[] {
  const sheets = [...document.styleSheets];
  if (rules?.sheets !== sheets.length) {
    rules = { sheets: sheets.length, selectors: sheets.flatMap(selectorsIn) };
  }
  const { selectors } = rules;
  return selfAndAncestors(element)
    .toArray()
    .reverse()
    .flatMap((box) => {
      const selector = selectors.find((each) => box.matches(each));
      const hovered = selector && parentOf(box)?.closest(/^.*:hover\S*/.exec(selector)?.[0] ?? '');
      if (!hovered) return [];
      const isOutside = (node: Node): boolean => node !== box;
      const words = nodesUnder(hovered, (each) => isOutside(each) && isVisible(each)).find(
        (node) => node instanceof Text && node.data.trim() !== '',
      );
      const label = (words && parentOf(words)) ?? hovered;
      // A control that cannot be seen may lie over the words.
      const { x, y, width, height } = label.getBoundingClientRect();
      const top = elementAt(x + width / 2, y + height / 2);
      return top && contains(hovered, top) && !contains(label, top) && !contains(box, top)
        ? top
        : label;
    });
}

export function noteInput(): void {
  inputAt = Date.now();
  revealed = new WeakMap();
  watching?.disconnect();
}

/** Before the page's own listeners hear that the pointer has come onto a control. */
export function notePointerOn(control: Element): void {
  watching?.disconnect();
  if (Date.now() - inputAt < QUIET_MS) return;
  const near = selfAndAncestors(control)
    .take(MAX_CLIMB)
    .flatMap((each) => [...each.children].slice(0, MAX_SIBLINGS));
  const hidden = near
    .filter((each) => !each.checkVisibility({ visibilityProperty: true }))
    .toArray();
  const observer = (watching = new MutationObserver((records) => {
    const added = records
      .flatMap(({ addedNodes }) => [...addedNodes])
      .filter((node) => node instanceof Element);
    const shown = [
      ...hidden.filter(isVisible),
      ...added.filter((each) => each.isConnected && isPopup(each)),
    ];
    for (const box of shown) if (!contains(box, control)) revealed.set(box, control);
  }));
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ['class', 'style', 'hidden'],
  });
  setTimeout(() => observer.disconnect(), SHOWN_WITHIN_MS);
}

/** What a script shows is only a guess, so a step for that is optional. */
export function hoversFor(element: Element): { node: Element; isGuess: boolean }[] {
  const guessed = selfAndAncestors(element).flatMap((box) => [revealed.get(box) ?? []].flat());
  return [
    ...guessed
      .toArray()
      .reverse()
      .map((node) => ({ node, isGuess: true })),
    ...byStyle(element).map((node) => ({ node, isGuess: false })),
  ].filter(({ node }) => node.isConnected && node !== element);
}
