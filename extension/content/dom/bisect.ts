/**
 * The place of the first item that is not `isBefore`, in a list that has all those first.
 * An item for which it gives undefined tells nothing, and the next one is asked.
 */
export function bisect<Item>(
  items: ArrayLike<Item>,
  isBefore: (item: Item) => boolean | undefined,
): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let at = middle;
    let answer: boolean | undefined;
    while (answer === undefined && at < high) answer = isBefore(items[at++] as Item);
    if (answer) low = at;
    else high = middle;
  }
  return low;
}

/** It leaves the other items of a `NodeList` untouched, since Chrome makes an object for each that is read. */
export function sliceOf<Item>(items: ArrayLike<Item>, start: number, end?: number): Item[] {
  return Array.prototype.slice.call(items, Math.max(0, start), end) as Item[];
}
