import type { Box, PageNode } from '../../view/nodes.ts';
import type { Editor } from '../dom/editors.ts';
import { intersect, overlaps, viewportBox } from '../dom/geometry.ts';
import { backgroundOf, canvasColour, isTextVisible } from '../dom/text-visibility.ts';
import { isCode } from './blocks.ts';
import { overflowIsViewports } from './scrolling.ts';

const MAX_LINE_PX = 45;

/** What a walk covers: the screen, or all that scrolling would show. */
export interface Extent {
  onScreen: boolean;
  bounds: Box;
}

/** What an element passes down to its children during a walk. */
export interface Scope {
  extent: Extent;
  parent: Element;
  out: PageNode[];
  /** Of `out` in the tree of nodes. */
  depth: number;
  /** Of `parent` in the page. */
  nesting: number;
  clip: Box;
  /** Absolute boxes escape the clipping of ancestors that are not positioned. */
  absoluteClip: Box;
  /** A small control that nothing covers, so that its words need no hit test of their own. */
  clearBox?: Box;
  style?: CSSStyleDeclaration;
  cursor: string;
  background: string | undefined;
  showsText: boolean;
  keepsLines: boolean;
  isStruck: boolean;
  /** Inside a label whose words its control already carries. */
  muted: boolean;
  inControl: boolean;
  /** Inside anything with a ref, whose name may repeat what it holds. */
  inNamed: boolean;
  inCode: boolean;
  /** Inside a box one line high that flows in its parent's line, such as a badge. */
  inLine: boolean;
  restyled: boolean;
  /** At or under an element that has a shadow root. */
  inHost: boolean;
  /** Tells the rows or cells that an ancestor's listener serves. */
  isItem?: (element: Element) => boolean;
  /** The shape and the label of a drawn control, which get no refs of their own. */
  ownParts?: Element[];
  /** What an editor around it draws its text with. That text is read in another way. */
  editor?: Editor;
  /** Generated text that follows the children. */
  trailer?: PageNode;
}

export function isOneLine(box: Box): boolean {
  return box.bottom - box.top < MAX_LINE_PX;
}

/** No scrolling reaches what is parked above the page or left of it. */
export function reachableIn(root: Element, bounds: Box): Box {
  const isDocument = root === document.documentElement;
  const isRightToLeft = getComputedStyle(document.body ?? root).direction === 'rtl';
  return {
    ...bounds,
    top: isDocument ? -scrollY : -Infinity,
    left: isDocument && !isRightToLeft ? -scrollX : -Infinity,
  };
}

export function rootScope(root: Element, extent: Extent): Scope {
  const isDocument = root === document.documentElement;
  const clip = extent.onScreen ? extent.bounds : reachableIn(root, extent.bounds);
  return {
    extent,
    parent: root,
    out: [],
    depth: 0,
    nesting: 0,
    clip,
    absoluteClip: clip,
    cursor: 'auto',
    background: isDocument ? canvasColour() : undefined,
    showsText: true,
    keepsLines: false,
    isStruck: false,
    muted: false,
    inControl: false,
    inNamed: false,
    inCode: false,
    inLine: false,
    restyled: false,
    inHost: false,
  };
}

export function clipAround(element: Element, style: CSSStyleDeclaration, outer: Scope): Box {
  const { position } = style;
  const { onScreen, bounds } = outer.extent;
  if (position === 'fixed') return onScreen ? bounds : viewportBox();
  if (position !== 'absolute') return outer.clip;
  return element.matches(':popover-open, :modal') ? bounds : outer.absoluteClip;
}

function clipInside(element: Element, box: Box, style: CSSStyleDeclaration, outer: Scope): Box {
  const clip = clipAround(element, style, outer);
  if (style.overflow === 'visible' || /^(inline|contents)$/.test(style.display)) return clip;
  if (overflowIsViewports(element)) return clip;
  const [clipsX, clipsY] = [style.overflowX !== 'visible', style.overflowY !== 'visible'];
  const edges = {
    left: clipsX ? box.left : -Infinity,
    right: clipsX ? box.right : Infinity,
    top: clipsY ? box.top : -Infinity,
    bottom: clipsY ? box.bottom : Infinity,
  };
  // The whole page includes what scrolling would show, but not what is folded away.
  const { onScreen, bounds } = outer.extent;
  return !onScreen && overlaps(edges, clip) ? bounds : intersect(clip, edges);
}

/** The line goes on through descendants, but not into those that are laid out by themselves. */
function isStruck(style: CSSStyleDeclaration, outer: Scope): boolean {
  if (style.textDecorationLine.includes('line-through')) return true;
  return (
    outer.isStruck &&
    !/inline-|absolute|fixed|left|right/.test(style.display + style.position + style.float)
  );
}

export function scopeInside(
  element: Element,
  box: Box,
  style: CSSStyleDeclaration,
  outer: Scope,
): Scope {
  const clip = clipInside(element, box, style, outer);
  const isPositioned = style.position !== 'static' || style.transform !== 'none';
  const background = backgroundOf(element, style, outer.background);
  return {
    ...outer,
    parent: element,
    nesting: outer.nesting + 1,
    clip,
    absoluteClip: isPositioned ? clip : outer.absoluteClip,
    style,
    cursor: style.cursor,
    background,
    showsText: style.visibility === 'visible' && isTextVisible(style, background),
    keepsLines: style.whiteSpaceCollapse !== 'collapse',
    isStruck: isStruck(style, outer),
    inCode: outer.inCode || isCode(element, style),
    inLine: isOneLine(box) && (outer.inLine || style.display.startsWith('inline-')),
    trailer: undefined,
  };
}
