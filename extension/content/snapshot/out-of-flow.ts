// Finds pinned and shifted elements by reading each element's style. The answers are kept until the page changes.
import { isRendered, selfAndAncestors } from '../dom/tree.ts';

interface Scan {
  found: Element[];
  /** What they hold was not read. */
  hidden: Element[];
}

let known = new WeakMap<Element, Scan>();
let restyled = new WeakSet<Element>();
let styleSignature = '';

const WATCHED = { subtree: true, childList: true, attributes: true };
const observer = new MutationObserver(forgetChanged);

function forgetChanged(records: MutationRecord[]): void {
  const seen = new Set<Node>();
  for (const { type, target } of records) {
    const element = target instanceof ShadowRoot ? target.host : target;
    if (!(element instanceof Element)) continue;
    if (type === 'attributes') restyled.add(element);
    for (const ancestor of selfAndAncestors(element)) {
      if (seen.has(ancestor)) break;
      seen.add(ancestor);
      known.delete(ancestor);
    }
  }
}

function ruleCountOf(sheet: CSSStyleSheet): number | undefined {
  try {
    return sheet.cssRules.length;
  } catch {
    // It is from another site, so the page's scripts cannot add to it either.
    return undefined;
  }
}

/** Call before a walk. It returns the elements whose attributes changed since the last one. */
export function refreshOutOfFlow(): WeakSet<Element> {
  observer.observe(document, WATCHED);
  forgetChanged(observer.takeRecords());
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const signature = [innerWidth, innerHeight, location.hash, ...sheets.map(ruleCountOf)].join();
  if (signature !== styleSignature) known = new WeakMap();
  styleSignature = signature;
  const changed = restyled;
  restyled = new WeakSet();
  return changed;
}

/** Asking Chrome for a closed root is slow, and in practice only custom elements have one. */
export function likelyShadowRootOf(element: Element): ShadowRoot | null {
  return element.localName.includes('-') && element instanceof HTMLElement
    ? chrome.dom.openOrClosedShadowRoot(element)
    : element.shadowRoot;
}

function isOutOfFlow(style: CSSStyleDeclaration): boolean {
  const { position } = style;
  if (position !== 'static' && (position !== 'relative' || style.inset !== '0px')) return true;
  return (
    style.transform !== 'none' || style.translate !== 'none' || style.marginTop.startsWith('-')
  );
}

function scan(root: Element): Scan {
  const result: Scan = { found: [], hidden: [] };
  const pending = [root];
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (element !== root) {
      if (!isRendered(element)) {
        result.hidden.push(element);
        continue;
      }
      if (isOutOfFlow(getComputedStyle(element))) result.found.push(element);
    }
    const shadow = likelyShadowRootOf(element);
    if (shadow) observer.observe(shadow, WATCHED);
    for (const parent of shadow ? [element, shadow] : [element]) {
      for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
        pending.push(child);
      }
    }
  }
  return result;
}

/** The descendants that may be drawn outside `root`. `rescan` when an ancestor was restyled. */
export function outOfFlowIn(root: Element, rescan: boolean): Element[] {
  if (!root.firstElementChild && !root.localName.includes('-') && !root.shadowRoot) return [];
  const kept = rescan ? undefined : known.get(root);
  // A ticked box or the pointer shows a part with no change of any attribute.
  const result = kept && !kept.hidden.some((each) => each.checkVisibility()) ? kept : scan(root);
  known.set(root, result);
  return result.found;
}
