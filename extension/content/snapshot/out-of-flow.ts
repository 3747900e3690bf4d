import { selfAndAncestors } from '../dom/tree.ts';

// A box that is off screen is skipped, but a pinned or shifted element inside it may be on screen.
// Finding those takes a style read for each element, so the answers are kept until the page changes.

let known = new WeakMap<Element, Element[]>();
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

/** Call before a walk. It returns the elements whose attributes changed since the last one. */
export function refreshOutOfFlow(): WeakSet<Element> {
  observer.observe(document, WATCHED);
  forgetChanged(observer.takeRecords());
  const signature = [innerWidth, innerHeight, document.styleSheets.length, location.hash].join();
  if (signature !== styleSignature) known = new WeakMap();
  styleSignature = signature;
  const changed = restyled;
  restyled = new WeakSet();
  return changed;
}

function scan(root: Element): Element[] {
  const found: Element[] = [];
  const pending = [root];
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (element !== root) {
      const { position, transform, display } = getComputedStyle(element);
      if (position === 'fixed' || position === 'absolute' || transform !== 'none') {
        found.push(element);
      }
      // Whatever shows it again changes an attribute, and so brings a new scan.
      if (display === 'none') continue;
    }
    // Asking Chrome for a closed root is slow, and in practice only custom elements have one.
    const shadow = element.localName.includes('-')
      ? chrome.dom.openOrClosedShadowRoot(element as HTMLElement)
      : element.shadowRoot;
    if (shadow) observer.observe(shadow, WATCHED);
    for (const parent of shadow ? [element, shadow] : [element]) {
      for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
        pending.push(child);
      }
    }
  }
  return found;
}

/** The descendants that may be drawn outside `root`. `rescan` when an ancestor was restyled. */
export function outOfFlowIn(root: Element, rescan: boolean): Element[] {
  if (!root.firstElementChild && !root.localName.includes('-') && !root.shadowRoot) return [];
  const outOfFlow = (rescan ? undefined : known.get(root)) ?? scan(root);
  known.set(root, outOfFlow);
  return outOfFlow;
}
