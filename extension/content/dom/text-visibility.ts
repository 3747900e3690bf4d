// Whether text leaves a mark that a person could see.
import { selectByMarkup } from './markup-cache.ts';
import { selfAndAncestors } from './tree.ts';

/** Fainter than this, text is there only for machines. */
const MIN_VISIBLE_ALPHA = 0.05;
const MAX_UNSEEN_DIFFERENCE = 6;
const WHITE = 'rgb(255, 255, 255)';

export function alphaOf(colour: string): number {
  const [, alpha] = /(?:\/|rgba\(.*,)\s*([\d.]+)\)$/.exec(colour) ?? [];
  return alpha === undefined ? 1 : Number(alpha);
}

function looksTheSame(colour: string, other: string): boolean {
  if (colour === other) return true;
  const [a, b] = [colour, other].map((each) => /^rgba?\((\d+), (\d+), (\d+)/.exec(each));
  if (!a || !b) return false;
  return [1, 2, 3].every((at) => Math.abs(Number(a[at]) - Number(b[at])) <= MAX_UNSEEN_DIFFERENCE);
}

/** What the page is drawn on. A frame shows its parent through, and a dark scheme varies. */
export function canvasColour(): string | undefined {
  const isDark =
    getComputedStyle(document.documentElement).colorScheme.includes('dark') ||
    selectByMarkup(document, 'meta[name=color-scheme][content*=dark]').length > 0;
  return window === top && !isDark ? WHITE : undefined;
}

/** The one colour behind an element's content. Undefined where anything else may lie between. */
export function backgroundOf(
  element: Element,
  style: CSSStyleDeclaration,
  outer: string | undefined,
): string | undefined {
  const alpha = alphaOf(style.backgroundColor);
  if (alpha < 1 && !outer) return undefined;
  if (style.backgroundImage !== 'none' || element instanceof SVGElement) return undefined;
  const mayLayer = style.position !== 'static' || style.display === 'grid';
  if (alpha === 1) return mayLayer ? undefined : style.backgroundColor;
  return alpha > 0 || mayLayer || style.marginTop.startsWith('-') ? undefined : outer;
}

/** The same, for an element that no walk has come down to. */
export function backgroundBehind(element: Element): string | undefined {
  for (const each of selfAndAncestors(element)) {
    const colour = backgroundOf(each, getComputedStyle(each), 'outer');
    if (colour !== 'outer') return colour;
  }
  return canvasColour();
}

export function isTextVisible(style: CSSStyleDeclaration, background: string | undefined): boolean {
  const colour = style.webkitTextFillColor;
  const isUnseen =
    alphaOf(colour) < MIN_VISIBLE_ALPHA || (background && looksTheSame(colour, background));
  if (!isUnseen) return true;
  const isOutlined = style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px';
  return isOutlined || style.backgroundClip === 'text';
}

export function isWipedOut(style: CSSStyleDeclaration): boolean {
  if (Number(style.opacity) < MIN_VISIBLE_ALPHA) return true;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)?\b.*)$/.test(style.clipPath)) return true;
  return /^rect\((?:[01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'));
}

/** The words that a style sheet puts before or after an element. Ornaments are left out. */
export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.startsWith('"')) return '';
  const [, quoted = ''] = /^"((?:[^"\\]|\\.)*)"/.exec(content) ?? [];
  const text = quoted.replace(/\\[\da-f]{1,6} ?/g, ' ').replace(/\\(.)/g, '$1');
  if (!/[\p{L}\p{N}\p{Sc}%]/u.test(text)) return '';
  const isShown = style.display !== 'none' && style.visibility === 'visible' && !isWipedOut(style);
  // A tab or a button holds a bold copy of its label at no height, to keep its width.
  return isShown && style.height !== '0px' ? text : '';
}
