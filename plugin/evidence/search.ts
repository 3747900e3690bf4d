import MiniSearch from 'minisearch';

const WORDS = new Intl.Segmenter('zh', { granularity: 'word' });
/** Chinese and Japanese have no spaces to go by. */
const UNSPACED = /^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u;
const RUNS =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+|\p{N}+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}])+/gu;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Words and numbers. Unspaced text gives each character with the one after it, so any part of it is found. */
function termsOf(text: string): string[] {
  return (fold(text).match(RUNS) ?? []).flatMap((run) => {
    if (!UNSPACED.test(run)) return [run];
    const characters = [...run];
    return characters.map((character, at) => character + (characters[at + 1] ?? ''));
  });
}

/** The last character of a longer run is in its last pair already, and alone would match far too much. */
function queryTermsOf(query: string): string[] {
  const words = [...WORDS.segment(query)].map(({ segment }) => segment);
  return [query, ...words]
    .flatMap(termsOf)
    .filter(
      (term, _at, all) =>
        !UNSPACED.test(term) || !all.some((other) => other !== term && other.endsWith(term)),
    );
}

/** A term of the query also finds the words that start with it. */
export function newIndex<Id>(): MiniSearch<{ id: Id; text: string }> {
  return new MiniSearch({
    fields: ['text'],
    tokenize: termsOf,
    searchOptions: { prefix: true, tokenize: (query) => [...new Set(queryTermsOf(query))] },
  });
}

/** The best first, and without those that do not match. One that holds the whole query comes before the others. */
export function ranked<T>(items: T[], query: string, textOf: (item: T) => string): T[] {
  const texts = items.map(textOf);
  const index = newIndex<number>();
  index.addAll(texts.map((text, id) => ({ id, text })));
  const phrase = fold(query).trim();
  const byWords = index.search(query).map(({ id }) => id as number);
  const whole = new Set(texts.flatMap((text, id) => (fold(text).includes(phrase) ? [id] : [])));
  const order = new Set([...byWords.filter((id) => whole.has(id)), ...whole, ...byWords]);
  return [...order].map((id) => items[id] as T);
}
