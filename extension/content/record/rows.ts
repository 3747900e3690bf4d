// What tells the row that an element stands in from the others.
import { type EntryRow, tokensIn } from '../../../bridge/protocol/recipes/entries.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import { PASSING_TIME } from '../../view/words.ts';
import { drawnText, nameOf } from '../dom/names.ts';
import { isControl, isField, roleOf } from '../dom/roles.ts';
import { ROWS, TABLE_ROWS } from '../dom/selectors.ts';
import { contains, isRendered, nodesUnder, parentOf } from '../dom/tree.ts';
import { findAll } from '../locate/find-all.ts';
import { CELLS, type List, listsAround } from './lists.ts';
import { byMarkup, byName, findsOnly } from './locators.ts';
import { nextPageOf } from './next-page.ts';
import { pathFrom, selectorsOf } from './selectors.ts';

const MAX_PARTS = 20;
const MAX_PART_CHARS = 200;
const MAX_CALENDAR_PARTS = 200;
/** A date or a sum may be the only one of its kind today, and not tomorrow. */
const FIGURE = /^[^\p{L}]*[-/.,:\p{Sc}][^\p{L}]*$|\b(19|20)\d\d$|^\d{4}年/u;

/** The elements that hold its words. */
function partsOf(row: Element): Element[] {
  const enter = (each: Element): boolean => isRendered(each) && !isField(each);
  const holders = nodesUnder(row, enter).flatMap((node) =>
    node instanceof Text && node.data.trim() ? [parentOf(node) ?? []].flat() : [],
  );
  return [...new Set(holders.take(MAX_PARTS * 3))].slice(0, MAX_PARTS);
}

/** The items of a submenu do not name the item that it hangs from. */
const ownPartsOf = (row: Element): Element[] =>
  partsOf(row).filter((part) => !row.matches('li') || part.closest('li') === row);

const placeIn = (row: Element, part: Element): string =>
  part === row ? ':scope' : `:scope > ${pathFrom(row, part)}`;

function textAt(row: Element, css: string): string {
  const [part] = findAll(row, { css });
  return part ? drawnText(part) : '';
}

