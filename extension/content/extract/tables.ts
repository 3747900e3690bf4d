import { isRendered } from '../dom.ts';
import { drawnText } from '../names.ts';

export type Row = Record<string, string>;

const MAX_CELL_CHARS = 10_000;
const MAX_SPAN = 100;

export const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

export function shownText(element: Element): string {
  return drawnText(element, MAX_CELL_CHARS);
}

function ownParts(table: Element, holder: Element, selector: string): Element[] {
  return [...holder.querySelectorAll(selector)].filter(
    (part) => part.parentElement?.closest(TABLES) === table && isRendered(part),
  );
}

/** A cell that spans several rows or columns is in each of them. */
function gridOf(table: Element, rows: Element[]): string[][] {
  const grid = rows.map((): string[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of ownParts(table, row, CELLS)) {
      while (grid[top]?.[left] !== undefined) left += 1;
      const { colSpan = 1, rowSpan = 1 } = cell as Partial<HTMLTableCellElement>;
      const text = shownText(cell);
      for (const line of grid.slice(top, top + Math.max(1, rowSpan))) {
        for (let across = 0; across < Math.min(colSpan, MAX_SPAN); across += 1) {
          line[left + across] = text;
        }
      }
    }
  }
  return grid;
}

export function readTable(table: Element): Row[] {
  const rows = ownParts(table, table, 'tr, [role=row]');
  const isHeader = (row: Element): boolean =>
    row.parentElement?.localName === 'thead' ||
    ownParts(table, row, CELLS).every((cell) => cell.matches('th, [role=columnheader]'));
  const firstBody = rows.findIndex((row) => !isHeader(row));
  const grid = gridOf(table, rows);
  const headers = grid.splice(0, firstBody < 0 ? rows.length : firstBody);
  const names: string[] = [];
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  for (let column = 0; column < width; column += 1) {
    const name = [...new Set(headers.map((line) => line[column]))].join(' ').trim();
    // A key that is a number would be moved to the front of its object.
    const key = /^\d+$/.test(name) ? `${name}.` : name;
    names.push(key && !names.includes(key) ? key : `${key || 'column'} ${column + 1}`);
  }
  return grid.map((line) =>
    Object.fromEntries(names.map((name, column) => [name, line[column] ?? ''])),
  );
}
