// A wide grid draws only the columns that show, so it is scrolled sideways at each look.
import { STEP_SHARE } from '../../messages/content.ts';
import type { BlockNode, PageNode } from '../../view/nodes.ts';
import { CELLS } from '../dom/table-grid.ts';
import { nextFrame } from '../dom/tree.ts';
import { offsetFromStart } from '../snapshot/scrolling.ts';

const MAX_STOPS = 200;
const DRAWING_FRAMES = 6;

export function cellsOf(row: Element): Element[] {
  const cells = [...row.querySelectorAll(CELLS)];
  return cells.length > 0 ? cells : [...row.children];
}

/** Resolves once what `read` gives has changed and then stayed the same, or after a few frames. */
async function awaitDrawing(read: () => string, before: string): Promise<void> {
  let last = before;
  for (let frames = 0; frames < DRAWING_FRAMES; frames += 1) {
    await nextFrame();
    const now = read();
    if (now !== before && now === last) return;
    last = now;
  }
}

/** Calls `visit` at each stop from the start of the rows to their end. */
export async function sweep(pane: Element, read: () => string, visit: () => void): Promise<void> {
  const move = async (left: number): Promise<boolean> => {
    const [before, drawn] = [pane.scrollLeft, read()];
    pane.scrollBy({ left, behavior: 'instant' });
    if (pane.scrollLeft === before) return false;
    await awaitDrawing(read, drawn);
    return true;
  };
  const way = getComputedStyle(pane).direction === 'rtl' ? -1 : 1;
  await move(-way * pane.scrollWidth);
  visit();
  for (
    let stops = 1;
    stops < MAX_STOPS && (await move(way * pane.clientWidth * STEP_SHARE));
    stops += 1
  ) {
    visit();
  }
}

/** Whether scrolling sideways brings other cells. It leaves the pane as it was. */
export async function drawsColumnsLate(pane: Element, read: () => string): Promise<boolean> {
  const [{ scrollLeft, scrollWidth }, before] = [pane, read()];
  const way = offsetFromStart(pane, 'x') > 0 ? -1 : 1;
  pane.scrollBy({ left: way * scrollWidth, behavior: 'instant' });
  await awaitDrawing(read, before);
  const drawn = read();
  pane.scrollTo({ left: scrollLeft, behavior: 'instant' });
  if (drawn !== before) await awaitDrawing(read, drawn);
  return drawn !== before;
}

/** The cells of one row, gathered over a sweep. */
export class WideRow {
  readonly #byColumn = new Map<number, PageNode[]>();
  readonly #met: { text: string; place: number; width: number }[] = [];
  /** A pinned cell shows the same at the same place on the screen, at each stop. */
  readonly #onScreen = new Map<Element, string>();

  add(cell: Element, pane: Element, read: (cell: Element) => PageNode[]): void {
    const { left, right } = cell.getBoundingClientRect();
    const look = `${Math.round(left)} ${cell.textContent}`;
    if (this.#onScreen.get(cell) === look || right <= left) return;
    this.#onScreen.set(cell, look);
    const isRightToLeft = getComputedStyle(pane).direction === 'rtl';
    const place = isRightToLeft ? -right - pane.scrollLeft : left + pane.scrollLeft;
    // A table that stays in place and swaps its cells is out by up to a cell's width.
    const width = right - left;
    const text = cell.textContent;
    const isKnown = this.#met.some(
      (met) => met.text === text && Math.abs(met.place - place) < Math.min(width, met.width) - 1,
    );
    const column = Number(cell.ariaColIndex) || Math.round(place / 4);
    if (this.#byColumn.has(column) || (isKnown && !cell.ariaColIndex)) return;
    this.#met.push({ text, place, width });
    this.#byColumn.set(column, read(cell));
  }

  get node(): BlockNode {
    const children = [...this.#byColumn]
      .sort(([a], [b]) => a - b)
      .map(([, nodes]): BlockNode => {
        const [only] = nodes;
        const isCell = nodes.length === 1 && only?.kind === 'block' && only.role === 'cell';
        return isCell ? only : { kind: 'block', role: 'cell', children: nodes };
      });
    return { kind: 'block', role: 'row', children };
  }
}
