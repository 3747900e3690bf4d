import { collapse } from '../../../bridge/protocol/text.ts';
import type { ContentResult } from '../../messages/content-methods.ts';
import type { ElementQuery } from '../../messages/content.ts';
import { phraseMatcher } from '../../view/words.ts';
import { isKnownClickable } from '../dom/clickable.ts';
import { describe, resolveRoot } from '../dom/handles.ts';
import { drawnText, nameOf } from '../dom/names.ts';
import { isControl, isEditingHost, isField, roleOf } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { seenText } from '../dom/seen-text.ts';
import { isNamedByRole, shownNameOf } from '../dom/shown-names.ts';
import {
  closest,
  isRendered,
  nodesUnder,
  parentOf,
  selfAndAncestors,
  shadowRootOf,
} from '../dom/tree.ts';
import { elementsUnder, isShown, isVisible } from '../dom/visibility.ts';
import { onlyChoiceAmong } from './only-choice.ts';
import { placeOf } from './places.ts';

const MAX_DESCRIBED = 5;
const MAX_TEXT_CLIMB = 3;
const MAX_TEXT_CHARS = 5000;
const MAX_SHORT_CHARS = 100;
const MAX_HIDDEN = 100;
const MAX_HOLDER_PX = 400;
const BUTTONS = 'a, button, [role=button], [role=menuitem]';

function matcher(sought: string, exact = false): (text: string) => boolean {
  return exact ? (text) => collapse(text) === collapse(sought) : phraseMatcher(sought);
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

function innermostOf(holders: Element[]): Element[] {
  const outer = new Set(holders.flatMap((holder) => [...selfAndAncestors(holder).drop(1)]));
  const inner = holders.filter((holder) => !outer.has(holder));
  return [...new Set(inner.map((holder) => closest(holder, 'a[href], button') ?? holder))];
}

/** The innermost elements that hold the text, which may run across several of their children. */
function byText(root: Element, sought: string, exact?: boolean): Element[] {
  const matches = matcher(sought, exact);
  const firstWord = collapse(sought).toLowerCase().split(' ')[0] ?? '';
  const holderOf = (node: Node): Element | undefined => {
    if (isPlainButton(node)) return matches(node.value) ? node : undefined;
    if (!(node instanceof Text)) return undefined;
    const text = node.data.trim().toLowerCase();
    if (!text || !(text.includes(firstWord) || firstWord.startsWith(text))) return undefined;
    return holdersOf(node).find((holder) => matches(drawnText(holder, MAX_TEXT_CHARS)));
  };
  return innermostOf([...nodesUnder(root, isRendered)].flatMap((node) => holderOf(node) ?? []));
}

/** What an exact text locator finds, for every short text of the page at once. */
export function holdersByText(): Map<string, Element[]> {
  const holders = [...nodesUnder(document.documentElement, isRendered)].flatMap((node) => {
    if (isPlainButton(node)) return [node];
    return node instanceof Text && node.data.trim() ? [...holdersOf(node)] : [];
  });
  const textOf = (holder: Element): string =>
    isPlainButton(holder) ? collapse(holder.value) : drawnText(holder, MAX_SHORT_CHARS);
  const groups = [...Map.groupBy(new Set(holders), textOf)].filter(
    ([text]) => text && text.length < MAX_SHORT_CHARS,
  );
  return new Map(groups.map(([text, alike]) => [text, innermostOf(alike).filter(isVisible)]));
}

export function byCss(root: Element, selector: string): Element[] {
  if (selector === ':scope') return [root];
  const shadows = [root, ...elementsUnder(root, true)].flatMap(
    (element) => shadowRootOf(element) ?? [],
  );
  return [root, ...shadows].flatMap((scope) => [...scope.querySelectorAll(selector)]);
}

/** What a locator's `name` is matched against. A row goes by its text, which is quick to read. */
export function locatorName(element: Element, role: string): string {
  if (role === 'row' && !element.matches('[aria-label], [aria-labelledby]')) {
    return drawnText(element);
  }
  // A drawn dropdown with no name is shown with its text, and so is asked for by that.
  const hasNoText = isControl(element, role) && (role !== 'combobox' || isField(element));
  return nameOf(element, role) || (hasNoText ? '' : drawnText(element));
}

/** It also matches the name that a view shows, which has no hidden text and may be a hint. */
export function shownLocatorName(element: Element, role: string): string {
  const name = locatorName(element, role);
  return role === 'row' ? name : shownNameOf(element, role, name).name;
}

/** React keeps a field's value in its attribute too, where a selector could spell it out. */
function probesSecret(css: string): boolean {
  if (!/\[[^\]]*(value|\\)[^\]]*=/i.test(css)) return false;
  return byCss(document.documentElement, '[value]:not([value=""])').some(isSecret);
}

