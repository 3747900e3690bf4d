// The composed tree: the page as it is drawn, through open and closed shadow roots and slots.

const MAY_HOST_SHADOW =
  /-|^(div|span|p|section|article|aside|header|footer|main|nav|body|blockquote|h[1-6])$/;

const rootsMet = new Set<WeakRef<ShadowRoot>>();
const isMet = new WeakSet<ShadowRoot>();

export function shadowRootOf(element: Element): ShadowRoot | null {
  if (!MAY_HOST_SHADOW.test(element.localName) || !(element instanceof HTMLElement)) return null;
  const root = element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element);
  if (root && !isMet.has(root)) {
    isMet.add(root);
    rootsMet.add(new WeakRef(root));
  }
  return root;
}

/** The shadow roots that reading or acting has come across. No selector finds the others. */
export function shadowRootsMet(): ShadowRoot[] {
  for (const met of rootsMet) if (!met.deref()) rootsMet.delete(met);
  return [...rootsMet].flatMap((met) => met.deref() ?? []).filter((root) => root.isConnected);
}

/** Far quicker than the iterator of `childNodes`. */
export function* siblingsFrom(first: Node | null, end: Node | null = null): Generator<Node> {
  for (let node = first; node && node !== end; node = node.nextSibling) yield node;
}

export function childrenOf(element: Element): Iterable<Node> {
  if (element.localName === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return siblingsFrom((shadowRootOf(element) ?? element).firstChild);
}

/** As opposed to those of a shadow root, or those that a slot is given. */
export function drawsOwnChildren(element: Element): boolean {
  const isFilled = element instanceof HTMLSlotElement && element.assignedNodes().length > 0;
  return !isFilled && !shadowRootOf(element);
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` is null under a closed root.
  const slots = shadowRootOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The node itself, then each ancestor. */
export function* selfAndAncestors<Self extends Node = Element>(
  node: Self | null,
): Generator<Self | Element> {
  for (let current: Self | Element | null = node; current; current = parentOf(current))
    yield current;
}

export function closest(element: Element | null, selector: string): Element | undefined {
  return selfAndAncestors(element).find((ancestor) => ancestor.matches(selector));
}

export function contains(ancestor: Element, element: Element | null): boolean {
  if (ancestor.getRootNode() === element?.getRootNode()) return ancestor.contains(element);
  return selfAndAncestors(element).some((each) => each === ancestor);
}

/** In drawing order, with a stack of its own so that depth costs no call frames. */
export function* nodesUnder(
  root: Element,
  enter: (element: Element) => boolean = () => true,
): Generator<Node> {
  const stack = [childrenOf(root)[Symbol.iterator]()];
  while (stack.length > 0) {
    const next = stack.at(-1)?.next();
    if (!next || next.done) {
      stack.pop();
      continue;
    }
    const node = next.value;
    if (node instanceof Element && !enter(node)) continue;
    yield node;
    if (node instanceof Element) stack.push(childrenOf(node)[Symbol.iterator]());
  }
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  for (let root = element && shadowRootOf(element); root; root = element && shadowRootOf(element)) {
    const scope = root;
    const top = scope.elementFromPoint(x, y);
    // Over slotted text the top element is the host again, and the slot's parent lies beneath.
    const inner =
      top === element
        ? scope.elementsFromPoint(x, y).find((each) => each.getRootNode() === scope)
        : top;
    if (!inner) break;
    element = inner;
  }
  return element;
}

export function focusedElement(): Element {
  let element = document.activeElement ?? document.documentElement;
  for (;;) {
    const inner = shadowRootOf(element)?.activeElement;
    if (!inner) return element;
    element = inner;
  }
}

/** Whether it, or for `display: contents` its children, can have a box. */
export function isRendered(element: Element): boolean {
  return element.checkVisibility() || getComputedStyle(element).display === 'contents';
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  const tag = element.localName;
  if (tag === 'object') return Boolean((element as HTMLObjectElement).contentWindow);
  if (tag === 'embed') return !/^image\/(?!svg)/.test((element as HTMLEmbedElement).type);
  return tag === 'iframe' || tag === 'frame';
}

/** Hidden and off-screen frames draw nothing, so a timer stands in. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}
