// A search for some text need not read the rows of a long table that cannot hold it.
import { canSpell, squeezed } from '../../view/spelling.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { roleOf } from '../dom/roles.ts';
import { isRendered, shadowRootOf } from '../dom/tree.ts';
import { shownLocatorName } from '../locate/locator-names.ts';
import { rawValueOf } from './controls.ts';
import { SPANS_DOWN } from './spanning-cells.ts';

/** A table's first rows decide how it, and what is around it, is laid out. */
const ALWAYS_READ = 40;
const MAX_DEPTH = 20;
/** A longer text may be shown in part. */
const MAX_PIECE_CHARS = 400;
const PLAIN_TAGS = new Set(
  'tr td a span div p b i em strong small code time br button input img svg g path use title'.split(
    ' ',
  ),
);
/** These bring in words from elsewhere, or bear on other rows. */
const NOT_PLAIN =
  /^(role|contenteditable|colspan|aria-(labelledby|owns|rowindex|colindex|colspan))$/;
const NEVER_SHOWN = /^(href|class|style|type|d)$/;

/** A quick look that may also find an ornament, or text that is not shown. */
function mayGenerateText(element: Element): boolean {
  const isWritten = (pseudo: string): boolean =>
    !/^(none|normal|"")?$/.test(getComputedStyle(element, pseudo).content);
  return isWritten('::before') || isWritten('::after');
}

/**
 * Adds every piece that the element's words in a view could be made of. Returns whether it draws
 * words, or undefined if its pieces cannot be told.
 */
function addPieces(element: Element, pieces: string[], depth: number): boolean | undefined {
  const tag = element.localName;
  const isRowHeader = tag === 'th' && element.nextElementSibling?.localName === 'td';
  if (!(PLAIN_TAGS.has(tag) || isRowHeader) || (tag === 'tr' && depth > 0)) return undefined;
  if (depth > MAX_DEPTH || shadowRootOf(element) || mayGenerateText(element)) return undefined;
  if (tag === 'button' && (element as HTMLButtonElement).labels.length > 0) return undefined;
  for (const name of element.getAttributeNames()) {
    if (NOT_PLAIN.test(name)) return undefined;
    if (!NEVER_SHOWN.test(name)) pieces.push(element.getAttribute(name) ?? '');
  }

  let hasWords = false;
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.nodeValue ?? '';
      if (text.length > MAX_PIECE_CHARS) return undefined;
      pieces.push(text);
      hasWords ||= /[\p{L}\p{N}]/u.test(text);
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      const inner = addPieces(node as Element, pieces, depth + 1);
      if (inner === undefined) return undefined;
      hasWords ||= inner;
    }
  }
  if (tag === 'input') pieces.push(rawValueOf(element));
  if (!isRendered(element)) return false;
  // With no words of its own, it may be named by a label or by its icon. A cell has no name.
  const isNamed = hasWords || /^t[rdh]$/.test(tag) || /[\p{L}\p{N}]/u.test(element.ariaLabel ?? '');
  if (!isNamed) {
    pieces.push(shownLocatorName(element, tag === 'input' ? roleOf(element) : 'clickable'));
  }
  return hasWords;
}

/** It holds for one walk. */
export class RowFilter {
  readonly #sought: string;
  readonly #rowsRead = new Map<Element, number>();

  constructor(sought: string) {
    this.#sought = squeezed(sought);
  }

  /** True only where it is certain. */
  cannotMatch(row: Element): boolean {
    const group = row.localName === 'tr' && row.parentElement;
    // A name that was cut short ends in a mark that no piece has.
    if (!group || this.#sought.includes('…') || row.closest('thead')) return false;
    const count = (this.#rowsRead.get(group) ?? 0) + 1;
    this.#rowsRead.set(group, count);
    if (count <= ALWAYS_READ || selectByMarkup(group, SPANS_DOWN).length > 0) return false;
    const pieces: string[] = [];
    return addPieces(row, pieces, 0) !== undefined && !canSpell(this.#sought, pieces.map(squeezed));
  }
}