/** By the role that it has, or by the one that a view has shown it with. */
function hasRole(element: Element, role: string | undefined): boolean {
  if (role !== 'clickable') return roleOf(element) === role;
  return isKnownClickable(element) && !isControl(element, roleOf(element));
}

function byStrategy(root: Element, query: ElementQuery): Element[] {
  const { role, name, label, text, testId, css, exact, includeHidden } = query;
  if (css !== undefined) return probesSecret(css) ? [] : byCss(root, css);
  if (testId !== undefined) return byCss(root, `[data-testid="${CSS.escape(testId)}"]`);
  if (text !== undefined) return byText(root, text, exact);

  const matches = matcher(label ?? name ?? '', exact && (label ?? name) !== undefined);
  const wantedRole = role?.toLowerCase();
  return elementsUnder(root, includeHidden).filter((element) => {
    if (label !== undefined) {
      const isLabelled =
        isField(element) ||
        isEditingHost(element) ||
        element.matches('[aria-label], [aria-labelledby]');
      if (!isLabelled) return false;
      const [own, named] = [roleOf(element), nameOf(element, roleOf(element))];
      return (
        matches(named) || (isNamedByRole(own, named) && matches(shownLocatorName(element, own)))
      );
    }
    if (!hasRole(element, wantedRole)) return false;
    if (name === undefined) return true;
    return [locatorName, shownLocatorName].some((named) =>
      matches(named(element, wantedRole ?? '')),
    );
  });
}

/** Case is left out of it, since the text is often an input that a person has typed. */
function holds(element: Element, text: string, exact: boolean | undefined): boolean {
  if (isSecret(element)) return false;
  const whole = isField(element) ? collapse(element.value) : drawnText(element, MAX_TEXT_CHARS);
  if (!exact) return phraseMatcher(text)(whole);
  const wanted = collapse(text).toLowerCase();
  if (whole.toLowerCase() === wanted) return true;
  const isIt = (node: Node): boolean =>
    (node instanceof Element
      ? drawnText(node, MAX_TEXT_CHARS)
      : collapse(node.nodeValue ?? '')
    ).toLowerCase() === wanted;
  return whole.toLowerCase().includes(wanted) && nodesUnder(element, isRendered).some(isIt);
}

/** Throws for a selector that is not valid. */
export function findAll(root: Element, query: ElementQuery): Element[] {
  const { has, hasIn, exact, includeHidden } = query;
  const partsOf = (each: Element): Element[] =>
    hasIn === undefined
      ? [each]
      : byStrategy(each, { css: hasIn })
          .filter((part) => includeHidden || isShown(part))
          .slice(0, 1);
  return [...new Set(byStrategy(root, query))].filter(
    (each) =>
      (includeHidden || isShown(each)) &&
      (has === undefined || partsOf(each).some((part) => holds(part, has, exact))),
  );
}

/** The rows, cards or menus in which a match waits to be shown, as for a pointer over them. */
function holdersOfHidden(root: Element, query: ElementQuery): Element[] {
  const { text } = query;
  // A search for text passes over what is not drawn.
  const hidden =
    text === undefined
      ? findAll(root, { ...query, includeHidden: true })
      : byCss(root, BUTTONS).filter((each) => matcher(text, query.exact)(each.textContent));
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

export function isBadSelector(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'SyntaxError';
}

export function locate(query: ElementQuery): ContentResult<'locate'> {
  const root = resolveRoot(query.within);
  try {
    const search = query.wantsHolders ? holdersOfHidden : findAll;
    const found = root ? search(root, query) : [];
    const { skip = 0 } = query;
    const first = found.slice(skip, skip + MAX_DESCRIBED).map((element) => ({
      ...describe(element),
      place: found.length > 1 ? placeOf(element) : undefined,
    }));
    const onlyChoice = query.choosesFor && onlyChoiceAmong(found, query.choosesFor === 'click');
    return onlyChoice
      ? { count: 1, first: [describe(onlyChoice)] }
      : { count: found.length, first };
  } catch (error) {
    if (isBadSelector(error)) {
      return { badSelector: [query.css, query.hasIn].filter(Boolean).join(' or ') };
    }
    throw error;
  }
}
