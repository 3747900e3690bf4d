import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { FAR_PX, type ListLook, type ListRow, STEP_SHARE } from '../../messages/content.ts';
import type { PageNode } from '../../view/nodes.ts';
import { areaOf, hasArea, intersect, overlaps, viewportBox } from '../dom/geometry.ts';
import { describe, idOf, resolve } from '../dom/handles.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { closest, contains, selfAndAncestors } from '../dom/tree.ts';
import { atOnce } from '../dom/work.ts';
import { byCss } from '../locate/strategies.ts';
import { offsetFromStart, rootScroller, scrolls, viewOf } from '../snapshot/scrolling.ts';
import { Walk } from '../snapshot/walk.ts';
import { hearsWheel, isWheelPane, turnOver, wheelPaneAround } from '../snapshot/wheel.ts';
import { cellsOf, drawsColumnsLate, sweep, WideRow } from './columns.ts';
import { findList, type ListShape } from './list-shape.ts';

const MAX_ROWS_PER_LOOK = 400;
const MIN_CANVAS_SHARE = 0.25;

interface Reading {
  shape: ListShape;
  scroller: Element;
  isByWheel: boolean;
  isUpward: boolean;
  /** How far to scroll so that the next look starts at a row of the last one. */
  step: number;
  /** How far the wheel has moved the rows, beyond what the scroll position tells. */
  drift: number;
  /** Where the rows were before the last step, if that was a turn of the wheel. */
  beforeWheel?: { ahead: Map<string, number>; passed: number };
  /** The pane that draws more columns as it is scrolled sideways. */
  sideways?: Element;
}

/** A drawn row, with its distance ahead of where the view starts. */
interface Placed {
  element: Element;
  ahead: number;
  box: DOMRect;
}

let reading: Reading | undefined;

function nodesOf(root: Element): PageNode[] {
  return atOnce(new Walk({ scope: 'page', isPlain: true }).run(root));
}

function indexOf(row: Element): number | undefined {
  const stated = row.ariaRowIndex ?? row.ariaPosInSet;
  return stated && /^\d{1,9}$/.test(stated) ? Number(stated) : undefined;
}

function current(): Reading {
  if (!reading) throw new Error('No list is being read.');
  return reading;
}

/** What a canvas draws is no list, and the menus around it must not pass for its rows. */
function canvasInPlaceOf(target: Element, shape: ListShape | undefined): Element | undefined {
  const shownArea = (element: Element): number =>
    areaOf(intersect(element.getBoundingClientRect(), viewportBox()));
  if (target.matches('canvas')) return target;
  const [canvas] = atOnce(byCss(target, 'canvas')).sort((a, b) => shownArea(b) - shownArea(a));
  if (!canvas || shownArea(canvas) < shownArea(target) * MIN_CANVAS_SHARE) return undefined;
  const rows = shape?.rows() ?? [];
  const rowsArea = rows.reduce((sum, row) => sum + areaOf(row.getBoundingClientRect()), 0);
  const isData = rows[0]?.matches(TABLE_ROWS) && !closest(rows[0], '[role=menu], [role=toolbar]');
  return isData || rowsArea * 2 > shownArea(canvas) ? undefined : canvas;
}

export async function startList({
  handle,
  isUpward,
  fromHere,
}: ContentArgs<'startList'>): Promise<ContentResult<'startList'>> {
  const target = handle === undefined ? document.body : resolve(handle);
  if (!target) return { obstacle: 'stale' };
  const inside = findList(target);
  const canvas = canvasInPlaceOf(target, inside?.shape);
  if (canvas) return { found: false, canvas: describe(canvas) };
  // A target that is a row, or in one, stands for the list around it.
  const list = inside ?? selfAndAncestors(target).drop(1).map(findList).find(Boolean);
  if (!list) return { found: false };
  const { shape, sample } = list;
  const around = [...selfAndAncestors(sample).drop(1)];
  const scrolling = around.find((each) => scrolls(each, 'y'));
  const clipping = wheelPaneAround(sample);
  const isByWheel = clipping !== undefined && movesRows(clipping, shape, scrolling);
  const scroller = isByWheel ? clipping : (scrolling ?? rootScroller());
  const pane = around.find((each) => scrolls(each, 'x'));
  const isWide = pane && (await drawsColumnsLate(pane, () => textOfRows(shape)));
  reading = {
    shape,
    scroller,
    isByWheel,
    isUpward,
    step: 0,
    drift: 0,
    sideways: isWide ? pane : undefined,
  };
  if (fromHere) return { found: true };
  const top = isUpward ? FAR_PX : -FAR_PX;
  if (isByWheel) return { found: true, toStart: turnOver(scroller, 0, top) };
  scroller.scrollTo({ top, behavior: 'instant' });
  return { found: true };
}

/** As opposed to a wrapper that hears the wheel, and scrolls along with its rows. */
function movesRows(pane: Element, shape: ListShape, scrolling: Element | undefined): boolean {
  if (scrolling && contains(pane, scrolling)) return false;
  if (!/hidden|clip/.test(getComputedStyle(pane).overflowY)) return false;
  const box = pane.getBoundingClientRect();
  const isCutOff = (row: Element): boolean => !overlaps(row.getBoundingClientRect(), box);
  return (
    shape.rows().some(isCutOff) ||
    (isWheelPane(pane) && box.height <= (scrolling?.clientHeight ?? innerHeight))
  );
}

