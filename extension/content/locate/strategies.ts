// How each kind of locator tells its elements.
import { collapse } from '../../../bridge/protocol/text.ts';
import type { ElementQuery } from '../../messages/content.ts';
import { phraseMatcher } from '../../view/words.ts';
import { isKnownClickable } from '../dom/clickable.ts';
import { drawnText, nameOf } from '../dom/names.ts';
import { isControl, isEditingHost, isField, roleOf } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { isNamedByRole } from '../dom/shown-names.ts';
import {
  closest,
  isRendered,
  nodesUnder,
  parentOf,
  selfAndAncestors,
  shadowRootOf,
} from '../dom/tree.ts';
import { isVisible, mayBeShown } from '../dom/visibility.ts';
import { filtered, type Work } from '../dom/work.ts';
import { isNamed, shownLocatorName } from './locator-names.ts';

const MAX_TEXT_CLIMB = 3;
export const MAX_TEXT_CHARS = 5000;
const MAX_SHORT_CHARS = 100;

export interface Strategy {
  /** Whether an element, and what it holds, is searched. */
  enters: (element: Element) => boolean;
  /** The element that this node makes a hit. */
  hitAt: (node: Node) => Element | undefined;
  /** Where a selector finds all the hits. */
  css?: string;
}

export function matcher(sought: string, exact = false): (text: string) => boolean {
  const whole = collapse(sought);
  return exact ? (text) => collapse(text) === whole : phraseMatcher(sought);
}

/** Text runs across inline elements, not across blocks. The innermost comes first. */
function* holdersOf(text: Text): Generator<Element> {
  for (const holder of selfAndAncestors(parentOf(text)).take(MAX_TEXT_CLIMB)) {
    if (isField(holder)) return;
    yield holder;
    if (!/^(inline|contents)/.test(getComputedStyle(holder).display)) return;
  }
}

function isPlainButton(node: Node): node is HTMLInputElement {
  return node instanceof HTMLInputElement && /^(submit|button)$/.test(node.type);
}

/** Of the elements that hold a text, those that hold no other, or the link or button around each. */
export function* innermostOf(holders: Element[]): Work<Element[]> {
  const outer = new Set<Element>();
  for (const holder of holders) {
    for (let each = parentOf(holder); each && !outer.has(each); each = parentOf(each)) {
      outer.add(each);
    }
    yield;
  }
  const inner = new Set<Element>();
  for (const holder of holders) {
    if (!outer.has(holder)) inner.add(closest(holder, 'a[href], button') ?? holder);
    yield;
  }
  return [...inner];
}

/** The text may run across several children of its holder. */
function byText(sought: string, exact?: boolean): Strategy {
  const matches = matcher(sought, exact);
  const firstWord = collapse(sought).toLowerCase().split(' ')[0] ?? '';
  const hitAt = (node: Node): Element | undefined => {
    if (isPlainButton(node)) return matches(node.value) ? node : undefined;
    if (!(node instanceof Text)) return undefined;
    const text = node.data.trim().toLowerCase();
    if (!text || !(text.includes(firstWord) || firstWord.startsWith(text))) return undefined;
    return holdersOf(node).find((holder) => matches(drawnText(holder, MAX_TEXT_CHARS)));
  };
  return { enters: isRendered, hitAt };
}

/** What an exact text locator finds, for every short text of the page at once. */
export function* holdersByText(): Work<Map<string, Element[]>> {
  const met = new Set<Element>();
  const byWords = new Map<string, Element[]>();
  for (const node of nodesUnder(document.documentElement, isRendered)) {
    const isWords = node instanceof Text && node.data.trim();
    for (const holder of isPlainButton(node) ? [node] : isWords ? holdersOf(node) : []) {
      if (met.has(holder)) continue;
      met.add(holder);
      const text = isPlainButton(holder)
        ? collapse(holder.value)
        : drawnText(holder, MAX_SHORT_CHARS);
      if (text && text.length < MAX_SHORT_CHARS && !byWords.get(text)?.push(holder)) {
        byWords.set(text, [holder]);
      }
    }
    yield node;
  }
  for (const [text, alike] of byWords) {
    byWords.set(text, yield* filtered(yield* innermostOf(alike), isVisible));
  }
  return byWords;
}

/** The element and each shadow root under it. A selector does not cross from one to another. */
export function* treesUnder(root: Element): Work<ParentNode[]> {
  const trees: ParentNode[] = [root];
  for (const node of [[root].values(), nodesUnder(root)].values().flatMap((nodes) => nodes)) {
    const shadow = node instanceof Element && shadowRootOf(node);
    if (shadow) trees.push(shadow);
    yield node;
  }
  return trees;
}

export function selectIn(trees: ParentNode[], selector: string): Element[] {
  return trees.flatMap((tree) => [...tree.querySelectorAll(selector)]);
}

export function* byCss(root: Element, selector: string): Work<Element[]> {
  return selector === ':scope' ? [root] : selectIn(yield* treesUnder(root), selector);
}

/** React keeps a field's value in its attribute too, where a selector could spell it out. */
export function* probesSecret(css: string): Work<boolean> {
  if (!/\[[^\]]*(value|\\)[^\]]*=/i.test(css)) return false;
  const valued = yield* byCss(document.documentElement, '[value]:not([value=""])');
  return (yield* filtered(valued, isSecret)).length > 0;
}

/** By the role that it has, or by the one that a view has shown it with. */
function hasRole(element: Element, role: string | undefined): boolean {
  if (role !== 'clickable') return roleOf(element) === role;
  return isKnownClickable(element) && !isControl(element, roleOf(element));
}

function hasLabel(element: Element, matches: (label: string) => boolean): boolean {
  const isLabelled =
    isField(element) ||
    isEditingHost(element) ||
    element.matches('[aria-label], [aria-labelledby]');
  if (!isLabelled) return false;
  const role = roleOf(element);
  const name = nameOf(element, role);
  return matches(name) || (isNamedByRole(role, name) && matches(shownLocatorName(element, role)));
}

export function strategyOf(query: ElementQuery): Strategy {
  const { name, label, text, testId, exact, includeHidden } = query;
  const css =
    query.css ?? (testId === undefined ? undefined : `[data-testid="${CSS.escape(testId)}"]`);
  if (css === undefined && text !== undefined) return byText(text, exact);

  const matches = matcher(label ?? name ?? '', exact && (label ?? name) !== undefined);
  const role = query.role?.toLowerCase();
  const isHit = (element: Element): boolean => {
    if (css !== undefined) return element.matches(css);
    if (label !== undefined) return hasLabel(element, matches);
    return hasRole(element, role) && (name === undefined || isNamed(element, role ?? '', matches));
  };
  return {
    enters: includeHidden ? () => true : mayBeShown,
    hitAt: (node) => (node instanceof Element && isHit(node) ? node : undefined),
    css,
  };
}
