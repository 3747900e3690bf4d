import { rootScroller } from './scrolling.ts';

const MAX_SCROLLERS = 200;

const scrollers = new Set<Element>();

/** Scroll containers are those that a view has shown: to find all would take a walk of the page. */
export function noteScroller(element: Element): void {
  scrollers.add(element);
  for (const each of scrollers) {
    if (!each.isConnected || scrollers.size > MAX_SCROLLERS) scrollers.delete(each);
  }
}

export function knownScrollers(): Element[] {
  return [rootScroller(), ...scrollers].filter((each) => each.isConnected);
}
