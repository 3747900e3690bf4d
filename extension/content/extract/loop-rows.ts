// The rows that a recipe's loop goes through.
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { ItemFields } from '../../view/column-names.ts';
import { elementOf, handleOf, resolveRoot } from '../dom/handles.ts';
import { drawnText } from '../dom/names.ts';
import { TABLES } from '../dom/roles.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { findAll, isBadSelector } from '../locate/find-all.ts';
import { isDisabled } from '../snapshot/controls.ts';
import { isHeader } from './list-shape.ts';
import { fieldsOf } from './records.ts';
import { type Row, rowsOfTable } from './tables.ts';

const SWITCHED_OFF = /(^|[\s_-])disabled\b/;

/** Empty for a row that has no such part, as a line of totals has not. */
function keyOf(row: Element, css: string | undefined): string {
  if (css === undefined) return drawnText(row);
  const [part] = findAll(row, { css });
  return part ? drawnText(part) : '';
}

/** A grid keeps its rows in any order, and places them by their style. */
function inDrawnOrder(rows: Element[]): Element[] {
  const isGrid = rows.every((row) => row.ariaRowIndex !== null);
  return isGrid ? rows.sort((a, b) => Number(a.ariaRowIndex) - Number(b.ariaRowIndex)) : rows;
}

function fieldReader(): (row: Element) => ItemFields {
  const tables = new Map<Element, Map<Element, Row>>();
  return (row) => {
    const table = row.matches(TABLE_ROWS) && row.closest(TABLES);
    if (table && !tables.has(table)) tables.set(table, rowsOfTable(table, { withLinks: true }));
    const cells = table && tables.get(table)?.get(row);
    return cells
      ? Object.entries(cells).map(([name, value]) => [name, { name, value }])
      : [...fieldsOf(row)];
  };
}

export function listRows({
  query,
  key,
  withFields,
}: ContentArgs<'listRows'>): ContentResult<'listRows'> {
  const root = resolveRoot(query.within);
  const readFields = fieldReader();
  try {
    const found = (root ? findAll(root, query) : []).filter((row) => !isHeader(row));
    return inDrawnOrder(found).flatMap((row) => {
      const text = keyOf(row, key);
      if (!text) return [];
      return {
        handle: handleOf(row, 'generic', ''),
        key: text,
        place: row.ariaRowIndex ?? undefined,
        fields: withFields ? readFields(row) : undefined,
      };
    });
  } catch (error) {
    if (isBadSelector(error)) return { badSelector: [query.css, key].filter(Boolean).join(' ') };
    throw error;
  }
}

export function rowNow({ handle, key }: ContentArgs<'rowNow'>): ContentResult<'rowNow'> {
  const row = elementOf(handle);
  return row ? { handle: handleOf(row, 'generic', ''), key: keyOf(row, key) } : null;
}

export function scrollToRow({ handle }: ContentArgs<'scrollToRow'>): boolean {
  const row = elementOf(handle);
  const before = row?.getBoundingClientRect().top;
  row?.scrollIntoView({ block: 'start', behavior: 'instant' });
  return row?.getBoundingClientRect().top !== before;
}

/** On a last page, "Next" is often only styled as switched off, or leads to that page again. */
export function leadsOn({ handle }: ContentArgs<'leadsOn'>): boolean {
  const control = elementOf(handle);
  if (!control || isDisabled(control)) return false;
  const classes = [control, control.parentElement].map((each) => each?.getAttribute('class'));
  const isThisPage =
    control instanceof HTMLAnchorElement &&
    control.href === location.href &&
    !/^#?$/.test(control.getAttribute('href') ?? '');
  // A style framework's `disabled:opacity-50` says only how it would look.
  const states = classes.join(' ').replace(/\S*:\S*/g, '');
  return !isThisPage && !SWITCHED_OFF.test(states);
}
