// One listener on a container often serves each of its rows, cells or icons.
import { labelledShapeIn } from '../dom/drawings.ts';
import { ROWS, TABLE_ROWS } from '../dom/selectors.ts';
import { CELLS } from '../dom/table-grid.ts';
import { isRendered } from '../dom/tree.ts';

const MAX_WRAPPERS = 5;
const MAX_GROUPS = 200;
const SAMPLE = 12;
const MAX_READ_ELEMENTS = 2000;
/** With more columns, a ref in each cell would be most of the view. */
const MAX_CELL_COLUMNS = 12;
const MAX_SQUARE_CHARS = 3;
const KEY = /^data-(?!test)(\w+-)?(id|key|path|value)$/;
const STATE_CLASS = /^(odd|even|active|selected|current|first|last)$/;

const kindOf = (element: Element): string =>
  `${element.localName}.${[...element.classList].find((name) => !STATE_CLASS.test(name)) ?? ''}`;

function firstChildren(element: Element): Element[] {
  const children: Element[] = [];
  for (
    let child = element.firstElementChild;
    child && children.length < SAMPLE;
    child = child.nextElementSibling
  ) {
    if (isRendered(child)) children.push(child);
  }
  return children;
}

function hasTwin(element: Element): boolean {
  const { previousElementSibling: before, nextElementSibling: after } = element;
  // Boxes with no class differ only by what they hold.
  const shapeOf = (each: Element): string =>
    kindOf(each) +
    (each.className || !each.firstElementChild ? '' : kindOf(each.firstElementChild));
  return [before, after].some((each) => each && shapeOf(each) === shapeOf(element));
}

/** By which the listener tells one item from another. */
function haveOwnKeys(first: Element, second: Element): boolean {
  return [...first.attributes].some(
    ({ name, value }) => KEY.test(name) && (second.getAttribute(name) ?? value) !== value,
  );
}

/** As opposed to the title and the date of one card, or the cells of one row. */
function areItems(container: Element, alike: Element[]): boolean {
  const [first, second] = alike;
  if (!first || !second) return false;
  if (first.matches(`${ROWS}, [draggable=true]`) || haveOwnKeys(first, second)) return true;
  const [one, two] = [first, second].map((each) => each.getBoundingClientRect()) as [
    DOMRect,
    DOMRect,
  ];
  const isStacked = two.top >= one.bottom - 1;
  const hasClass = !kindOf(first).endsWith('.');
  if (container.matches(ROWS) || hasTwin(container)) {
    return hasClass && isStacked && alike.length > 2;
  }
  if (hasClass) return true;
  const isSameSize = Math.abs(one.height - two.height) < 2;
  return (
    isSameSize && getComputedStyle(first).display !== 'inline' && (alike.length > 2 || isStacked)
  );
}

/** The squares of a calendar, or the cells of a sheet, each do something else. */
function actsByCell(row: Element): boolean {
  const cells = [...row.querySelectorAll(CELLS)];
  const isOwnThing = (cell: Element): boolean =>
    cell.matches('[tabindex], [role=gridcell]') ||
    Object.keys((cell as HTMLElement).dataset).some((name) => name !== 'label') ||
    cell.textContent.trim().length <= MAX_SQUARE_CHARS;
  const own = cells.filter((cell) => cell.localName !== 'th');
  return own.length > 1 && cells.length <= MAX_CELL_COLUMNS && own.every(isOwnThing);
}

function itemsOfTable(table: Element): ((element: Element) => boolean) | undefined {
  const row = table.querySelector(`:is(${TABLE_ROWS}):has(td, [role=cell], [role=gridcell])`);
  if (!row) return undefined;
  const items = actsByCell(row)
    ? 'td, [role=cell], [role=gridcell]'
    : `:is(${TABLE_ROWS}):has(td, [role=cell], [role=gridcell])`;
  return (element) => element.matches(items);
}

/** The nodes of a diagram, and the shapes beside them. The strokes of an icon are no items. */
function itemsOfDrawing(drawing: Element): ((element: Element) => boolean) | undefined {
  const nodes = drawing
    .querySelectorAll('g')
    .values()
    .take(MAX_GROUPS)
    .filter((group) => labelledShapeIn(group));
  if (nodes.next().done) return undefined;
  return (element) =>
    labelledShapeIn(element) !== undefined || element.matches('circle, ellipse, polygon');
}

/** Folders and files, say, differ in their class. */
function likeliestItems(children: Element[]): Element[] {
  const [alike = []] = [...Map.groupBy(children, kindOf).values()].sort(
    (a, b) => b.length - a.length,
  );
  const [first] = children;
  const isUniform = children.every(
    ({ localName, clientHeight }) =>
      localName === first?.localName && clientHeight === first.clientHeight && clientHeight > 0,
  );
  return isUniform && children.length > 2 ? children : alike;
}

/** The child with most of the content. A large part goes by its elements, which are far quicker to count than its text. */
function mainPartOf(holder: Element, children: Element[]): Element | undefined {
  const isLarge = holder.getElementsByTagName('*').item(MAX_READ_ELEMENTS) !== null;
  const sizeOf = (part: Element): number =>
    isLarge ? part.getElementsByTagName('*').length : part.textContent.length;
  const whole = sizeOf(holder);
  return children.find((child) => sizeOf(child) >= whole * 0.7);
}

/** Tells the container's items from its other descendants. Undefined for an element that is one thing. */
export function itemsOf(container: Element): ((element: Element) => boolean) | undefined {
  if (container instanceof SVGElement) return itemsOfDrawing(container);
  if (container.matches(`${TABLE_ROWS}, ${CELLS}`)) return undefined;
  let holder: Element | undefined = container;
  for (let depth = 0; holder && depth < MAX_WRAPPERS; depth += 1) {
    const children = firstChildren(holder);
    if (holder.localName === 'table' || children.some((child) => child.matches(TABLE_ROWS))) {
      return itemsOfTable(holder);
    }
    const alike = likeliestItems(children);
    if (alike.length > children.length / 2 && areItems(container, alike)) {
      const parent = holder;
      const tag = alike[0]?.localName;
      return (element) =>
        element.localName === tag && (tag === 'li' || element.parentElement === parent);
    }
    // The list may stand under a heading or a toolbar.
    holder = mainPartOf(holder, children);
  }
  return undefined;
}
