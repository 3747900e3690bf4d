// Reads labels with the word lists in `words.json`. All languages apply at once, since many pages declare none.
import { type Risk, RISKS } from '../messages/changes.ts';
import languages from './words.json' with { type: 'json' };

/**
 * A control with one of the `commands` is asked about before it is used. The other `words` only raise
 * the grade of a change that follows. `topics` are what a field or a heading can be about.
 */
export type RiskList = 'commands' | 'words' | 'topics';

/** `view` names what only the screen holds, so that "Remove filter" deletes nothing. */
type PlainList =
  'agree' | 'decline' | 'signIn' | 'search' | 'write' | 'message' | 'view' | 'filler';

type Language = Record<RiskList, Partial<Record<Risk, string>>> &
  Partial<Record<PlainList, string>>;

/** These scripts put no space before a word's ending, or none at all. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
const MAX_TEXT_CHARS = 400;

/** In lower case, with no accents, and with `camelCase` taken apart. */
export function wordsIn(text: string): string[] {
  return (
    text
      .slice(0, MAX_TEXT_CHARS)
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .normalize('NFKD')
      .replace(/[\u0300-\u036f\u064b-\u0655]/g, '')
      .normalize('NFC')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

/** Three characters of an unspaced script count as a word. */
export function countWords(text: string): number {
  const spaced = text.replace(UNSPACED, ' ');
  return wordsIn(spaced).length + Math.ceil((text.match(UNSPACED)?.length ?? 0) / 3);
}

const phrasesByList = new Map<string, string[]>();

/** A phrase of a spaced script has a space at each end, so that it matches only whole words. */
function phrasesOf(list: RiskList | PlainList, risk?: Risk): string[] {
  const key = `${list} ${risk}`;
  const phrases =
    phrasesByList.get(key) ??
    Object.values<Language>(languages)
      .flatMap(
        ({ [list]: entry }) => (typeof entry === 'object' ? risk && entry[risk] : entry) ?? [],
      )
      .flatMap((written) => written.split(', '))
      .map((phrase) => wordsIn(phrase).join(' '))
      .map((phrase) => (phrase.match(UNSPACED) ? phrase : ` ${phrase} `));
  phrasesByList.set(key, phrases);
  return phrases;
}

/** With and without words such as "my", so that "Close my account" is found as "close account". */
function readingsOf(text: string): string[] {
  const words = wordsIn(text);
  const plain = words.filter((word) => !phrasesOf('filler').includes(` ${word} `));
  return [...new Set([words, plain].map((each) => ` ${each.join(' ')} `))];
}

function holds(readings: string[], phrases: string[]): boolean {
  return readings.some((text) => phrases.some((phrase) => text.includes(phrase)));
}

export function mentions(list: PlainList, ...texts: string[]): boolean {
  return holds(texts.flatMap(readingsOf), phrasesOf(list));
}

export function startsWith(list: PlainList, text: string): boolean {
  const [reading = ''] = readingsOf(text);
  return phrasesOf(list).some((phrase) => reading.startsWith(` ${phrase.trimStart()}`));
}

/** The gravest risk that any of the texts names. */
export function riskIn(texts: string[], ...lists: RiskList[]): Risk | undefined {
  const readings = texts.flatMap(readingsOf);
  return RISKS.find((risk) => lists.some((list) => holds(readings, phrasesOf(list, risk))));
}

/** For a text that is a command and nothing else, such as "Sign out". */
export function riskNamedBy(text: string): Risk | undefined {
  const whole = wordsIn(text).join(' ');
  return RISKS.find((risk) => phrasesOf('commands', risk).some((each) => each.trim() === whole));
}

export function gravest(...risks: (Risk | undefined)[]): Risk | undefined {
  return RISKS.find((risk) => risks.includes(risk));
}
