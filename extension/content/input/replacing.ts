// Selects one piece of a field's text, so that the rest need not be written again.
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { wholeTextOf } from '../dom/editor-text.ts';
import { editorKindOf, editorOf } from '../dom/editors.ts';
import { askEditor } from '../dom/probes.ts';
import { isRendered, nodesUnder } from '../dom/tree.ts';
import { rawValueOf } from '../snapshot/controls.ts';
import { usable } from './fields.ts';

type Span = [start: number, end: number];

/** `gap` is the pattern that white space in the piece stands for. With none, only line breaks are free. */
function spansOf(text: string, piece: string, gap?: string): Span[] {
  const escaped = piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const source = gap ? escaped.replace(/\s+/g, gap) : escaped.replace(/\r\n?|\n/g, '\\r?\\n');
  return [...text.matchAll(new RegExp(source, 'g'))].map(({ 0: found, index }) => [
    index,
    index + found.length,
  ]);
}

/** Paragraphs have nothing between them in the markup. */
function selectInMarkup(editor: Element, piece: string): boolean {
  const texts = [...nodesUnder(editor, isRendered)].filter((node) => node instanceof Text);
  const [span, ...others] = spansOf(texts.map(({ data }) => data).join(''), piece, '\\s*');
  if (!span || others.length > 0) return false;
  const [start, end] = span;
  const range = new Range();
  let passed = 0;
  for (const node of texts) {
    const until = passed + node.length;
    if (start >= passed && start < until) range.setStart(node, start - passed);
    if (end > passed && end <= until) range.setEnd(node, end - passed);
    passed = until;
  }
  getSelection()?.removeAllRanges();
  getSelection()?.addRange(range);
  return true;
}

/** An editor whose model is out of reach still answers a copy. The system's clipboard has no part in this. */
function copiedFrom(field: Element): string {
  const clipboardData = new DataTransfer();
  field.dispatchEvent(
    new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  return clipboardData.getData('text/plain');
}

/** In a code editor, all of the text must have been selected beforehand. */
export function selectPiece({
  handle,
  piece,
  text,
}: ContentArgs<'selectPiece'>): ContentResult<'selectPiece'> {
  const field = usable(handle, true);
  if (!(field instanceof Element)) return field;
  const kind = editorKindOf(field);
  const model = wholeTextOf(field);
  const before = model ?? (kind === 'code' ? copiedFrom(field) : rawValueOf(field));
  const isRich = kind !== undefined && kind !== 'code';
  const spans = spansOf(before, piece, isRich ? '\\s+' : undefined);
  const [span] = spans;
  if (!span || spans.length > 1) return { count: spans.length };

  const whole = before.slice(0, span[0]) + text + before.slice(span[1]);
  const editor = editorOf(field);
  if (editor && model !== undefined) askEditor(editor.container, { select: span });
  else if (isRich) return selectInMarkup(field, piece) ? { whole, isSelected: true } : { count: 0 };
  else if (kind === 'code') return { whole, isSelected: false };
  // Chrome lets no script select a part of an address or a number.
  else if ((field as HTMLInputElement).selectionStart === null) return { whole, isSelected: false };
  else (field as HTMLInputElement).setSelectionRange(...span);
  return { whole, isSelected: true };
}
