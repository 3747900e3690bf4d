// Whether a page that the session has read holds the words that the model says it does.
import type { QuoteVerdict, Selection } from '../../bridge/protocol/chat.ts';
import { withoutFragment } from '../../bridge/protocol/sites.ts';
import type { Archive, Entry } from './archive.ts';

/** The pages that are searched for a quote that is not on the one that it names. */
const MAX_OTHER_PAGES = 100;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const STATE =
  'checked|mixed|selected|pressed|expanded|collapsed|disabled|readonly|required|invalid|current|filled|empty|covered|multiple|modal';
/** A control as a view prints it. What a field holds is left out, since the agent may have typed it. */
const CONTROL = new RegExp(
  String.raw`\[\d+\] \w+(?: (${STRING}))?(?: (?:${STATE})\b| (?:value|placeholder|options)=${STRING}(?:,${STRING})*(?: \+\d+)?)*(?: ·)?`,
  'g',
);
const LIST_MARK = /^\s*(#+|[-*>]|\d+\.) /gm;
const SIGN = String.raw`(?<![\p{L}\p{N}])[-−–]\p{Sc}?`;
const DIGITS = String.raw`(?:\p{N}{1,3}(?:[^\S\n]\p{N}{3}(?!\p{N}))+|(?<![\p{L}\p{N}.])\.\p{N}+|\p{N}+)(?:[.,/]\p{N}+)*`;
const SYMBOL = String.raw`[\p{Sc}%％✓✔✅✗✘✕❌]|(?![|~～｜])\p{Sm}`;
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const LETTERS = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}])+(?:['’]\p{sc=Latin}+)?`;
/** A figure keeps its sign and its separators, and a script with no spaces counts each character. */
const WORD = new RegExp(`(?:${SIGN})?${DIGITS}|${SYMBOL}|${UNSPACED}|${LETTERS}`, 'gu');

const spelling = (word: string): string =>
  word.normalize('NFKC').toLowerCase().replace('’', "'").replace(/[−–]/, '-').replace(/\s/g, '');

function stringsIn(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(stringsIn);
  return [typeof value === 'string' ? value : JSON.stringify(value)];
}

/** The page's own words, without our notes and marks. */
function pageTextOf({ kind, text }: Pick<Entry, 'kind' | 'text'>): string {
  if (kind === 'data') return stringsIn(JSON.parse(text)).join('\n');
  return text
    .replace(/^\s*».*$/gm, '')
    .replace(CONTROL, (_control, name: string = '""') => name.slice(1, -1).replace(/\\(.)/g, '$1'))
    .replace(LIST_MARK, '')
    .replace(/(?<!\\)\|/g, '\n')
    .replace(/\\([|\]])/g, '$1');
}

/** The page's lines that spell the quote. Case, spaces and punctuation may differ, and no word or figure. */
export function findQuote(
  entry: Pick<Entry, 'kind' | 'text'>,
  quote: string,
): string[] | undefined {
  // A mark may be left out only where the page has it: "> 50%" is not "< 50%".
  const bare = quote
    .split('\n')
    .map((line) =>
      entry.text.includes(line.trim().split(' ', 2).join(' ')) ? line.replace(LIST_MARK, '') : line,
    )
    .join('\n');
  const sought = Array.from(bare.matchAll(WORD), ([word]) => spelling(word));
  const text = pageTextOf(entry);
  const words = [...text.matchAll(WORD)];
  const joined = ` ${words.map(([word]) => spelling(word)).join(' ')} `;
  const at = sought.length > 0 ? joined.indexOf(` ${sought.join(' ')} `) : -1;
  if (at === -1) return undefined;
  const index = joined.slice(0, at).split(' ').length - 1;
  const [first, last] = [words[index], words[index + sought.length - 1]];
  const found = first && last ? text.slice(first.index, last.index + last[0].length) : quote;
  return found
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** A word stands in their place, so that no quote joins what was before and after. */
function withoutTyped({ kind, text, typed = [] }: Entry): Pick<Entry, 'kind' | 'text'> {
  return {
    kind,
    text: typed.reduce((rest, line) => rest.replaceAll(line, ' typedbytheagent '), text),
  };
}

const pageOf = (url: string): string =>
  withoutFragment(URL.parse(url)?.href ?? url).replace(/\/$/, '');

/** A quote that is on another page than the one named is found there. The person's selections count as read. */
export async function checkQuote(
  archive: Archive,
  url: string,
  quote: string,
  selections: Selection[] = [],
): Promise<QuoteVerdict> {
  // A script of the model's own can return any text.
  const heads = archive.heads
    .filter(({ kind, isScripted }) => kind !== 'shot' && !isScripted)
    .reverse();
  const named = pageOf(url);
  const isNamed = (page: { url: string }): boolean => pageOf(page.url) === named;
  const others = heads.filter((head) => !isNamed(head)).slice(0, MAX_OTHER_PAGES);
  for (const head of [...heads.filter(isNamed), ...others]) {
    const entry = await archive.find(head.observationId);
    const lines = entry && findQuote(withoutTyped(entry), quote);
    if (lines) return { verdict: 'found', url: entry.url, lines };
  }
  for (const selection of selections) {
    const lines = findQuote({ kind: 'read', text: selection.text }, quote);
    if (lines) return { verdict: 'found', url: selection.url, lines };
  }
  return { verdict: [...heads, ...selections].some(isNamed) ? 'missing' : 'unread' };
}
