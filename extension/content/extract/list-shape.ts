// Finds the rows of a list, which need not say that it is one.
import { hasArea } from '../dom/geometry.ts';
import { TABLES } from '../dom/roles.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { childrenOf, closest, nodesUnder } from '../dom/tree.ts';

const HEADER_CELLS = 'thead *, [role=columnheader]';
/** More rows than this make a list no likelier to be the one that is meant. */
const ENOUGH_ROWS = 12;

/** Each call gives the rows that the page has drawn just then. */
export interface ListShape {
  headers(): Element[];
  rows(): Element[];
  /** The rows that the page says it has, headers included. */
  statedCount(): number;
}

/** The first class is what rows share. Later ones mark a row as odd, unread or selected. */
export function kindOf(element: Element): string {
  const firstClass = /^(odd|even|active|selected)$/.test(element.classList[0] ?? '')
    ? ''
    : element.classList[0];
  return element.matches(`${TABLE_ROWS}, li`)
    ? element.localName
    : `${element.localName}.${firstClass ?? ''}`;
}

function elementsIn(parent: Element): Element[] {
  return [...childrenOf(parent)].filter((child) => child instanceof Element);
}

/** The children that look alike and stand one below another, and how much of a list they make. */
function rate(parent: Element): { sample: Element; score: number } | undefined {
  const children = elementsIn(parent);
  if (children.length < 2) return undefined;
  const [alike = []] = [...Map.groupBy(children, kindOf).values()].sort(
    (a, b) => b.length - a.length,
  );
  const boxes = alike
    .slice(0, 100)
    .map((child) => child.getBoundingClientRect())
    .filter(hasArea);
  const lines = new Set(boxes.map(({ top }) => Math.round(top))).size;
  const [sample] = alike;
  if (!sample || lines < 2) return undefined;
  const area = boxes.reduce((sum, { width, height }) => sum + width * height, 0);
  return { sample, score: Math.min(area, innerWidth * innerHeight) * Math.min(lines, ENOUGH_ROWS) };
}

export function isHeader(row: Element): boolean {
  const cells = [...row.children];
  if (cells.length > 0 && cells.every((cell) => cell.localName === 'th')) return true;
  return row.matches(HEADER_CELLS) || row.querySelector('[role=columnheader]') !== null;
}

function tableShape(table: Element): ListShape {
  const all = (): Element[] =>
    [...table.querySelectorAll(TABLE_ROWS)].filter((row) => row.closest(TABLES) === table);
  return {
    headers: () => all().slice(0, 10).filter(isHeader),
    rows: () => all().filter((row) => !isHeader(row)),
    statedCount: () => Number(table.ariaRowCount),
  };
}

/** A feed may put each batch of rows in a wrapper of its own, beside the first. */
function plainShape(parent: Element, sample: Element): ListShape {
  const holder = parent.parentElement;
  const wrappers = (): Element[] => {
    const isNamed = parent.classList.length > 0 || !parent.isConnected;
    return holder && isNamed
      ? elementsIn(holder).filter((each) => kindOf(each) === kindOf(parent))
      : [parent];
  };
  const rows = (): Element[] =>
    wrappers()
      .flatMap(elementsIn)
      .filter((row) => !row.matches('script, style, template'));
  return {
    headers: () => [],
    rows,
    statedCount: () => Number((sample.isConnected ? sample : rows()[0])?.ariaSetSize),
  };
}

export function findList(root: Element): { shape: ListShape; sample: Element } | undefined {
  let best: { parent: Element; sample: Element; score: number } | undefined;
  for (const parent of [root, ...nodesUnder(root)]) {
    const rated = parent instanceof Element && rate(parent);
    if (rated && rated.score > (best?.score ?? 0)) best = { parent, ...rated };
  }
  if (!best) return undefined;
  const { parent, sample } = best;
  const table = sample.matches(TABLE_ROWS) ? closest(sample, TABLES) : undefined;
  return { sample, shape: table ? tableShape(table) : plainShape(parent, sample) };
}
