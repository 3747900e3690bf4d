import { CELLS } from '../dom/table-grid.ts';
import { childrenOf, drawsOwnChildren } from '../dom/tree.ts';

export const MAX_SORTED = 500;
const SAME_LINE_PX = 4;
const MAX_CELL_PX = 60;

/** A row or a cell that only the places of its parts make. */
export interface PlacedBlock {
  role: 'row' | 'cell';
  parts: (Element | PlacedBlock)[];
}

/** A grid that draws only what is on screen may place each cell by itself, with no rows. */
function inRows(cells: Element[]): (Element | PlacedBlock)[] {
  const rows = [...Map.groupBy(cells, (cell) => cell.getBoundingClientRect().top).values()];
  const columns = rows.map((row) => row.map((cell) => cell.getBoundingClientRect().left).join());
  const isGrid =
    rows.length > 1 &&
    rows.every(({ length }) => length > 1) &&
    new Set(columns).size === 1 &&
    !cells[0]?.closest(CELLS) &&
    cells.every((cell) => cell.clientHeight <= MAX_CELL_PX && !cell.role);
  if (!isGrid) return cells;
  return rows.map((row) => ({
    role: 'row',
    parts: row.map((cell) => ({ role: 'cell', parts: [cell] })),
  }));
}

function byPlace(children: Element[], isRightToLeft: boolean): Element[] {
  const placed = children.map((child) => {
    const { top, left, right } = child.getBoundingClientRect();
    return { child, line: Math.round(top / SAME_LINE_PX), start: isRightToLeft ? -right : left };
  });
  return placed.sort((a, b) => a.line - b.line || a.start - b.start).map(({ child }) => child);
}

/** A list that reuses its rows, or that a style turns round, is read as it is seen and not as it is written. */
export function inSeenOrder(
  element: Element,
  style: CSSStyleDeclaration,
): Iterable<Node | PlacedBlock> {
  const nodes = childrenOf(element);
  const { firstElementChild: first, lastElementChild: last, childElementCount: count } = element;
  if (!first || !last || count < 2 || count > MAX_SORTED || !drawsOwnChildren(element)) {
    return nodes;
  }
  const children = (): Element[] => [...element.children];
  const hasText = (): boolean =>
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const isPlaced = (child: Element): boolean =>
    child.localName === first.localName && getComputedStyle(child).position === 'absolute';
  if (isPlaced(last) && children().every(isPlaced) && !hasText()) {
    return inRows(byPlace(children(), style.direction === 'rtl'));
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
