import { collapse } from '../../bridge/protocol/text.ts';

const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

function isInsideWord(text: string, at: number): boolean {
  const [before = '', after = ''] = [text[at - 1], text[at]];
  if (/\d/.test(before) && /\d/.test(after)) return true;
  // Text that runs together from two elements shows its join by a capital.
  const startsAnew = /\p{Ll}/u.test(before) && /\p{Lu}/u.test(after);
  return LETTER.test(before) && LETTER.test(after) && !startsAnew;
}

/** What an ellipsis in a check stands for: a figure, a date or a name. */
const GAP = '[^]{1,80}?';

/**
 * Looks for a phrase whatever its case and spacing, but as whole words: "Archive" is not in
 * "Unarchive", nor "Invoice 1" in "Invoice 12". One that ends in "…" may stop inside a word.
 */
export function phraseMatcher(phrase: string, { hasGaps = false } = {}): (text: string) => boolean {
  const isCut = /.…$/.test(phrase.trim());
  const characters = [...collapse(phrase).replaceAll(' ', '')].slice(0, isCut ? -1 : undefined);
  if (characters.length === 0) return () => true;
  const escaped = characters.map((each) =>
    hasGaps && each === '…' ? GAP : each.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'),
  );
  const pattern = new RegExp(escaped.join('[\\s\\p{Cf}]*'), 'giu');
  return (text) => {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const endsWell = isCut || !isInsideWord(text, pattern.lastIndex);
      if (endsWell && !isInsideWord(text, found.index)) return true;
      pattern.lastIndex = found.index + ([...found[0]][0]?.length ?? 1);
    }
    return false;
  };
}

/** A time that a page rewrites as the clock goes on. */
export const PASSING_TIME =
  /\b(\d+|an?) ?(s|m|h|secs?|seconds?|mins?|minutes?|hours?) ago\b|\bjust now\b|\b\d\d?:\d\d:\d\d\b|\d+ ?(秒|分钟|小时)前|刚刚/gi;
