import type { BlockNode } from '../../view/nodes.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { TABLES } from '../dom/roles.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { scrolls } from './scrolling.ts';

const PAGERS = ':is([class*=pagin i], [class*=pager i], [class*=paging i], [aria-label*=pagin i])';
const PAGE_TURNERS = `a[rel=next], a[rel=prev], ${PAGERS} :is(a[href], button:enabled, [role=button])`;
const MAX_CLIMB = 4;

function hasPager(table: Element): boolean {
  const signs = selectByMarkup(table.getRootNode() as ParentNode, `a[rel], ${PAGERS}`);
  if (signs.length === 0) return false;
  for (const ancestor of selfAndAncestors(table).take(MAX_CLIMB)) {
    if (selectByMarkup(ancestor, TABLES).length > 1) return false;
    const turners = [...ancestor.querySelectorAll(PAGE_TURNERS)];
    if (turners.some((turner) => turner.checkVisibility())) return true;
  }
  return false;
}

/** A virtual table keeps room for the rows that it has not drawn. */
function keepsEmptyRoom(table: Element): boolean {
  const rows = table.querySelectorAll(TABLE_ROWS);
  const pane = selfAndAncestors(rows[rows.length - 1] ?? null)
    .take(MAX_CLIMB + 2)
    .find((each) => scrolls(each, 'y'));
  if (!pane || pane.textContent.length > table.textContent.length * 1.2) return false;
  const drawn = [...rows].reduce(
    (sum, row) => sum + (row.textContent.trim() ? row.clientHeight : 0),
    0,
  );
  return pane.scrollHeight > drawn * 2 + pane.clientHeight;
}

/** Why a table may have more rows than the page holds. */
export function missingRowsOf(table: Element): BlockNode['missing'] {
  if (keepsEmptyRoom(table)) return 'undrawn';
  return hasPager(table) ? 'paged' : undefined;
}
