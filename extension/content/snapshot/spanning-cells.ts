// Keeps each value of a table in its column, where cells span several rows or columns.
import { shorten } from '../../../bridge/protocol/text.ts';
import type { BlockNode } from '../../view/nodes.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { TABLES } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { seenText } from '../dom/seen-text.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { gridOf, ownParts } from '../dom/table-grid.ts';
import { rawValueOf } from './controls.ts';

const ACROSS = '[colspan]:not([colspan="1"]), [aria-colspan]';
export const SPANS_DOWN = '[rowspan]:not([rowspan="1"]), [aria-rowspan]';
const MAX_REPEATED_CHARS = 60;

/** A place in a row that a cell covers, other than the one where it starts. */
export interface Repeat {
  repeats: Element | undefined;
  isBeside?: boolean;
}

type Line = (Element | undefined)[];

/** It holds for one walk. */
export class SpanningCells {
  /** For a group of rows in which a cell spans downwards, the cells of each row. */
  readonly #groups = new Map<Element, Map<Element, Line> | undefined>();

  /** The row's cells and the repeats between them. Undefined if it has no repeats. */
  partsOf(row: Element): (Element | Repeat)[] | undefined {
    const [group, table] = [row.parentElement, row.closest(TABLES)];
    if (!group || !table) return undefined;
    if (!this.#groups.has(group)) {
      const spansDown = selectByMarkup(group, SPANS_DOWN).length > 0;
      const rows = spansDown ? ownParts(table, group, TABLE_ROWS) : undefined;
      const grid = rows && gridOf(table, rows);
      this.#groups.set(
        group,
        rows ? new Map(rows.map((each, at) => [each, grid?.[at] ?? []])) : undefined,
      );
    }
    const line =
      this.#groups.get(group)?.get(row) ?? (row.querySelector(ACROSS) && gridOf(table, [row])[0]);
    // One cell for a whole row names a group, or holds a part of the page.
    if (!line || new Set(line).size === 1) return undefined;
    const parts = Array.from(line, (cell, at) =>
      cell && row.contains(cell) && cell !== line[at - 1]
        ? cell
        : { repeats: cell, isBeside: cell === line[at - 1] },
    );
    return parts.every((part) => part instanceof Element) ? undefined : parts;
  }
}

export function repeatNode({ repeats, isBeside }: Repeat): BlockNode {
  const field = repeats?.querySelector('input:not([type=hidden]), select, textarea');
  const value = field?.checkVisibility() && !isSecret(field) ? rawValueOf(field) : '';
  const text = repeats ? shorten(seenText(repeats).seen || value, MAX_REPEATED_CHARS) : '';
  const isNumber = /\d/.test(text) && !/\p{L}{4}/u.test(text) && repeats?.localName !== 'th';
  return {
    kind: 'block',
    role: 'cell',
    isRepeat: true,
    isMergedNumber: (isBeside && isNumber) || undefined,
    children: [{ kind: 'text', text }],
  };
}
