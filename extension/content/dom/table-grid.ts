import { TABLES } from './roles.ts';
import { isRendered } from './tree.ts';

const MAX_SPAN = 100;

export const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

/** Those of a table inside it are left out. */
export function ownParts(table: Element, holder: Element, selector: string): Element[] {
  return [...holder.querySelectorAll(selector)].filter(
    (part) => part.parentElement?.closest(TABLES) === table && isRendered(part),
  );
}

/** The cell in each column of each row. One that spans several rows or columns is in each of them. */
export function gridOf(table: Element, rows: Element[]): (Element | undefined)[][] {
  // A row may leave a cell out, and say which columns the others are in.
  const stated = rows
    .flatMap((row) => [...row.querySelectorAll('[aria-colindex]')])
    .map((cell) => Number(cell.ariaColIndex));
  const columns = [...new Set(stated)].sort((a, b) => a - b);
  const grid = rows.map((): Element[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of ownParts(table, row, CELLS)) {
      left = Math.max(left, columns.indexOf(Number(cell.ariaColIndex)));
      while (grid[top]?.[left] !== undefined) left += 1;
      const { colSpan = Number(cell.ariaColSpan) || 1, rowSpan = Number(cell.ariaRowSpan) || 1 } =
        cell as Partial<HTMLTableCellElement>;
      // A span ends with its group of rows, and one of 0 goes that far.
      const end = rowSpan === 0 ? rows.length : top + rowSpan;
      for (let at = top; at < end && rows[at]?.parentElement === row.parentElement; at += 1) {
        for (let across = 0; across < Math.min(colSpan, MAX_SPAN); across += 1) {
          (grid[at] ?? [])[left + across] = cell;
        }
      }
    }
  }
  return grid;
}
