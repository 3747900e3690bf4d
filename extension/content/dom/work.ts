/**
 * Work that may be paused at each `yield`. While it goes through the page, it yields the node that it has reached.
 * A `yield` gives true after a pause.
 */
export type Work<Result> = Generator<Node | undefined, Result, boolean | undefined>;

/** Does all of it with no pause. */
export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export function* filtered<Item>(
  items: Iterable<Item>,
  keeps: (item: Item) => boolean,
): Work<Item[]> {
  const kept: Item[] = [];
  for (const item of items) {
    if (keeps(item)) kept.push(item);
    yield;
  }
  return kept;
}
