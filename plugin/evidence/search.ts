const WORDS = new Intl.Segmenter('zh', { granularity: 'word' });

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Finds parts of words too, since Chinese has no spaces to go by. 0 means no match. */
export function scorerFor(query: string): (text: string) => number {
  const phrase = fold(query).trim();
  const words = [...WORDS.segment(phrase)].filter(({ isWordLike }) => isWordLike);
  const terms = [...new Set([phrase, ...words.map(({ segment }) => segment)])];
  return (text) => {
    const folded = fold(text);
    return terms.reduce((score, term) => score + (folded.includes(term) ? term.length : 0), 0);
  };
}

/** The best first, and without those that do not match. */
export function ranked<T>(items: T[], query: string, textOf: (item: T) => string): T[] {
  const scoreOf = scorerFor(query);
  return items
    .map((item) => ({ item, score: scoreOf(textOf(item)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
