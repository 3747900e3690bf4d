import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { drawnText } from '../dom/names.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { CELLS, gridOf, ownParts } from '../dom/table-grid.ts';

export type Row = Record<string, string>;

const MAX_CELL_CHARS = 10_000;

export function shownText(element: Element): string {
  return drawnText(element, MAX_CELL_CHARS);
}

interface Cell {
  text: string;
  link?: string;
}

function readCell(cell: Element | undefined): Cell {
  return {
    text: cell ? shownText(cell) || (cell.querySelector('img')?.alt ?? '') : '',
    link: cell?.querySelector<HTMLAnchorElement>('a[href]')?.href,
  };
}

/** Each row under the header, by its element. */
export function rowsOfTable(table: Element, { withLinks = false } = {}): Map<Element, Row> {
  const rows = ownParts(table, table, TABLE_ROWS);
  const isHeader = (row: Element, index: number): boolean => {
    if (row.parentElement?.localName === 'thead') return true;
    const cells = ownParts(table, row, CELLS);
    // Below the first, a row of one cell names a group.
    if (index > 0 && cells.length === 1) return false;
    const isCorner = (cell: Element, column: number): boolean =>
      column === 0 && cells.length > 1 && shownText(cell) === '';
    return cells.every(
      (cell, column) => cell.matches('th, [role=columnheader]') || isCorner(cell, column),
    );
  };
  const firstBody = rows.findIndex((row, index) => !isHeader(row, index));
  const grid = gridOf(table, rows).map((line) => Array.from(line, readCell));
  const headers = grid.splice(0, firstBody < 0 ? rows.length : firstBody);
  const names: string[] = [];
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  for (let column = 0; column < width; column += 1) {
    const name = [...new Set(headers.map((line) => line[column]?.text))].join(' ').trim();
    // A key that is a number would be moved to the front of its object.
    const key = /^\d+$/.test(name) ? `${name}.` : name;
    names.push(key && !names.includes(key) ? key : `${key || 'column'} ${column + 1}`);
  }
  const fieldsOf = (name: string, { text, link }: Cell = { text: '' }): [string, string][] =>
    withLinks && link
      ? [
          [name, text],
          [`${name} url`, maskUrl(link)],
        ]
      : [[name, text]];
  const body = rows.slice(headers.length).flatMap((row, at): [Element, Row][] => {
    const line = grid[at] ?? [];
    const fields = names.flatMap((name, column) => fieldsOf(name, line[column]));
    return line.some((cell) => cell.text !== '') ? [[row, Object.fromEntries(fields)]] : [];
  });
  return new Map(body);
}

export function readTable(...args: Parameters<typeof rowsOfTable>): Row[] {
  return [...rowsOfTable(...args).values()];
}
