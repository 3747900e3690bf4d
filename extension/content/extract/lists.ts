import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { ListLook, ListRow } from '../../messages/content.ts';
import type { PageNode } from '../../view/nodes.ts';
import { hasArea } from '../dom/geometry.ts';
import { idOf, resolve } from '../dom/handles.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { offsetFromStart, rootScroller, scrolls, viewOf } from '../snapshot/scrolling.ts';
import { Walk } from '../snapshot/walk.ts';
import { findList, type ListShape } from './list-shape.ts';

const MAX_ROWS_PER_LOOK = 400;
const STEP_SHARE = 0.8;

interface Reading {
  shape: ListShape;
  scroller: Element;
  isUpward: boolean;
  /** How far to scroll so that the next look starts at a row of the last one. */
  step: number;
}

/** A drawn row, with its distance ahead of where the view starts. */
interface Placed {
  element: Element;
  ahead: number;
  box: DOMRect;
}

let reading: Reading | undefined;

function nodesOf(root: Element): PageNode[] {
  return new Walk({ scope: 'page' }).run(root);
}

function indexOf(row: Element): number | undefined {
  const stated = row.ariaRowIndex ?? row.ariaPosInSet;
  return stated && /^\d{1,9}$/.test(stated) ? Number(stated) : undefined;
}

function current(): Reading {
  if (!reading) throw new Error('No list is being read.');
  return reading;
}

export function startList({
  handle,
  isUpward,
  fromHere,
}: ContentArgs<'startList'>): ContentResult<'startList'> {
  const target = handle === undefined ? document.body : resolve(handle);
  if (!target) return { obstacle: 'stale' };
  // A target that is a row, or in one, stands for the list around it.
  const list = selfAndAncestors(target).map(findList).find(Boolean);
  if (!list) return false;
  const scroller =
    selfAndAncestors(list.sample)
      .drop(1)
      .find((each) => scrolls(each, 'y')) ?? rootScroller();
  reading = { shape: list.shape, scroller, isUpward, step: 0 };
  const top = isUpward ? scroller.scrollHeight : -scroller.scrollHeight;
  if (!fromHere) scroller.scrollTo({ top, behavior: 'instant' });
  return true;
}

function rowsAhead({ shape, scroller, isUpward }: Reading): Placed[] {
  const view = viewOf(scroller);
  return shape
    .rows()
    .map((element) => {
      const box = element.getBoundingClientRect();
      return { element, box, ahead: isUpward ? view.bottom - box.bottom : box.top - view.top };
    })
    .filter(({ box, ahead }) => hasArea(box) && ahead + box.height > 0)
    .sort((a, b) => a.ahead - b.ahead);
}

/**
 * Beyond the view, rows count while they follow on and differ. Rows that wait for their content
 * are blank or all alike, and a grid keeps its focused row wherever that is.
 */
function takeReady(rows: Placed[], view: number): Placed[] {
  const end = rows.findIndex(({ element, ahead }, at) => {
    const before = rows[at - 1];
    if (ahead < view || !before || before.ahead === ahead) return false;
    const text = element.textContent;
    const isApart = ahead - before.ahead > before.box.height + view / 2;
    const isWaiting =
      !text.trim() ||
      text === rows[at + 1]?.element.textContent ||
      text === before.element.textContent;
    return at >= MAX_ROWS_PER_LOOK || isApart || isWaiting;
  });
  return end === -1 ? rows : rows.slice(0, end);
}

export function lookAtList(): ListLook {
  const { shape, scroller, isUpward } = current();
  const { clientHeight: view, scrollHeight } = scroller;
  const placed = takeReady(rowsAhead(current()), view);
  const offset = offsetFromStart(scroller, 'y');
  const passed = isUpward ? scrollHeight - view - offset : offset;
  const rows = placed.map(({ element, ahead, box }): ListRow => ({
    nodes: nodesOf(element),
    id: `${idOf(element)} ${element.textContent}`,
    along: passed + ahead,
    across: box.left,
    height: box.height,
    index: indexOf(element),
  }));
  const last = placed.findLast(({ element }) => element.textContent.trim())?.ahead ?? 0;
  current().step = last > 1 ? last : view * STEP_SHARE;

  const texts = placed.map(({ element }) => element.textContent.trim());
  const headers = shape.headers();
  const total = shape.statedCount() - new Set(headers.map((row) => indexOf(row) ?? row)).size;
  return {
    header: [{ kind: 'block', role: 'table', children: headers.flatMap(nodesOf) }],
    rows,
    total: total > 0 ? total : undefined,
    mayBeWaiting: texts.some((text, at) => !text || text === texts[at - 1]),
    view,
  };
}

export function advanceList(): boolean {
  const { scroller, isUpward, step } = current();
  const before = scroller.scrollTop;
  scroller.scrollBy({ top: isUpward ? -step : step, behavior: 'instant' });
  return scroller.scrollTop !== before;
}
