import type { BlockNode } from '../../view/nodes.ts';

const CELL_ROLES = /^(cell|gridcell|columnheader|rowheader)$/;
const INDENTED = /\n( {2}|\t)[ \t]*\S/;

function numberIn(text: string | null): number | undefined {
  return text && /^-?\d+$/.test(text) ? Number(text) : undefined;
}

function itemNumber(item: Element, style: CSSStyleDeclaration): number | undefined {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || style.listStyleType === 'none') return undefined;
  // Counting each item's place anew would take quadratic time on a long list.
  const previous = item.previousElementSibling;
  const known = previous && itemNumbers.get(previous);
  const number = known ? known + 1 : list.start + Array.prototype.indexOf.call(list.children, item);
  itemNumbers.set(item, number);
  return number;
}

let itemNumbers = new WeakMap<Element, number>();

export function forgetItemNumbers(): void {
  itemNumbers = new WeakMap();
}

function isColumnHeader(cell: Element, role: string): boolean {
  if (cell.localName !== 'th') return role === 'columnheader';
  return cell.closest('thead') !== null || !cell.parentElement?.querySelector(':scope > td');
}

function hasIndentedLine({ childNodes }: Element): boolean {
  return [...childNodes].some((node) => node instanceof Text && INDENTED.test(node.data.trim()));
}

/** Its white space counts. */
export function isCode(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.localName === 'pre') return true;
  const keepsSpaces = style.whiteSpaceCollapse === 'preserve' && style.display === 'block';
  return (
    keepsSpaces &&
    (/mono|courier|consolas/i.test(style.fontFamily) || hasIndentedLine(element)) &&
    !element.querySelector('button, input, textarea, table') &&
    !element.matches('textarea, [contenteditable]')
  );
}

/** The block that an element makes in the view. Undefined for one that flows in a line. */
export function blockOf(
  element: Element,
  role: string,
  style: CSSStyleDeclaration,
): BlockNode | undefined {
  const block = (fields: Omit<BlockNode, 'kind' | 'children'>): BlockNode => ({
    kind: 'block',
    ...fields,
    children: [],
  });

  if (role === 'heading') {
    const level = numberIn(element.ariaLevel) ?? numberIn(element.localName.slice(1)) ?? 2;
    return block({ role: 'heading', rank: Math.min(6, Math.max(1, level)) });
  }
  if (/^(table|grid|treegrid)$/.test(role)) {
    return block({
      role: 'table',
      rowCount: numberIn(element.ariaRowCount),
      columnCount: numberIn(element.ariaColCount),
    });
  }
  if (role === 'row') return block({ role: 'row', rank: numberIn(element.ariaRowIndex) });
  if (CELL_ROLES.test(role)) {
    return block({
      role: 'cell',
      rank: numberIn(element.ariaColIndex),
      isHeader: isColumnHeader(element, role) || undefined,
    });
  }
  if (isCode(element, style)) return block({ role: 'code' });
  if (element.localName === 'br') return block({ role: 'group' });

  const { display } = style;
  if (
    display.startsWith('inline') ||
    display === 'contents' ||
    display.startsWith('ruby') ||
    display === 'math'
  ) {
    return undefined;
  }
  const standsInRow =
    style.float !== 'none' ||
    /flex/.test(getComputedStyle(element.parentElement ?? element).display);
  if (role === 'listitem' && (!standsInRow || element.clientWidth > 300)) {
    return block({ role: 'item', rank: itemNumber(element, style) });
  }
  const isStrip =
    display === 'table-row' || (display === 'flex' && style.flexDirection.startsWith('row'));
  return block({ role: isStrip ? 'strip' : 'group' });
}
