import type { Box } from '../../view/nodes.ts';
import { bisect } from '../dom/bisect.ts';
import { hasArea, overlaps, probePoints } from '../dom/geometry.ts';
import { fromMarkup } from '../dom/markup-cache.ts';
import { elementAt, parentOf, shadowRootsMet, siblingsFrom } from '../dom/tree.ts';
import { likelyShadowRootOf, outOfFlowIn, refreshOutOfFlow } from './out-of-flow.ts';
import { placedElements, type Placing } from './placing-rules.ts';
import { isOneLine, type Scope } from './scope.ts';
import { MAX_SORTED } from './seen-order.ts';

/** On a smaller page it is quicker to read the styles of what is off screen. */
const MIN_ELEMENTS = 2000;
/** This many children above the screen are measured too, since their content may overflow onto it. */
const MEASURED_ABOVE = 200;
/** Common elements that cannot have a shadow root. */
const MAY_BE_HOST = ':not(td, a, li, tr, input, button, img, code, option, path)';

/** What overflows goes down, and to the right or, where the writing does, to the left. */
function withOverflow({ scrollWidth, scrollHeight }: Element, box: Box): Box {
  return {
    left: Math.min(box.left, box.right - scrollWidth),
    top: box.top,
    right: Math.max(box.right, box.left + scrollWidth),
    bottom: Math.max(box.bottom, box.top + scrollHeight),
  };
}

function reaches(element: Element, box: Box, view: Box, clip = view): boolean {
  if (overlaps(box, view)) return true;
  return box.top < view.bottom - 1 && overlaps(withOverflow(element, box), clip);
}

/** A custom element may get its shadow root later, so each one counts. */
function hostsInDocument(): Set<Element> {
  const hosts = fromMarkup(document, 'hosts', () => {
    const all = document.querySelectorAll(MAY_BE_HOST);
    return Array.prototype.filter.call(
      all,
      (each: Element) => each.shadowRoot !== null || each.localName.includes('-'),
    ) as Element[];
  });
  const met = shadowRootsMet().flatMap(({ host }) => (host.getRootNode() === document ? host : []));
  return new Set([...hosts.filter(likelyShadowRootOf), ...met]);
}

/** Whether each child that is in the flow stands no higher than the one before it. */
function stacksChildren(element: Element, style: CSSStyleDeclaration): boolean {
  const isStack =
    /^(block|inline-block|flow-root|list-item|table|table-row-group)$/.test(style.display) ||
    (style.display === 'flex' && style.flexFlow === 'column nowrap');
  return (
    isStack &&
    style.writingMode === 'horizontal-tb' &&
    style.columnCount + style.columnWidth === 'autoauto' &&
    element.getClientRects().length === 1
  );
}

/** Tells, for one walk, which parts of a page have nothing on screen and can be passed over. */
export class ScreenFinder {
  readonly #view: Box;
  readonly #restyled = refreshOutOfFlow();
  /** Undefined where the page's rules were not read. */
  readonly #placed: Map<Element, Placing> | undefined;
  readonly #hosts: Set<Element>;
  /** For each ancestor of something that was found on screen, the children that lead there. */
  readonly #leads = new Map<Element, Set<Element>>();
  readonly #holdsPull = new Set<Element>();
  /** What was found on screen, and may lie over something else. */
  readonly #covers: Box[] = [];
  readonly #longLists = new Set<Element | null>();

