// Which of the browser's results in a conversation give way to stubs.
import type { ResultNote } from '../../tools/result-note.ts';

/** What is stored beside a result, so that it can be judged after a restart too. */
export interface PastResult {
  note: ResultNote;
  text: string;
  images: number;
  /** The model has answered since. */
  isSeen: boolean;
}

/** A little over what DeepSeek's tokenizer counts, in English and in Chinese. */
const BYTES_PER_TOKEN = 3;
const TOKENS_PER_IMAGE = 1200;

export function tokensOf(results: PastResult[]): number {
  return results.reduce(
    (sum, { text, images }) =>
      sum + Buffer.byteLength(text) / BYTES_PER_TOKEN + images * TOKENS_PER_IMAGE,
    0,
  );
}

/** The latest view, with the results that add up to it. */
function latestChain<T extends PastResult>(results: T[]): T[] {
  const tab = results.findLast(({ note }) => note.view)?.note.view?.tab;
  const views = results.filter(({ note }) => note.view && note.view.tab === tab);
  return views.slice(
    Math.max(
      0,
      views.findLastIndex(({ note }) => note.view?.isFull),
    ),
  );
}

/** With the results that spell out what their folded views leave out. */
function withSources<T extends PastResult>(views: T[], results: T[]): T[] {
  const states = new Set(views.flatMap(({ note }) => note.view?.restsOn ?? []));
  return results.filter(
    (result) => views.includes(result) || states.has(result.note.view?.stateId ?? ''),
  );
}

/**
 * None until the budget is passed, and then all that can go. A replacement ends the provider's cached
 * prefix, so it has to be rare.
 */
export function chooseStale<T extends PastResult>(results: T[], budgetTokens: number): T[] {
  if (tokensOf(results) <= budgetTokens) return [];
  const chain = withSources(latestChain(results), results);
  const needsChain = chain.some(({ isSeen }) => !isSeen) || tokensOf(chain) <= budgetTokens / 2;
  const unseen = results.filter(({ isSeen }) => !isSeen);
  const kept = new Set([...(needsChain ? chain : []), ...withSources(unseen, results)]);
  const stale = results.filter((result) => {
    const { note, text, images, isSeen } = result;
    return (
      isSeen &&
      !kept.has(result) &&
      note.stub !== undefined &&
      (images > 0 || text.length > note.stub.length)
    );
  });
  return tokensOf(stale) >= budgetTokens / 4 ? stale : [];
}
