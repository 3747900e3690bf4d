// Puts a note in the place of the controls that an earlier view has shown in the same way, under the same refs.
import { note } from '../../bridge/protocol/text.ts';

const MIN_CONTROLS = 3;
/** A fold that saves less is not worth the reader's look back. */
const MIN_SAVED_CHARS = 25;
/** A control with more beside it stands in the page's own text. */
const MAX_CHARS_PER_CONTROL = 120;
/** Each has to stay in the conversation for as long as the folded view does. */
export const MAX_SOURCES = 3;
/** Fields, panes and dialogs are always shown. */
const FOLDED_ROLES = /^(link|button|clickable|tab|menuitem|treeitem|img)$/;
/** A page's own text cannot match, since the extension escapes it. */
const CONTROL = /\[(\d+)\] (\p{L}[\w-]*)( "(?:[^"\\]|\\.)*")?/gu;
/** A row, an item or a heading would lose its mark if it were cut. */
const MARKED_LINE = /^\s*([|#-]|\d+\.)/;
const TABLE_RULE = /^\s*\|-/;

/** A view's lines as the model was given them. */
export interface Source {
  stateId: string;
  lines: string[];
}

export interface Folded {
  lines: string[];
  /** The states whose lines the notes stand for. */
  restsOn: string[];
}

/** A line, or a control with the text that follows it. */
interface Piece {
  text: string;
  endsLine: boolean;
  /** None if it may not be folded. */
  controls: { ref: number; name: string }[];
}

function piecesOf(lines: string[]): Piece[] {
  return lines.flatMap((line, at) => {
    const found = [...line.matchAll(CONTROL)];
    const isKept = line.trimStart().startsWith(note('')) || TABLE_RULE.test(lines[at + 1] ?? '');
    if (isKept || found.length === 0) return [{ text: line, endsLine: true, controls: [] }];
    const groups = MARKED_LINE.test(line) ? [found] : found.map((each) => [each]);
    return groups.map((group, index) => {
      const end = groups[index + 1]?.[0]?.index;
      const text = line.slice(index === 0 ? 0 : group[0]?.index, end);
      const first = Number(group[0]?.[1]);
      const mayFold =
        text.length <= MAX_CHARS_PER_CONTROL * group.length &&
        group.every(
          ([, ref, role = ''], n) => FOLDED_ROLES.test(role) && Number(ref) === first + n,
        );
      const controls = group.map(([, ref, , name = '']) => ({ ref: Number(ref), name }));
      return { text, endsLine: end === undefined, controls: mayFold ? controls : [] };
    });
  });
}

/** The pieces from `start` on that the source has too. Their refs count up by one, so that two numbers name them all. */
function sharedFrom(pieces: Piece[], start: number, source: Piece[]): Piece[] {
  const shared: Piece[] = [];
  let ref = pieces[start]?.controls[0]?.ref;
  if (ref === undefined) return shared;
  const from = source.findIndex(({ controls }) => controls[0]?.ref === ref);
  for (const piece of from === -1 ? [] : pieces.slice(start)) {
    const old = source[from + shared.length];
    if (piece.controls[0]?.ref !== ref || piece.text !== old?.text) break;
    if (piece.endsLine !== old.endsLine) break;
    shared.push(piece);
    ref += piece.controls.length;
  }
  return shared;
}

/** Undefined when nothing is worth folding. */
export function fold(lines: string[], sources: Source[]): Folded | undefined {
  const pieces = piecesOf(lines);
  const known = sources.map((source) => ({ ...source, pieces: piecesOf(source.lines) }));
  const restsOn = new Set<string>();
  let lastNamed: string | undefined;

  const foldAt = (start: number): { line: string; count: number } | undefined => {
    const [best] = known
      .filter(({ stateId }) => restsOn.size < MAX_SOURCES || restsOn.has(stateId))
      .map(({ stateId, pieces: old }) => ({ stateId, shared: sharedFrom(pieces, start, old) }))
      .sort((a, b) => b.shared.length - a.shared.length);
    const controls = best?.shared.flatMap((piece) => piece.controls) ?? [];
    if (!best || controls.length < MIN_CONTROLS) return undefined;
    const range = [controls[0], controls.at(-1)].map((end) => `[${end?.ref}]${end?.name}`);
    const lead =
      best.stateId === lastNamed
        ? 'Also not repeated'
        : `Not repeated from ${best.stateId}, refs still work`;
    const text = best.shared.map((piece) => piece.text).join('');
    const line = `${/^ */.exec(text)?.[0]}${note(`${lead}: ${range.join(' to ')}`)}`;
    if (text.length - line.length < MIN_SAVED_CHARS) return undefined;
    restsOn.add((lastNamed = best.stateId));
    return { line, count: best.shared.length };
  };

  const shown: string[] = [];
  let open = '';
  let next = 0;
  for (const [at, { text, endsLine }] of pieces.entries()) {
    if (at < next) continue;
    const folded = foldAt(at);
    if (folded) {
      shown.push(...(open ? [open.trimEnd()] : []), folded.line);
      next = at + folded.count;
    } else if (endsLine) shown.push(open + text);
    open = folded || endsLine ? '' : open + text;
  }
  return restsOn.size > 0 ? { lines: shown, restsOn: [...restsOn] } : undefined;
}
