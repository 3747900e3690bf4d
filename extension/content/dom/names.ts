import { computeAccessibleName } from 'dom-accessibility-api';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import { isControl, isEditingHost, isField } from './roles.ts';
import { isSecret } from './secrets.ts';
import { isFrame, isRendered, nodesUnder } from './tree.ts';

const MAX_TEXT_CHARS = 2000;
const ICON_CLASS =
  /\b(?:fa[srb]?|bi|mdi|icon|glyphicon|octicon|lucide|ti|ri|ph|codicon)-(?!solid|regular|fw|lg|sm|button)([a-z][a-z-]+)/;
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

/** For a control with no words: what its icon, picture or id is called. */
function hintOf(element: Element): string {
  for (const node of [element, ...nodesUnder(element).take(12)]) {
    if (!(node instanceof Element)) continue;
    const hint =
      node.getAttribute('title') ??
      node.getAttribute('alt') ??
      node.getAttribute('data-tooltip-content') ??
      node.getAttribute('data-icon') ??
      ICON_CLASS.exec(node.getAttribute('class') ?? '')?.[1] ??
      (node.localName === 'use' ? node.getAttribute('href')?.split('#')[1] : undefined);
    if (hint) return hint;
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

export function nameOf(element: Element, role: string): string {
  // Private-use characters are icon-font glyphs.
  const clean = (text: string): string =>
    shorten(collapse(text.replace(/\p{Co}/gu, '')), MAX_TEXT_CHARS);
  const name = clean(accessibleName(element));
  if (name || isFrame(element)) return name;
  if (isField(element) || isEditingHost(element) || role === 'combobox') {
    const placeholder = ['placeholder', 'aria-placeholder', 'data-placeholder']
      .map((attribute) => element.getAttribute(attribute))
      .find(Boolean);
    return clean(placeholder ?? captionOf(element) ?? element.getAttribute('name') ?? '');
  }
  if (role !== 'clickable' && !isControl(element, role)) return '';
  return clean(drawnText(element)) || clean(hintOf(element));
}
