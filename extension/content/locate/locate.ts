import type { Searches } from '../../messages/content-methods.ts';
import type { Described, ElementQuery } from '../../messages/content.ts';
import { describe, resolveRoot } from '../dom/handles.ts';
import type { PageChanges } from '../dom/page-changes.ts';
import { seenText } from '../dom/seen-text.ts';
import { nodesUnder, selfAndAncestors } from '../dom/tree.ts';
import { isShown, isVisible, mayBeShown } from '../dom/visibility.ts';
import { filtered, type Work } from '../dom/work.ts';
import { find, isBadSelector } from './find-all.ts';
import { onlyChoiceAmong } from './only-choice.ts';
import { placeOf } from './places.ts';
import { byCss, matcher, strategyOf } from './strategies.ts';

const MAX_DESCRIBED = 5;
const MAX_HIDDEN = 100;
const MAX_HOLDER_PX = 400;
const BUTTONS = 'a, button, [role=button], [role=menuitem]';

function describeAmong(element: Element, count: number): Described {
  return { ...describe(element), place: count > 1 ? placeOf(element) : undefined };
}

/** The rows, cards or menus in which a match waits to be shown, as for a pointer over them. */
function* holdersOfHidden(root: Element, query: ElementQuery): Work<Element[]> {
  const { text } = query;
  const matches = matcher(text ?? '', query.exact);
  // A search for text passes over what is not drawn.
  const hidden =
    text === undefined
      ? (yield* find(root, { ...query, includeHidden: true })).matches
      : yield* filtered(yield* byCss(root, BUTTONS), (each) => matches(each.textContent));
  const holders = hidden
    .slice(0, MAX_HIDDEN)
    .filter((each) => !isShown(each))
    .flatMap(
      (each) =>
        selfAndAncestors(each).find((holder) => isVisible(holder) && seenText(holder).seen) ?? [],
    );
  return [...new Set(holders)].filter(
    (holder) => holder.clientHeight <= MAX_HOLDER_PX && !holder.matches('html, body'),
  );
}

function* elementsFor(query: ElementQuery, changes: PageChanges): Work<Element[]> {
  const root = resolveRoot(query.within);
  if (!root) return [];
  if (query.wantsHolders) return yield* holdersOfHidden(root, query);
  const { matches, confirm } = yield* find(root, query);
  yield* confirm(changes);
  return matches;
}

export function* locate(
  query: ElementQuery,
  changes: PageChanges,
): Work<ReturnType<Searches['locate']>> {
  try {
    const found = yield* elementsFor(query, changes);
    const onlyChoice = query.choosesFor && onlyChoiceAmong(found, query.choosesFor === 'click');
    if (onlyChoice) return { count: 1, first: [describe(onlyChoice)] };
    const { skip = 0 } = query;
    const first = found.slice(skip, skip + MAX_DESCRIBED);
    return { count: found.length, first: first.map((each) => describeAmong(each, found.length)) };
  } catch (error) {
    if (isBadSelector(error)) {
      return { badSelector: [query.css, query.hasIn].filter(Boolean).join(' or ') };
    }
    throw error;
  }
}

/** One pass over the page serves all the queries, and each is dropped once it has enough. */
export function* locateEach({
  wanted,
}: Parameters<Searches['locateEach']>[0]): Work<Described[][]> {
  const searches = wanted.map(({ query, limit }) => ({
    hitAt: strategyOf(query).hitAt,
    limit,
    found: [] as Element[],
  }));
  for (const node of nodesUnder(document.documentElement, mayBeShown)) {
    for (const { hitAt, limit, found } of searches) {
      const hit = found.length < limit && hitAt(node);
      if (hit && isShown(hit)) found.push(hit);
    }
    yield node;
  }
  const described: Described[][] = [];
  for (const { found } of searches) {
    described.push([]);
    for (const element of found) {
      described.at(-1)?.push(describeAmong(element, found.length));
      yield;
    }
  }
  return described;
}
