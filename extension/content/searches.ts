// A search of a whole document goes on only for as long as the worker keeps asking for it.
import type { ContentArgs, ContentResult, Searches } from '../messages/content-methods.ts';
import type { PageChanges } from './dom/page-changes.ts';
import { hasText } from './dom/page-text.ts';
import { SlicedWork } from './dom/sliced-work.ts';
import type { Work } from './dom/work.ts';
import { locate, locateEach } from './locate/locate.ts';
import { collectAll } from './snapshot/collect.ts';

/** How long a search goes on after its call is cancelled, at most. */
const TURN_MS = 250;
const ABANDONED_MS = 60_000;

const SEARCHES: {
  [Name in keyof Searches]: (
    args: Parameters<Searches[Name]>[0],
    changes: PageChanges,
  ) => Work<ReturnType<Searches[Name]>>;
} = { collectAll, hasText, locate, locateEach };

const unfinished = new Map<number, SlicedWork<unknown>>();
let turns = 0;

function drop(id: number): void {
  unfinished.get(id)?.stop();
  unfinished.delete(id);
}

async function takeTurn(work: SlicedWork<unknown>): Promise<ContentResult<'startSearch'>> {
  const id = (turns += 1);
  unfinished.set(id, work);
  try {
    const done = await work.advance(TURN_MS);
    if (done) drop(id);
    else setTimeout(drop, ABANDONED_MS, id);
    return done ?? { id };
  } catch (error) {
    drop(id);
    throw error;
  }
}

export function startSearch({
  name,
  args,
}: ContentArgs<'startSearch'>): Promise<ContentResult<'startSearch'>> {
  return takeTurn(new SlicedWork<unknown>((changes) => SEARCHES[name](args as never, changes)));
}

export function continueSearch({
  id,
}: ContentArgs<'continueSearch'>): Promise<ContentResult<'continueSearch'>> {
  const work = unfinished.get(id);
  if (!work) throw new Error('the search was left waiting too long.');
  unfinished.delete(id);
  return takeTurn(work);
}
