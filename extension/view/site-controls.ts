// Which controls of a page are those of the site's header, menus and footer that the page before had too.
import { diffArrays } from 'diff';
import { isControl, layout } from './layout.ts';
import type { ControlNode, PageNode } from './nodes.ts';
import { printControl } from './print.ts';

/** Fewer alike in a row may be chance. */
const MIN_RUN = 3;
const MAX_EDITS = 400;

export interface Placed {
  node: ControlNode;
  /** How it is shown, what it does, and the text on its line. */
  key: string;
}

export function placeControls(nodes: PageNode[]): Placed[] {
  return layout(nodes).flatMap(({ parts }) => {
    const text = parts.filter((part) => typeof part === 'string');
    return parts.filter(isControl).map((node) => ({
      node,
      key: JSON.stringify([printControl(node, () => 0), node.effect, text]),
    }));
  });
}

/** Pairs the controls that are known to do the same, and that stand among the same neighbours. */
export function pairControls<T extends Placed>(before: T[], after: Placed[]): [T, Placed][] {
  const keysOf = (all: Placed[]): string[] => all.map(({ key }) => key);
  const changes = diffArrays(keysOf(before), keysOf(after), { maxEditLength: MAX_EDITS }) ?? [];
  const pairs: [T, Placed][] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed && count >= MIN_RUN) {
      before.slice(from, from + count).forEach((old, at) => {
        const next = after[to + at];
        if (next?.node.effect) pairs.push([old, next]);
      });
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}
