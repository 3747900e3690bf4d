// Finds the repeated items of a page, and turns them into rows.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import { ColumnNames } from '../../view/column-names.ts';
import { isField } from '../dom/roles.ts';
import {
  childrenOf,
  closest,
  contains,
  isRendered,
  nodesUnder,
  parentOf,
  selfAndAncestors,
} from '../dom/tree.ts';
import { elementsUnder } from '../dom/visibility.ts';
import { readTable, type Row, shownText } from './tables.ts';

const MIN_ITEMS = 2;
const SAMPLE = 5;
/** Past these, an item is no better for being longer: it is likely a section that holds the list. */
const [FULL_CHARS, FULL_FIELDS] = [150, 5];
const FURNITURE = 'nav, header, footer, aside, [role=navigation], [role=menu], select';

const STATE_CLASS = /^(odd|even|active|first|last|selected)$/;

const classesOf = ({ classList }: Element): string[] =>
  [...classList].filter((name) => !STATE_CLASS.test(name)).map((name) => name.replace(/\d+/g, ''));

/** For each parent, how many of its children have each class. It is of one reading only. */
let classCounts = new WeakMap<object, Map<string, number>>();

/** The class that it has most in common with its siblings, so that a featured item is still one of them. */
function classOf(element: Element): string {
  const parent = element.parentNode ?? element;
  const counts = classCounts.get(parent) ?? new Map<string, number>();
  for (const name of classCounts.has(parent) ? [] : [...parent.children].flatMap(classesOf)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  classCounts.set(parent, counts);
  return classesOf(element).sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0))[0] ?? '';
}

const shapeOf = (element: Element | null | undefined): string =>
  element ? `${element.localName}.${classOf(element)}` : '';

function nameOf(element: Element): string {
  const given = element.getAttribute('itemprop') ?? element.getAttribute('data-label');
  const word = classesOf(element)[0]?.replace(/^.*__/, '') ?? '';
  if (given ?? word) return given ?? word;
  return closest(element, 'h1, h2, h3, h4, h5, h6')
    ? 'title'
    : element.localName === 'time'
      ? 'time'
      : 'text';
}

/** Each part of an item, by its path in it, so that a missing part shifts no other. */
export function fieldsOf(item: Element): Map<string, { name: string; value: string }> {
  const fields = new Map<string, { name: string; value: string }>();
  const add = (path: string, name: string, value: string): void => {
    let key = path;
    while (fields.has(key)) key += '+';
    if (value) fields.set(key, { name, value });
  };
  const visit = (element: Element, path: string, isInText = false): void => {
    if (element instanceof HTMLAnchorElement && /^https?:/.test(element.href)) {
      add(`${path}@`, 'url', maskUrl(element.href));
    }
    if (element instanceof HTMLImageElement && /^https?:/.test(element.src)) {
      add(`${path}@`, 'image', maskUrl(element.src));
    }
    const children = [...childrenOf(element)];
    // What stands inside a run of text is a part of that text, though a link in it still gives its address.
    const hasText =
      !isInText && children.some((child) => child instanceof Text && child.data.trim() !== '');
    const isRun = (child: Node): boolean =>
      !(child instanceof Element) || getComputedStyle(child).display === 'inline';
    const shown = children.filter(
      (child) => !(child instanceof Element) || (isRendered(child) && !isField(child)),
    );
    const textOf = (child: Node): string =>
      child instanceof Text
        ? child.data
        : child instanceof HTMLElement && isRun(child) && child.localName !== 'br'
          ? child.innerText
          : child instanceof Comment
            ? ''
            : ' ';
    if (hasText && getComputedStyle(element).visibility === 'visible') {
      add(path, nameOf(element), collapse(shown.map(textOf).join('')));
    }
    for (const child of shown.filter((each) => each instanceof Element)) {
      visit(
        child,
        `${path}/${child.localName}.${classesOf(child).join('.')}`,
        (hasText || isInText) && isRun(child),
      );
    }
  };
  const term = item.matches('dd') && item.previousElementSibling;
  if (term && term.matches('dt')) add('term', 'term', shownText(term));
  visit(item, '');
  return fields;
}

function scoreOf(items: Element[]): number {
  const sample = items.slice(0, SAMPLE);
  const worth = sample.map((item) => {
    const parts = nodesUnder(item, isRendered)
      .filter((node) => node instanceof Text && node.data.trim() !== '')
      .take(FULL_FIELDS)
      .toArray();
    return parts.length * Math.min(FULL_CHARS, collapse(item.textContent.slice(0, 2000)).length);
  });
  const mean = worth.reduce((sum, each) => sum + each, 0) / sample.length;
  return (items.length * mean) / (items[0] && closest(items[0], FURNITURE) ? 20 : 1);
}

/** Alike elements under alike parents, since a grid may wrap each few of them in a row. */
function groupsUnder(root: Element): Element[][] {
  const depths = new Map<Element | null | undefined, number>();
  const keyOf = (element: Element): unknown => {
    const parent = parentOf(element);
    depths.set(element, (depths.get(parent) ?? 0) + 1);
    if (element instanceof HTMLTableRowElement) return parent;
    return [
      depths.get(element),
      shapeOf(parent && parentOf(parent)),
      shapeOf(parent),
      shapeOf(element),
    ].join();
  };
  const groups = Map.groupBy(elementsUnder(root), keyOf).values();
  return groups
    .filter((items) => items.length >= MIN_ITEMS && !items[0]?.matches('td, th'))
    .toArray();
}

function bestOf(groups: Element[][]): Element[] {
  const scored = groups
    .map((items) => ({ items, score: scoreOf(items) }))
    .sort((a, b) => b.score - a.score);
  const [best] = scored;
  const [first] = best?.items ?? [];
  if (!best || !first) return [];
  // A wrapper of the same items may hold parts that the winner lacks.
  const wrappers = scored.filter(
    ({ items }) => items.length === best.items.length && contains(items[0] ?? first, first),
  );
  const outermost = selfAndAncestors(first)
    .toArray()
    .findLast((each) => wrappers.some(({ items }) => items[0] === each));
  return wrappers.find(({ items }) => items[0] === outermost)?.items ?? best.items;
}

/** With an anchor, the list that it is an item of, or else the largest inside it. */
export function recordsOf(anchor?: Element): Row[] {
  classCounts = new WeakMap();
  const groups = groupsUnder(document.documentElement);
  const around = new Set(anchor ? selfAndAncestors(anchor) : []);
  const inside = groups
    .map((items) => items.filter((item) => anchor && item !== anchor && contains(anchor, item)))
    .filter((items) => items.length >= MIN_ITEMS);
  const items = bestOf(
    anchor
      ? [...groups.filter((group) => group.some((item) => around.has(item))), ...inside]
      : groups,
  );
  const table = items[0] instanceof HTMLTableRowElement && items[0].closest('table');
  if (table) return readTable(table, { withLinks: true });

  const columns = new ColumnNames();
  return items
    .filter((item) => shownText(item) !== '')
    .map((item) => columns.rowOf([...fieldsOf(item)]));
}
