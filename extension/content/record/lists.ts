// The lists that an element stands in.
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { MONTH } from '../../../bridge/protocol/text.ts';
import { TABLES } from '../dom/roles.ts';
import { ROWS } from '../dom/selectors.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { isShown } from '../dom/visibility.ts';
import { isHeader, kindOf } from '../extract/list-shape.ts';
import { headingOf } from '../input/surroundings.ts';
import { classesOf, tagOf, uniqueSelectorOf } from './selectors.ts';

const MAX_CLIMB = 10;
const MAX_GROUP_CLIMB = 3;
const MAX_COMPARED = 60;
/** A date or a letter. "Paid" and "Unpaid" head two lists. */
const GROUP_NAME = /\b\d{4}\b|\d[./-]\d|\d月|^.{0,1}$|day\b|[今昨]天/iu;
const MONTH_NAME = new RegExp(`\\b(${MONTH})\\b`, 'i');
export const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';

export interface List {
  row: Element;
  /** The row itself first. */
  all: Element[];
  locator: Locator;
  /** What holds them all, and the selector of a row among its siblings. */
  holder: Element;
  own: string;
}

const isAlike = (a: Element, b: Element): boolean =>
  a.localName === b.localName &&
  (kindOf(a) === kindOf(b) || classesOf(a).some((name) => b.matches(name)));

function isOnOneLine(elements: Element[]): boolean {
  const boxes = elements
    .slice(0, 10)
    .map((each) => each.getBoundingClientRect())
    .filter(({ height }) => height > 0);
  return (
    boxes.length > 1 &&
    Math.max(...boxes.map(({ top }) => top)) < Math.min(...boxes.map(({ bottom }) => bottom))
  );
}

function listOf(row: Element): List | undefined {
  const parent = row.parentElement;
  if (!parent || row.matches(CELLS) || isHeader(row) || row === document.body) return undefined;
  const others = [...parent.children].filter(
    (each) =>
      each !== row &&
      isAlike(row, each) &&
      !isHeader(each) &&
      isShown(each) &&
      each.textContent.trim(),
  );
  if (others.length === 0 && !row.matches(ROWS)) return undefined;
  const areCells =
    isOnOneLine([row, ...others]) &&
    others.every((each) => String(classesOf(each)) !== String(classesOf(row)));
  if (areCells && !row.matches(ROWS)) return undefined;
  const shared = row.matches(ROWS)
    ? undefined
    : classesOf(row).find((name) => others.every((each) => each.matches(name)));
  const own = row.getAttribute('role') === 'row' ? '[role=row]' : tagOf(row) + (shared ?? '');
  return {
    row,
    holder: parent,
    own,
    all: [row, ...others.slice(0, MAX_COMPARED)],
    locator: { css: `${uniqueSelectorOf(parent)} > ${own}` },
  };
}

/** The nearest first. */
export function listsAround(element: Element): IteratorObject<List> {
  return selfAndAncestors(element)
    .take(MAX_CLIMB)
    .flatMap((each) => [listOf(each) ?? []].flat());
}

/** They stand side by side, as a board's columns do, or each has a name of its own. */
function areSeparateLists(holder: Element, rows: Element[]): boolean {
  if (/flex|grid/.test(getComputedStyle(holder).display) && isOnOneLine([...holder.children])) {
    return true;
  }
  const headings = [...new Set(rows.map(headingOf))];
  const namesGroup = (heading = ''): boolean =>
    GROUP_NAME.test(heading) || MONTH_NAME.test(heading);
  return headings.length > 1 && !headings.every(namesGroup);
}

/** A list may be cut into groups, by day or by letter, which stand one below another or in columns of text. */
export function acrossGroups(list: List): List {
  if (!list.row.matches(ROWS)) return list;
  let path = list.own;
  for (const group of selfAndAncestors(list.holder).take(MAX_GROUP_CLIMB)) {
    const holder = group.parentElement;
    if (!holder || group.matches(`${TABLES}, ${ROWS}, body`)) break;
    path = `${tagOf(group)}${classesOf(group)[0] ?? (group.hasAttribute('class') ? '' : ':not([class])')} > ${path}`;
    const rows = [...holder.querySelectorAll(`:scope > ${path}`)].filter(
      (each) => each !== list.row && !isHeader(each) && isShown(each),
    );
    if (rows.every((each) => group.contains(each))) continue;
    const all = [list.row, ...rows.slice(0, MAX_COMPARED)];
    if (areSeparateLists(holder, all)) break;
    return { ...list, holder, all, locator: { css: `${uniqueSelectorOf(holder)} > ${path}` } };
  }
  return list;
}
