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
export function* siblingsFrom(first: Node | null): Generator<Node> {
  for (let node = first; node; node = node.nextSibling) yield node;
}

function assignedTo(element: Element): Node[] | undefined {
  const isSlot = element.localName === 'slot' && element instanceof HTMLSlotElement;
  const assigned = isSlot ? element.assignedNodes() : undefined;
  return assigned?.length ? assigned : undefined;
}

export function childrenOf(element: Element): Iterable<Node> {
  return assignedTo(element) ?? siblingsFrom((shadowRootOf(element) ?? element).firstChild);
}

/** As opposed to those of a shadow root, or those that a slot is given. */
export function drawsOwnChildren(element: Element): boolean {
  return !assignedTo(element) && !shadowRootOf(element);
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
  for (let current: Self | Element | null = node; current; current = parentOf(current)) {
    yield current;
  }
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
  // For each level, the child that was last visited, or what is left of a slot's nodes in reverse.
  const stack: (Node | Node[])[] = [];
  const firstIn = (element: Element): Node | null | undefined => {
    const assigned = assignedTo(element);
    if (!assigned) {
      const first = (shadowRootOf(element) ?? element).firstChild;
      if (first) stack.push(first);
      return first;
    }
    stack.push(assigned.reverse());
    return assigned.pop();
  };
  const following = (): Node | undefined => {
    for (let last = stack.pop(); last; last = stack.pop()) {
      const next = Array.isArray(last) ? last.pop() : last.nextSibling;
      if (!next) continue;
      stack.push(Array.isArray(last) ? last : next);
      return next;
    }
    return undefined;
  };
  for (let node = firstIn(root); node;) {
    const element = node.nodeType === Node.ELEMENT_NODE ? (node as Element) : undefined;
    const isEntered = !element || enter(element);
    if (isEntered) yield node;
    node = (element && isEntered ? firstIn(element) : undefined) ?? following();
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
