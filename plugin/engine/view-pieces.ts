// Cuts a view's lines into the pieces that a fold can leave out.
import { note } from '../../bridge/protocol/text.ts';

/** A control with more beside it stands in the page's own text. */
const MAX_CHARS_PER_CONTROL = 120;
/** Fields, panes and dialogs are always shown. */
const FOLDED_ROLES = /^(link|button|clickable|tab|menuitem|treeitem|img)$/;
/** A page's own text cannot match, since the extension escapes it. */
const CONTROL = /\[(\d+)\] (\p{L}[\w-]*)(?: ("(?:[^"\\]|\\.)*"))?/gu;
/** A row, an item or a heading would lose its mark if it were cut. */
const MARKED_LINE = /^\s*([|#-]|\d+\.)/;
const TABLE_RULE = /^\s*\|-/;

export interface Control {
  ref: number;
  role: string;
  /** With its quotes, or empty. */
  name: string;
}

/** A line, or a control with the text that follows it. */
export interface Piece {
  text: string;
  endsLine: boolean;
  controls: Control[];
  mayFold: boolean;
}

function pieceOf(text: string, found: RegExpExecArray[], endsLine: boolean): Piece {
  const controls = found.map(([, ref, role = '', name = '']) => ({ ref: Number(ref), role, name }));
  const mayFold =
    controls.length > 0 &&
    text.length <= MAX_CHARS_PER_CONTROL * controls.length &&
    controls.every(({ role }) => FOLDED_ROLES.test(role));
  return { text, endsLine, controls, mayFold };
}

export function piecesOf(lines: string[]): Piece[] {
  return lines.flatMap((line, at) => {
    const found = [...line.matchAll(CONTROL)];
    // The rows of a table cannot be read without its header.
    if (line.trimStart().startsWith(note('')) || TABLE_RULE.test(lines[at + 1] ?? '')) {
      return { ...pieceOf(line, found, true), mayFold: false };
    }
    if (found.length === 0 || MARKED_LINE.test(line)) return pieceOf(line, found, true);
    return found.map((control, index) => {
      const end = found[index + 1]?.index;
      return pieceOf(line.slice(index && control.index, end), [control], end === undefined);
    });
  });
}
