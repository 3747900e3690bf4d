// Puts a note in the place of controls that an earlier view has shown in the same way.
import { note } from '../../bridge/protocol/text.ts';
import { type Control, type Piece, piecesOf } from './view-pieces.ts';

const MIN_CONTROLS = 3;
/** More than a bar of commands usually has. An editor's toolbar has that many, and is seldom used. */
const MIN_TOOLBAR_BUTTONS = 12;
/** A fold that saves less is not worth the reader's look back. */
const MIN_SAVED_CHARS = 25;
/** Each has to stay in the conversation for as long as the folded view does. */
export const MAX_SOURCES = 3;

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

interface Stretch {
  stateId: string;
  pieces: Piece[];
  keepsRefs: boolean;
}

/** The first pieces, as far as the source has them too. Their refs count up by one, so that two numbers name them all. */
function sameControls(pieces: Piece[], source: Piece[]): Piece[] {
  let next = pieces[0]?.controls[0]?.ref ?? 0;
  const from = source.findIndex(({ text }) => text === pieces[0]?.text);
  const end = pieces.findIndex(({ text, endsLine, controls, mayFold }, at) => {
    const old = from === -1 ? undefined : source[from + at];
    const isSame = old?.text === text && old.endsLine === endsLine;
    return !mayFold || !isSame || !controls.every(({ ref }) => ref === next++);
  });
  return end === -1 ? pieces : pieces.slice(0, end);
}

/** Undefined unless the piece is a button with a whole name and nothing else. */
function buttonName({ text, controls: [control] }: Piece): string | undefined {
  if (!control?.name || control.name.endsWith('…"')) return undefined;
  return text.trim() === `[${control.ref}] button ${control.name}` ? control.name : undefined;
}

/** The first pieces, as far as they are one line's buttons that the source has too, and that their names alone can find. */
function sameButtons(pieces: Piece[], source: Piece[], all: Control[]): Piece[] {
  const wordsOf = (name: string): string => name.slice(1, -1).toLowerCase();
  const isOnly = (name: string): boolean =>
    all.filter((each) => each.role === 'button' && wordsOf(each.name).includes(wordsOf(name)))
      .length === 1;
  const first = pieces[0] && buttonName(pieces[0]);
  const from = first ? source.findIndex((piece) => buttonName(piece) === first) : -1;
  const buttons: Piece[] = [];
  for (const piece of from === -1 ? [] : pieces) {
    const [name, old] = [buttonName(piece), source[from + buttons.length]];
    if (!name || !old || buttonName(old) !== name || !isOnly(name)) break;
    buttons.push(piece);
    if (piece.endsLine) break;
  }
  return buttons;
}

function wordStretch({ stateId, pieces, keepsRefs }: Stretch, previous?: Stretch): string {
  const controls = pieces.flatMap((piece) => piece.controls);
  const ends = [...controls.slice(0, 1), ...controls.slice(-1)];
  if (!keepsRefs) {
    const names = ends.map(({ name }) => name).join(' to ');
    return `Not repeated from ${stateId}, use a locator and not the old refs: buttons ${names}`;
  }
  const range = ends.map(({ ref, name }) => `[${ref}] ${name}`.trim()).join(' to ');
  return previous?.keepsRefs && previous.stateId === stateId
    ? `Also not repeated: ${range}`
    : `Not repeated from ${stateId}, refs still work: ${range}`;
}

/** Undefined when nothing is worth folding. Of two sources that have the same, the first is named. */
export function fold(lines: string[], sources: Source[]): Folded | undefined {
  const pieces = piecesOf(lines);
  const controls = pieces.flatMap((piece) => piece.controls);
  const known = sources.map(({ stateId, lines: old }) => ({ stateId, old: piecesOf(old) }));
  const restsOn = new Set<string>();
  let previous: Stretch | undefined;

  const longestAt = (start: number): Stretch | undefined => {
    const rest = pieces.slice(start);
    const usable = known.filter(
      ({ stateId }) => restsOn.size < MAX_SOURCES || restsOn.has(stateId),
    );
    const withRefs = usable
      .map(({ stateId, old }) => ({ stateId, pieces: sameControls(rest, old), keepsRefs: true }))
      .filter((each) => each.pieces.flatMap((piece) => piece.controls).length >= MIN_CONTROLS);
    const toolbars = usable
      .map(({ stateId, old }) => ({
        stateId,
        pieces: sameButtons(rest, old, controls),
        keepsRefs: false,
      }))
      .filter((each) => each.pieces.length >= MIN_TOOLBAR_BUTTONS);
    const stretches = withRefs.length > 0 ? withRefs : toolbars;
    return stretches.sort((a, b) => b.pieces.length - a.pieces.length)[0];
  };

  const foldAt = (start: number): { line: string; count: number } | undefined => {
    const stretch = longestAt(start);
    if (!stretch) return undefined;
    const text = stretch.pieces.map((piece) => piece.text).join('');
    const line = `${/^ */.exec(text)?.[0]}${note(wordStretch(stretch, previous))}`;
    if (text.length - line.length < MIN_SAVED_CHARS) return undefined;
    restsOn.add(stretch.stateId);
    previous = stretch;
    return { line, count: stretch.pieces.length };
  };

  const shown: string[] = [];
  let open = '';
  let next = 0;
  for (const [at, { text, endsLine, mayFold }] of pieces.entries()) {
    if (at < next) continue;
    const folded = mayFold && foldAt(at);
    if (folded) {
      shown.push(...(open ? [open.trimEnd()] : []), folded.line);
      next = at + folded.count;
    } else if (endsLine) shown.push(open + text);
    open = folded || endsLine ? '' : open + text;
  }
  return restsOn.size > 0 ? { lines: shown, restsOn: [...restsOn] } : undefined;
}
