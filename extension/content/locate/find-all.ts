import { collapse } from '../../../bridge/protocol/text.ts';
import type { ElementQuery } from '../../messages/content.ts';
import { phraseMatcher } from '../../view/words.ts';
import { drawnText } from '../dom/names.ts';
import { Outdated, type PageChanges } from '../dom/page-changes.ts';
import { isField } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { isRendered, nodesUnder, selfAndAncestors } from '../dom/tree.ts';
import { isShown } from '../dom/visibility.ts';
import { atOnce, filtered, type Work } from '../dom/work.ts';
import {
  byCss,
  innermostOf,
  MAX_TEXT_CHARS,
  probesSecret,
  type Strategy,
  strategyOf,
} from './strategies.ts';

const MAX_CHECKS = 3;

/** Case is left out of it, since the text is often an input that a person has typed. */
function holding(text: string, exact: boolean | undefined): (element: Element) => boolean {
  const hasPhrase = phraseMatcher(text);
  const wanted = collapse(text).toLowerCase();
  const isIt = (node: Node): boolean =>
    (node instanceof Element
      ? drawnText(node, MAX_TEXT_CHARS)
      : collapse(node.nodeValue ?? '')
    ).toLowerCase() === wanted;
  return (element) => {
    if (isSecret(element)) return false;
    const whole = isField(element) ? collapse(element.value) : drawnText(element, MAX_TEXT_CHARS);
    if (!exact) return hasPhrase(whole);
    if (whole.toLowerCase() === wanted) return true;
    return whole.toLowerCase().includes(wanted) && nodesUnder(element, isRendered).some(isIt);
  };
}

/** What a hit has to be besides, to count as a match. */
function* conditionOf({
  has,
  hasIn,
  exact,
  includeHidden,
}: ElementQuery): Work<(hit: Element) => boolean> {
  const counts = (element: Element): boolean => includeHidden || isShown(element);
  if (has === undefined) return counts;
  if (hasIn !== undefined && (yield* probesSecret(hasIn))) return () => false;
  const holds = holding(has, exact);
  return (hit) => {
    if (!counts(hit)) return false;
    const part = hasIn === undefined ? hit : atOnce(byCss(hit, hasIn)).find(counts);
    return part !== undefined && holds(part);
  };
}

function* hitsUnder(root: Element, { css, enters, hitAt }: Strategy): Work<Element[]> {
  if (css !== undefined) return yield* byCss(root, css);
  const hits = new Set<Element>();
  for (const node of nodesUnder(root, enters)) {
    const hit = hitAt(node);
    if (hit) hits.add(hit);
    yield node;
  }
  return [...hits];
}

/** The nodes under `root` whose name, text or showing may follow these changed ones. */
function* affectedBy(changed: Node[], root: Element, { enters }: Strategy): Generator<Node> {
  const [given, met] = [new Set(changed), new Set<Node>()];
  for (const node of changed) {
    const around = [...selfAndAncestors(node).drop(1)];
    if (around.some((each) => given.has(each))) continue;
    if (node instanceof Element && selfAndAncestors(root).some((each) => each === node)) {
      yield* nodesUnder(root, enters);
    }
    const depth = around.findIndex((each) => each === root);
    if (depth === -1) continue;
    for (const each of [node, ...around.slice(0, depth)]) {
      if (met.has(each)) break;
      met.add(each);
      yield each;
      if (each instanceof HTMLLabelElement && each.control) yield each.control;
    }
    if (node instanceof Element) yield* nodesUnder(node, enters);
  }
}

export interface Found {
  matches: Element[];
  /** Throws if the page's changes have altered the matches. Nothing may be paused after it. */
  confirm: (changes: PageChanges) => Work<void>;
}

/** Throws for a selector that is not valid. */
export function* find(root: Element, query: ElementQuery): Work<Found> {
  const strategy = strategyOf(query);
  const isRefused = query.css !== undefined && (yield* probesSecret(query.css));
  const hits = isRefused ? [] : yield* hitsUnder(root, strategy);
  const isByText = strategy.css === undefined && query.text !== undefined;
  const candidates = isByText ? yield* innermostOf(hits) : hits;
  const isMatch = yield* conditionOf(query);
  const matches = yield* filtered(candidates, isMatch);

  function* confirm(changes: PageChanges): Work<void> {
    for (let checks = 0, changed = changes.take(); changed.length > 0; changed = changes.take()) {
      if (isRefused) return;
      if ((checks += 1) > MAX_CHECKS) throw new Outdated();
      const [wasHit, wasCandidate, wasMatch] = [
        new Set(hits),
        new Set(candidates),
        new Set(matches),
      ];
      for (const node of affectedBy(changed, root, strategy)) {
        const hit = strategy.hitAt(node);
        if (hit && !wasHit.has(hit) && isMatch(hit)) throw new Outdated();
        if (node instanceof Element && wasCandidate.has(node)) {
          const isStill = (isByText || hit !== undefined) && isMatch(node);
          if (isStill !== wasMatch.has(node)) throw new Outdated();
        }
        yield;
      }
    }
    if (matches.some(({ isConnected }) => !isConnected)) throw new Outdated();
  }
  return { matches, confirm };
}

/** With no pause. Throws for a selector that is not valid. */
export function findAll(root: Element, query: ElementQuery): Element[] {
  return atOnce(find(root, query)).matches;
}

export function isBadSelector(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'SyntaxError';
}
