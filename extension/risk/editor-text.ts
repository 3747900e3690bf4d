// An editor shows its text at once, and may hand it to its page only later. A save can then leave it out.
import type { Change } from './change.ts';

const MAX_WORDS = 100;
const MAX_SEARCHED_CHARS = 5000;
const MAX_WORD_CHARS = 40;

/** The words by which to know a text again, whatever markup comes around them. */
export function tellingWordsOf(text: string): string[] {
  const words =
    text
      .slice(0, MAX_SEARCHED_CHARS)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return [...new Set(words.map((word) => word.slice(0, MAX_WORD_CHARS)))]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS);
}

/** A socket can send a text key by key, and a binary or cut body can hide it. */
export function mayHoldText({ transport, body, isCut, fields }: Change, words: string[]): boolean {
  if (transport === 'socket' || isCut || (body && 'bytes' in body)) return true;
  const sent = fields.map(({ value }) => value.toLowerCase()).join(' ');
  const missing = words.filter((word) => !sent.includes(word));
  // The old text may differ by one word. But markup may write other letters as entities.
  return missing.length * 2 <= words.length && !missing.some((word) => /^\w+$/.test(word));
}
