import { collapse } from '../../bridge/protocol/text.ts';
import type { ContentResult, ElementQuery } from '../messages/content.ts';
import { phraseMatcher } from '../view/words.ts';
import { closest, isRendered, lineage, nodesUnder, parentOf, shadowRootOf } from './dom.ts';
import { hasArea } from './geometry.ts';
import { describe, elementOf, resolve } from './handles.ts';
import { drawnText, nameOf } from './names.ts';
import { isControl, isEditingHost, isField, isNativeToggle, roleOf } from './roles.ts';
import { isSecret } from './secrets.ts';
import { faceOf, isHelperField } from './editors.ts';

const MAX_DESCRIBED = 5;
const MAX_TEXT_CLIMB = 3;
const MAX_TEXT_CHARS = 5000;

export function isVisible(element: Element): boolean {
  if (isHelperField(element)) return false;
  if (faceOf(element)) return true;
  if (element.checkVisibility({ visibilityProperty: true })) {
    const box = element.getBoundingClientRect();
    if (box.width > 0 && box.height > 0) return true;
  }
  const labels = isNativeToggle(element) ? [...(element.labels ?? [])] : [];
  return labels.some((label) => label.checkVisibility() && hasArea(label.getBoundingClientRect()));
}

function matcher(sought: string, exact = false): (text: string) => boolean {
  return exact ? (text) => collapse(text) === collapse(sought) : phraseMatcher(sought);
}

export function elementsUnder(root: Element, includeHidden = false): Element[] {
  const nodes = nodesUnder(
    root,
    includeHidden ? undefined : (each) => isNativeToggle(each) || isRendered(each),
  );
  return nodes.filter((node) => node instanceof Element).toArray();
}

/** The innermost elements that hold the text, which may run across several of their children. */
function byText(root: Element, sought: string, exact?: boolean): Element[] {
  const matches = matcher(sought, exact);
  const firstWord = collapse(sought).toLowerCase().split(' ')[0] ?? '';
  const holderOf = (node: Node): Element | undefined => {
    if (node instanceof HTMLInputElement) {
      return /^(submit|button)$/.test(node.type) && matches(node.value) ? node : undefined;
    }
    const text = node instanceof Text ? node.data.trim().toLowerCase() : '';
    if (!text || !(text.includes(firstWord) || firstWord.startsWith(text))) return undefined;
    for (const holder of lineage(parentOf(node)).take(MAX_TEXT_CLIMB)) {
      if (isField(holder)) break;
      if (matches(drawnText(holder, MAX_TEXT_CHARS))) return holder;
      // Text runs across inline elements, not across blocks.
      if (!/^(inline|contents)/.test(getComputedStyle(holder).display)) break;
    }
    return undefined;
  };

  const holders = nodesUnder(root, isRendered)
    .flatMap((node) => [holderOf(node)].filter((holder) => holder !== undefined))
    .toArray();
  const outer = new Set(holders.flatMap((holder) => [...lineage(holder).drop(1)]));
  return holders
    .filter((holder) => !outer.has(holder))
    .map((holder) => closest(holder, 'a[href], button') ?? holder);
}

export function byCss(root: Element, selector: string): Element[] {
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

/** React keeps a field's value in its attribute too, where a selector could spell it out. */
function probesSecret(css: string): boolean {
  if (!/\[[^\]]*(value|\\)[^\]]*=/i.test(css)) return false;
  return byCss(document.documentElement, '[value]:not([value=""])').some(isSecret);
}

function find(root: Element, query: ElementQuery): Element[] {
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
      return isLabelled && matches(nameOf(element, roleOf(element)));
    }
    if (roleOf(element) !== wantedRole) return false;
    if (name === undefined) return true;
    return matches(locatorName(element, wantedRole ?? ''));
  });
}

export function locate(query: ElementQuery): ContentResult<'locate'> {
  const root = query.within === undefined ? document.documentElement : resolve(query.within);
  try {
    const all = [...new Set(root ? find(root, query) : [])];
    const found = query.includeHidden ? all : all.filter(isVisible);
    const { skip = 0 } = query;
    return { count: found.length, first: found.slice(skip, skip + MAX_DESCRIBED).map(describe) };
  } catch (error) {
    if (error instanceof DOMException && error.name === 'SyntaxError') {
      return { badSelector: query.css ?? '' };
    }
    throw error;
  }
}

export function presence({ handle }: { handle: string }): ContentResult<'presence'> {
  const element = elementOf(handle);
  if (!element) return 'detached';
  return isVisible(element) ? 'visible' : 'hidden';
}

/** Whether the page draws the text, on screen or not. What is typed in a field does not count. */
export function hasText({ text }: { text: string }): boolean {
  const enter = (element: Element): boolean =>
    !isField(element) && isRendered(element) && getComputedStyle(element).opacity !== '0';
  const parts: string[] = [];
  for (const node of nodesUnder(document.documentElement, enter)) {
    if (!(node instanceof Text) || !node.data.trim()) continue;
    const holder = parentOf(node);
    const isFolded = holder instanceof HTMLDetailsElement && !holder.open;
    if (holder && !isFolded && getComputedStyle(holder).visibility === 'visible') {
      parts.push(node.data);
    }
  }
  return phraseMatcher(text)(parts.join(' '));
}