  constructor(view: Box) {
    this.#view = view;
    const count = document.getElementsByTagName('*').length;
    this.#placed = count >= MIN_ELEMENTS ? placedElements(count) : undefined;
    this.#hosts = this.#placed ? hostsInDocument() : new Set();

    for (const [element, placing] of this.#placed ?? []) {
      this.#noteIfOnScreen(element);
      if (placing === 'pulls') this.#notePull(element);
    }
    for (const host of this.#hosts) {
      if (!this.#noteIfOnScreen(host)) this.#scan(host);
    }
    for (const { effect } of document.getAnimations()) {
      if (effect instanceof KeyframeEffect && effect.target) this.#noteIfOnScreen(effect.target);
    }
    // For what no rule of the page tells of, such as another extension's styles.
    for (const { x, y } of probePoints(view)) this.#note(elementAt(x, y));
  }

  /** What an element passes down. A shadow tree has rules of its own, which also reach the host's children. */
  inside(element: Element, outer: Scope): Pick<Scope, 'restyled' | 'inHost'> {
    return {
      restyled: outer.restyled || this.#restyled.has(element),
      inHost: outer.inHost || this.#hosts.has(element),
    };
  }

  /** Whether nothing of an element or its descendants can be on screen. */
  isAway(element: Element, box: DOMRect, outer: Scope): boolean {
    if (!hasArea(box) || this.#leads.has(element)) return false;
    if (reaches(element, box, this.#view, outer.clip)) return false;
    const { restyled, inHost } = this.inside(element, outer);
    if (this.#placed && !inHost) return true;
    return !outOfFlowIn(element, restyled).some((each) => this.#isOnScreen(each));
  }

  /** Of a long list, the children that may have something on screen. Undefined where any of them may. */
  childrenNear(list: Element, { style, inHost }: Scope): Node[] | undefined {
    if (!this.#placed || inHost || !style || list.childElementCount <= MAX_SORTED) return undefined;
    // A form's field may be named "children".
    const children = Reflect.get<Element, 'children'>(Element.prototype, 'children', list);
    if (this.#holdsPull.has(list) || !stacksChildren(list, style) || !this.#runsDown(list)) {
      return undefined;
    }
    this.#longLists.add(list);
    // The parts of one line of text differ in height, so it goes a screen further each way.
    const { top, bottom } = this.#view;
    const startsAbove = (child: Element, y: number): boolean | undefined => {
      const box = this.#boxInFlow(child);
      return box && box.top < y;
    };
    const start =
      bisect(children, (child) => startsAbove(child, top - innerHeight)) - MEASURED_ABOVE;
    const near = new Set<Node>();
    const first = start > 0 ? children.item(start) : list.firstChild;
    for (const node of siblingsFrom(first)) {
      near.add(node);
      if (node instanceof Element && startsAbove(node, bottom + innerHeight) === false) break;
    }
    const precedes = (a: Node, b: Node | null): boolean =>
      b !== null && Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
    const far = [...(this.#leads.get(list) ?? [])]
      .filter((child) => !near.has(child))
      .sort((a, b) => (precedes(a, b) ? -1 : 1));
    const count = bisect(far, (child) => precedes(child, first));
    return [...far.slice(0, count), ...near, ...far.slice(count)];
  }

  /** A row of a long list that nothing pinned or shifted overlaps. */
  isLoneRow(element: Element, box: Box): boolean {
    return (
      this.#longLists.has(element.parentElement) &&
      isOneLine(box) &&
      !this.#covers.some((cover) => overlaps(cover, box))
    );
  }

  #boxInFlow(child: Element): DOMRect | undefined {
    if (this.#placed?.has(child) || this.#hosts.has(child)) return undefined;
    const box = child.getBoundingClientRect();
    return hasArea(box) && child.getAnimations().length === 0 ? box : undefined;
  }

  /** A transform of the list, or of an ancestor, may turn it over or on its side. */
  #runsDown(list: Element): boolean {
    const [first, last] = (['next', 'previous'] as const).map((way) => {
      let child = way === 'next' ? list.firstElementChild : list.lastElementChild;
      while (child && !this.#boxInFlow(child)) child = child[`${way}ElementSibling`];
      return child?.getBoundingClientRect();
    });
    return first !== undefined && last !== undefined && first.bottom < last.top;
  }

  #isOnScreen(element: Element): boolean {
    return reaches(element, element.getBoundingClientRect(), this.#view);
  }

  #noteIfOnScreen(element: Element): boolean {
    if (!this.#isOnScreen(element)) return false;
    this.#note(element);
    // What a shadow tree pins may be anywhere.
    const box = this.#hosts.has(element) ? this.#view : element.getBoundingClientRect();
    this.#covers.push(withOverflow(element, box));
    return true;
  }

  #note(found: Element | null): void {
    for (let child = found; child;) {
      const parent = parentOf(child);
      if (!parent || this.#leads.get(parent)?.add(child)) return;
      this.#leads.set(parent, new Set([child]));
      child = parent;
    }
  }

  #notePull({ parentElement }: Element): void {
    for (let each = parentElement; each && !this.#holdsPull.has(each); each = each.parentElement) {
      this.#holdsPull.add(each);
    }
  }

  #scan(host: Element): void {
    let each: Element | null = host;
    while (each && !this.#restyled.has(each)) each = each.parentElement;
    for (const element of outOfFlowIn(host, each !== null)) this.#noteIfOnScreen(element);
  }
}