function textOfRows(shape: ListShape): string {
  return [...shape.headers(), ...shape.rows().slice(0, 3), ...shape.rows().slice(-3)]
    .map((row) => row.textContent)
    .join();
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

/** The wheel moves rows and no scroll bar, so how far is read off a row that both looks have. */
function shiftSince(before: Map<string, number>, placed: Placed[]): number | undefined {
  const shifts = [...aheadByText(placed)].flatMap(([text, ahead]) =>
    before.has(text) ? (before.get(text) ?? 0) - ahead : [],
  );
  return shifts.sort((a, b) => a - b)[shifts.length >> 1];
}

function aheadByText(placed: Placed[]): Map<string, number> {
  const groups = [...Map.groupBy(placed, ({ element }) => element.textContent)];
  return new Map(
    groups.flatMap(([text, [only, ...others]]) =>
      only && others.length === 0 ? [[text, only.ahead]] : [],
    ),
  );
}

/** The rows with every column. Some grids have no rows, and place each cell by itself. */
async function wideRows(
  state: Reading,
  pane: Element,
  rows: ListRow[],
): Promise<Pick<ListLook, 'header' | 'rows'>> {
  const { shape, scroller } = state;
  const [headers, body] = [new Map<number, WideRow>(), new Map<number, WideRow>()];
  const lines = Map.groupBy(rows, ({ along }) => Math.round(along));
  const hasNoRows = [...lines.values()].some((line) => line.length > 3);
  const add = (into: Map<number, WideRow>, key: number, row: Element): void => {
    const wide = into.get(key) ?? new WideRow();
    into.set(key, wide);
    for (const cell of hasNoRows ? [row] : cellsOf(row)) wide.add(cell, pane, nodesOf);
  };
  await sweep(
    pane,
    () => textOfRows(shape),
    () => {
      for (const row of shape.headers()) {
        add(headers, Math.round(row.getBoundingClientRect().top), row);
      }
      const passed = passedIn(state, scroller);
      for (const { element, ahead } of rowsAhead(state)) {
        if (lines.has(Math.round(passed + ahead))) add(body, Math.round(passed + ahead), element);
      }
    },
  );
  return {
    header: [
      { kind: 'block', role: 'table', children: [...headers.values()].map(({ node }) => node) },
    ],
    rows: [...lines].flatMap(([key, [first]]) => {
      const node = body.get(key)?.node;
      return first && node ? [{ ...first, across: 0, nodes: [node] }] : [];
    }),
  };
}

function passedIn({ isUpward, drift }: Reading, scroller: Element): number {
  const offset = offsetFromStart(scroller, 'y');
  return drift + (isUpward ? scroller.scrollHeight - scroller.clientHeight - offset : offset);
}

export async function lookAtList(): Promise<ListLook> {
  const state = current();
  const { shape, scroller, sideways, beforeWheel } = state;
  const { clientHeight: view } = scroller;
  const placed = takeReady(rowsAhead(state), view);
  if (beforeWheel) {
    // With no row in common, some may have gone by unseen.
    const shift = shiftSince(beforeWheel.ahead, placed) ?? state.step + view * 2;
    state.drift += beforeWheel.passed + shift - passedIn(state, scroller);
  }
  const passed = passedIn(state, scroller);
  const isShifted = beforeWheel !== undefined && Math.abs(passed - beforeWheel.passed) > 1;
  const rows = placed.map(({ element, ahead, box }): ListRow => ({
    nodes: sideways ? [] : nodesOf(element),
    id: `${idOf(element)} ${element.textContent}`,
    along: passed + ahead,
    across: box.left,
    height: box.height,
    index: indexOf(element),
  }));
  const last = placed.findLast(({ element }) => element.textContent.trim())?.ahead ?? 0;
  state.step = last > 1 ? last : view * STEP_SHARE;

  const texts = placed.map(({ element }) => element.textContent.trim());
  const headers = shape.headers();
  const total = shape.statedCount() - new Set(headers.map((row) => indexOf(row) ?? row)).size;
  return {
    header: [{ kind: 'block', role: 'table', children: headers.flatMap(nodesOf) }],
    rows,
    ...(sideways && (await wideRows(state, sideways, rows))),
    total: total > 0 ? total : undefined,
    mayBeWaiting: texts.some((text, at) => !text || text === texts[at - 1]),
    view,
    isShifted,
  };
}

export function advanceList(): ContentResult<'advanceList'> {
  const state = current();
  const { scroller, isUpward, step } = state;
  const [before, way] = [scroller.scrollTop, isUpward ? -1 : 1];
  state.beforeWheel = undefined;
  if (!state.isByWheel) scroller.scrollBy({ top: way * step, behavior: 'instant' });
  if (scroller.scrollTop !== before) return true;
  const row = state.shape.rows()[0];
  // A shorter step, since a page may make more of it.
  const deltaY = way * Math.max(step - scroller.clientHeight / 2, scroller.clientHeight / 3);
  const holder = (scroller === rootScroller() && row && wheelPaneAround(row)) || scroller;
  const turn = row && hearsWheel(row) && turnOver(holder, 0, deltaY);
  if (!turn) return false;
  const ahead = aheadByText(rowsAhead(state));
  if (ahead.size > 0) state.beforeWheel = { ahead, passed: passedIn(state, scroller) };
  return turn;
}
