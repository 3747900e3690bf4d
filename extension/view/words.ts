import { collapse, MONTH } from '../../bridge/protocol/text.ts';

const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

function isInsideWord(text: string, at: number): boolean {
  const [before = '', after = ''] = [text[at - 1], text[at]];
  if (/\d/.test(before) && /\d/.test(after)) return true;
  // Text that runs together from two elements shows its join by a capital.
  const startsAnew = /\p{Ll}/u.test(before) && /\p{Lu}/u.test(after);
  return LETTER.test(before) && LETTER.test(after) && !startsAnew;
}

type Span = [start: number, end: number];

function spansOf(phrase: string): (text: string) => Generator<Span, void> {
  const isCut = /.…$/.test(phrase.trim());
  const characters = [...collapse(phrase).replaceAll(' ', '')].slice(0, isCut ? -1 : undefined);
  const escaped = characters.map((each) => each.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'));
  const pattern = new RegExp(escaped.join('[\\s\\p{Cf}]*'), 'giu');
  return function* (text) {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const endsWell = isCut || !isInsideWord(text, pattern.lastIndex);
      if (endsWell && !isInsideWord(text, found.index)) yield [found.index, pattern.lastIndex];
      pattern.lastIndex = found.index + ([...found[0]][0]?.length ?? 1);
    }
  };
}

/**
 * Looks for a phrase whatever its case and spacing, but as whole words: "Archive" is not in
 * "Unarchive", nor "Invoice 1" in "Invoice 12". One that ends in "…" may stop inside a word.
 */
export function phraseMatcher(phrase: string): (text: string) => boolean {
  if (collapse(phrase) === '') return () => true;
  const spansIn = spansOf(phrase);
  return (text) => !spansIn(text).next().done;
}

const MAX_FIGURE_CHARS = 80;
const BESIDE_FIGURE = new RegExp(`^(${MONTH}|[ap]m)?$`, 'i');

/** A number, an id or a date. It has no other word, since that could be a "not". */
function isFigure(text: string): boolean {
  const words = text.split(/[\s年月日]+/).map((word) => word.replace(/[^\p{L}\d]/gu, ''));
  const isPart = (word: string): boolean =>
    /\d/.test(word) ? /^\w+$/.test(word) : BESIDE_FIGURE.test(word);
  return /[1-9]/.test(text) && words.every(isPart);
}

/** As a phrase does, where each "…" inside it may also stand for a figure other than 0. */
export function matchesWithFigures(phrase: string, text: string): boolean {
  if (phraseMatcher(phrase)(text)) return true;
  const [first = '', ...rest] = collapse(phrase)
    .split(/(?<=.)…(?=.)/)
    .filter((piece) => piece.trim());
  if (rest.length === 0) return false;
  let ends = new Set(spansOf(first)(text).map(([, end]) => end));
  for (const piece of rest) {
    const before = ends;
    const follows = ([start]: Span): boolean =>
      Array.from({ length: MAX_FIGURE_CHARS }, (_each, at) => start - at - 1).some(
        (end) => before.has(end) && isFigure(text.slice(end, start)),
      );
    ends = new Set(
      spansOf(piece)(text)
        .filter(follows)
        .map(([, end]) => end),
    );
  }
  return ends.size > 0;
}

/** A time that a page rewrites as the clock goes on. */
export const PASSING_TIME =
  /\b(\d+|an?) ?(s|m|h|secs?|seconds?|mins?|minutes?|hours?) ago\b|\bjust now\b|\b\d\d?:\d\d:\d\d\b|\d+ ?(秒|分钟|小时)前|刚刚/gi;
