import { computeAccessibleName } from 'dom-accessibility-api';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import { iconIn } from '../../view/icon-words.ts';
import { editorOf } from './editors.ts';
import { isControl, isEditingHost, isField } from './roles.ts';
import { isSecret } from './secrets.ts';
import { isFrame, isRendered, nodesUnder } from './tree.ts';

const MAX_TEXT_CHARS = 2000;
const MAX_ICON_PARTS = 12;
const HIDDEN_STYLE = {
  display: 'none',
  getPropertyValue: (name: string) => (name === 'display' ? 'none' : ''),
};

/** What would get into a name and should not is made to seem hidden. */
function styleForNaming(
  named: Element,
  element: Element,
  pseudo?: string | null,
): CSSStyleDeclaration {
  const style = getComputedStyle(element, pseudo);
  // A label that wraps a field takes in the field's value.
  const isLeftOut = pseudo
    ? style.visibility !== 'visible' || style.display === 'none'
    : element !== named && isSecret(element);
  return isLeftOut ? (HIDDEN_STYLE as CSSStyleDeclaration) : style;
}

/** The text drawn inside an element, across shadow roots and slots. */
export function drawnText(element: Element, maxChars = MAX_TEXT_CHARS): string {
  const enter = (each: Element): boolean => !isField(each) && isRendered(each);
  let text = '';
  for (const node of nodesUnder(element, enter)) {
    if (node instanceof Text) text += node.data.replace(/\s+/g, ' ');
    if (node instanceof Element && !getComputedStyle(node).display.startsWith('inline')) {
      text += ' ';
    }
    if (text.length > maxChars) break;
  }
  return collapse(text);
}

/** An element with no words, and the first few inside it. */
export function partsOfIcon(element: Element): Element[] {
  return [element, ...nodesUnder(element).take(MAX_ICON_PARTS)].filter(
    (node) => node instanceof Element,
  );
}

/** For a control with no words: what its icon or picture is called. */
export function iconNameOf(element: Element): string {
  for (const part of partsOfIcon(element)) {
    const name =
      part.getAttribute('title') ??
      part.getAttribute('alt') ??
      part.getAttribute('data-tooltip-content') ??
      part.getAttribute('data-icon') ??
      iconIn(part.classList) ??
      (part instanceof SVGUseElement ? part.href.baseVal.split('#')[1] : undefined);
    if (name) return name;
  }
  return element.getAttribute('name') ?? '';
}

function accessibleName(element: Element): string {
  const isPlainText =
    !element.firstElementChild &&
    !element.matches('[aria-label], [aria-labelledby], [id], [alt], [label]');
  if (isPlainText && element.matches('a, button') && !element.closest('label')) {
    return element.textContent;
  }
  try {
    return computeAccessibleName(element, {
      getComputedStyle: (each, pseudo) => styleForNaming(element, each, pseudo),
    });
  } catch (error) {
    // The library recurses, and a page can nest deeper than the stack.
    if (error instanceof RangeError) return '';
    throw error;
  }
}

/** Words such as "Time:" that stand right before a field, and that no markup ties to it. */
function captionOf({ previousSibling }: Element): string | undefined {
  const text = previousSibling instanceof Text ? previousSibling.data.trim() : '';
  return /^.{1,40}[:：]$/.test(text) ? text : undefined;
}

/** Private-use characters are icon-font glyphs. */
export function clean(text: string): string {
  return shorten(collapse(text.replace(/\p{Co}/gu, '')), MAX_TEXT_CHARS);
}

/** An editor often stands in for a hidden text area, which still has the label. */
function replacedBy(field: Element): Element | undefined {
  const before = editorOf(field)?.container.previousElementSibling;
  return before instanceof HTMLTextAreaElement && !before.checkVisibility() ? before : undefined;
}

/** All that names it, seen or not. It is the same however the element is styled at the moment. */
export function nameOf(element: Element, role: string): string {
  const { labels, name: fieldName } = (replacedBy(element) ?? {}) as Partial<HTMLTextAreaElement>;
  const name = clean(labels?.[0]?.textContent ?? accessibleName(element)) || (fieldName ?? '');
  if (name || isFrame(element)) return name;
  if (isField(element) || isEditingHost(element) || role === 'combobox') {
    const placeholder = ['placeholder', 'aria-placeholder', 'data-placeholder']
      .map((attribute) => element.getAttribute(attribute))
      .find(Boolean);
    return clean(placeholder ?? captionOf(element) ?? element.getAttribute('name') ?? '');
  }
  if (role !== 'clickable' && !isControl(element, role)) return '';
  return clean(drawnText(element)) || clean(iconNameOf(element));
}
