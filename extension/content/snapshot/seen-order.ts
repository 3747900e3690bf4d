import { childrenOf } from '../dom/tree.ts';

const MAX_SORTED = 500;
const SAME_LINE_PX = 4;

function byPlace(children: Element[], isRightToLeft: boolean): Element[] {
  const placed = children.map((child) => {
    const { top, left, right } = child.getBoundingClientRect();
    return { child, line: Math.round(top / SAME_LINE_PX), start: isRightToLeft ? -right : left };
  });
  return placed.sort((a, b) => a.line - b.line || a.start - b.start).map(({ child }) => child);
}

/** A list that reuses its rows, or that a style turns round, is read as it is seen and not as it is written. */
export function inSeenOrder(element: Element, style: CSSStyleDeclaration): Iterable<Node> {
  const nodes = childrenOf(element);
  const { firstElementChild: first, lastElementChild: last, childElementCount: count } = element;
  if (!first || !last || count < 2 || count > MAX_SORTED || nodes !== element.childNodes) {
    return nodes;
  }
  const children = (): Element[] => [...element.children];
  const hasText = (): boolean =>
    [...nodes].some((node) => node instanceof Text && node.data.trim());
  const isPlaced = (child: Element): boolean =>
    child.localName === first.localName && getComputedStyle(child).position === 'absolute';
  if (isPlaced(last) && children().every(isPlaced) && !hasText()) {
    return byPlace(children(), style.direction === 'rtl');
  }
  if (!/flex|grid/.test(style.display) || hasText()) return nodes;
  const isPlacedInGrid = (child: Element): boolean =>
    getComputedStyle(child).gridRowStart !== 'auto';
  if (style.display.includes('grid') && children().every(isPlacedInGrid)) {
    return byPlace(children(), style.direction === 'rtl');
  }
  const ordered = children()
    .map((child) => ({ child, order: Number(getComputedStyle(child).order) }))
    .sort((a, b) => a.order - b.order)
    .map(({ child }) => child);
  return style.display.includes('flex') && style.flexDirection.endsWith('reverse')
    ? ordered.reverse()
    : ordered;
}