/** Lower is better. Undefined if those texts do not tell the rows apart. */
function rankAsKey(part: Element, texts: string[]): number | undefined {
  const filled = texts.filter(Boolean);
  const [own = ''] = texts;
  const isPassing =
    own.search(PASSING_TIME) >= 0 || part.closest('time, relative-time, button') !== null;
  if (!own || own.length > MAX_PART_CHARS || isPassing || tokensIn(own).length > 0) {
    return undefined;
  }
  if (
    new Set(filled).size < filled.length ||
    filled.length < texts.length - 2 ||
    filled.length * 2 <= texts.length
  ) {
    return undefined;
  }
  const numbers = texts.slice(1).map((text) => Number(text.replace(/^#|\.$/g, '')));
  const isCount =
    /^#?\d{1,3}\.?$/.test(own) &&
    numbers.every((number, at) => at === 0 || number > (numbers[at - 1] ?? 0));
  if (isCount || FIGURE.test(own)) return 3;
  return part.closest('a[href], h1, h2, h3, h4, th') &&
    !/^(download|view|open|edit|下载|查看)$/i.test(own)
    ? 1
    : 2;
}

function keyOf({ row, all }: List): { css: string; part: Element } | undefined {
  const rated = ownPartsOf(row).flatMap((part) => {
    // With no other row to try it on, an attribute could be this row's own.
    const selectors = selectorsOf(part).filter((css) => all.length > 1 || !/^#|=/.test(css));
    for (const css of [...selectors, placeIn(row, part)]) {
      if (findAll(row, { css })[0] !== part) continue;
      const rank = rankAsKey(
        part,
        all.map((other) => textAt(other, css)),
      );
      if (rank) return { css, part, rank };
    }
    return [];
  });
  return rated.sort((a, b) => a.rank - b.rank)[0];
}

/** It stands in a calendar, whose weeks are no records. */
export function isDay(element: Element): boolean {
  const isNumber = (each: Element): boolean => /^\d{1,2}$/.test(each.textContent.trim());
  const grid =
    isNumber(element) &&
    element.closest(`${CELLS}, [class*=day]`)?.closest('tbody, [role=grid], [class*=days]');
  if (!grid) return false;
  const leaves = [...grid.querySelectorAll(':not(:has(*))')].slice(0, MAX_CALENDAR_PARTS);
  const numbers = new Set(leaves.filter(isNumber).map(({ textContent }) => Number(textContent)));
  const words = leaves.filter((each) => !isNumber(each) && each.textContent.trim());
  return (
    words.length < 14 &&
    Array.from({ length: 28 }, (_each, at) => at + 1).every((day) => numbers.has(day))
  );
}

/** By what it has in common with its like in another row. In a lone row, by what does not name that row. */
function targetIn(
  { row, all }: List,
  element: Element,
  keyText: string,
  isValue: boolean,
): Locator | undefined {
  if (element === row) return { css: ':scope' };
  const role = roleOf(element);
  const named = isValue ? [] : byName(element);
  // "Remove draft" is "Remove" in every row.
  const verb = named
    .at(-1)
    ?.name?.split(keyText)
    .map(collapse)
    .find((part) => /\p{L}{2}/u.test(part));
  const candidates = [
    ...named,
    ...(verb && namesRow(element, keyText) ? [{ role, name: verb }] : []),
    ...(isControl(element, role) && role !== 'button' && role ? [{ role }] : []),
    ...byMarkup(element),
    { css: placeIn(row, element) },
  ].filter(
    (each) =>
      !JSON.stringify(each).includes(JSON.stringify(keyText).slice(1, -1)) || keyText.length < 3,
  );
  const [, ...others] = all;
  const isCommon = (locator: Locator): boolean =>
    others.length === 0 ||
    others.some(
      (other) =>
        findAll(other, { ...locator, within: undefined, includeHidden: true }).length === 1,
    );
  // A button that only this row has still goes by its words, and never by the place of another row's.
  const isOwnButton = (locator: Locator): boolean => locator.role === 'button' && row.matches(ROWS);
  return candidates.find(
    (each) => findsOnly(each, element, row) && (isCommon(each) || isOwnButton(each)),
  );
}

/** As "Select invoice 12" does. A field's label only repeats the words beside it. */
function namesRow(element: Element, keyText: string): boolean {
  const role = roleOf(element);
  const name = nameOf(element, role);
  return role !== 'textbox' && name !== keyText && name.includes(keyText);
}

/** As a status is. Such a text does not say which row is meant. */
function isShared({ row, all: [, ...others] }: List, part: Element): boolean {
  const [css, text] = [placeIn(row, part), drawnText(part)];
  return others.some((other) => textAt(other, css) === text);
}

export interface RowFound extends EntryRow {
  /** The element is the row's name, or holds it. */
  isKey: boolean;
  /** The row says what the element acts on. A lone item of a menu does not. */
  isRecord: boolean;
}

export function rowAround(element: Element, { isValue = false } = {}): RowFound | undefined {
  if (isDay(element)) return undefined;
  for (const list of listsAround(element)) {
    const { row, all, locator } = list;
    const isDeclared = row.matches(ROWS) || row.matches('[role=option], [role=treeitem]');
    const key = keyOf(list);
    if (!key) continue;
    const keyText = drawnText(key.part);
    const isKey = element.contains(key.part) || key.part === element;
    const target = targetIn(list, element, keyText, isValue);
    // Boxes that merely stand side by side are a list only if each has the same control, or there are several.
    const isList = isDeclared || (target?.name ?? target?.text) !== undefined || all.length > 2;
    const isMenuItem = all.length === 1 && !row.matches(TABLE_ROWS) && ownPartsOf(row).length < 2;
    if (!target || !isList || (isValue && isKey) || isMenuItem) continue;
    return {
      rows: locator,
      key: { css: key.css },
      keyText,
      // A dropdown's options say nothing of its row.
      texts: partsOf(row)
        .filter(
          (part) => (isKey && part === key.part) || element === row || !contains(element, part),
        )
        .filter((part) => !isShared(list, part))
        .map((part) => shorten(drawnText(part), MAX_PART_CHARS)),
      target,
      next: nextPageOf(list),
      isKey,
      isRecord:
        isDeclared || (target.name ?? target.text) !== undefined || namesRow(element, keyText),
    };
  }
  return undefined;
}
