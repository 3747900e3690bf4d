// Selects one piece of a field's text, so that the rest need not be written again.
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { wholeTextOf } from '../dom/editor-text.ts';
import { editorKindOf, editorOf } from '../dom/editors.ts';
import { askEditor } from '../dom/probes.ts';
import { isRendered, nodesUnder } from '../dom/tree.ts';
import { rawValueOf } from '../snapshot/controls.ts';
import { usable } from './fields.ts';

const MAX_COUNTED = 1000;

type Span = [start: number, end: number];

/** `gap` is the pattern that white space in the piece stands for. With none, only line breaks are free. */
function spansOf(text: string, piece: string, gap?: string): Span[] {
  const escaped = piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const source = gap ? escaped.replace(/\s+/g, gap) : escaped.replace(/\r\n?|\n/g, '\\r?\\n');
  // By looking ahead, so that matches which overlap count too.
  const pattern = new RegExp(`(?=(${source}))`, 'g');
  return [...text.matchAll(pattern).take(MAX_COUNTED)].map(({ 1: found = '', index }) => [
    index,
    index + found.length,
  ]);
}

function selectInMarkup(editor: Element, piece: string): boolean {
  let text = '';
  const starts = new Map<Text, number>();
  for (const node of nodesUnder(editor, isRendered)) {
    if (node instanceof Text) starts.set(node, (text += node.data).length - node.length);
    const isBreak =
      node instanceof Element &&
      (node.localName === 'br' || getComputedStyle(node).display !== 'inline');
    if (isBreak) text += '\n';
  }
  const [span, ...others] = spansOf(text, piece, '\\s+');
  if (!span || others.length > 0) return false;
  const touched = [...starts].filter(([node, at]) => at < span[1] && at + node.length > span[0]);
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || !last) return false;
  const [from, to] = [Math.max(0, span[0] - first[1]), Math.min(last[0].length, span[1] - last[1])];
  getSelection()?.setBaseAndExtent(first[0], from, last[0], to);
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

export function selectPiece({
  handle,
  piece,
  text,
  isAllSelected,
}: ContentArgs<'selectPiece'>): ContentResult<'selectPiece'> {
  const field = usable(handle, true);
  if (!(field instanceof Element)) return field;
  const kind = editorKindOf(field);
  const model = wholeTextOf(field);
  if (kind === 'code' && model === undefined && !isAllSelected) return { needsAllSelected: true };
  const before = model ?? (kind === 'code' ? copiedFrom(field) : rawValueOf(field));
  const isRich = kind !== undefined && kind !== 'code';
  const spans = spansOf(before, piece, isRich ? '\\s+' : undefined);
  const [span] = spans;
  if (!span || spans.length > 1) return { count: spans.length };

  const whole = before.slice(0, span[0]) + text + before.slice(span[1]);
  const { maxLength = -1 } = field as Partial<HTMLInputElement>;
  if (!kind && maxLength >= 0 && whole.length > maxLength) return { maxLength };
  const editor = editorOf(field);
  if (editor && model !== undefined) askEditor(editor.container, { select: span });
  else if (isRich) return selectInMarkup(field, piece) ? { whole, isSelected: true } : { count: 0 };
  else if (kind === 'code') return { whole, isSelected: false };
  // Chrome lets no script select a part of an address or a number.
  else if ((field as HTMLInputElement).selectionStart === null) return { whole, isSelected: false };
  else (field as HTMLInputElement).setSelectionRange(...span);
  return { whole, isSelected: true };
}
