import type { ContentResult } from '../../messages/content-methods.ts';
import { FAR_PX, type Obstacle, type ScrollRequest, STEP_SHARE } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';
import { editorContainer, editorOf } from '../dom/editors.ts';
import { probePoints, viewportBox } from '../dom/geometry.ts';
import { resolve } from '../dom/handles.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { topModal } from '../dom/occlusion.ts';
import { askEditor } from '../dom/probes.ts';
import { elementAt, nodesUnder, selfAndAncestors } from '../dom/tree.ts';
import { hearsWheel, isWheelPane, turnOver, wheelPaneAround } from './wheel.ts';

const SLACK_PX = 4;
const MAX_PANE_SEARCH = 2000;

export type Axis = 'x' | 'y';

function overflows(element: Element, axis: Axis): boolean {
  const excess =
    axis === 'y'
      ? element.scrollHeight - element.clientHeight
      : element.scrollWidth - element.clientWidth;
  return excess > SLACK_PX;
}

export function rootScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** The root's overflow belongs to the viewport, and so does the body's when the root has none. */
export function overflowIsViewports(element: Element): boolean {
  if (element === document.documentElement) return true;
  return (
    element === document.body && getComputedStyle(document.documentElement).overflow === 'visible'
  );
}

export function scrolls(element: Element, axis: Axis, style = getComputedStyle(element)): boolean {
  const overflow = axis === 'y' ? style.overflowY : style.overflowX;
  return /auto|scroll/.test(overflow) && !overflowIsViewports(element) && overflows(element, axis);
}

/** What "the page" means for scrolling: the document, or in an app its largest pane. */
export function mainScroller(axis: Axis): Element {
  const root = rootScroller();
  const modal = (): Element | undefined =>
    topModal() ?? selectByMarkup(document, '[aria-modal=true]')[0];
  if (overflows(root, axis) && !modal()?.checkVisibility()) return root;
  const panes = probePoints(viewportBox()).flatMap(
    ({ x, y }) => selfAndAncestors(elementAt(x, y)).find((each) => scrolls(each, axis)) ?? [],
  );
  const size = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  return panes.sort((a, b) => size(b) - size(a))[0] ?? root;
}

/** The part of the screen in which a scroller shows its content. */
export function viewOf(scroller: Element): Box {
  return scroller === rootScroller() ? viewportBox() : scroller.getBoundingClientRect();
}

export function extentOf(
  scroller: Element,
  axis: Axis,
): [offset: number, view: number, total: number] {
  return axis === 'y'
    ? [scroller.scrollTop, scroller.clientHeight, scroller.scrollHeight]
    : [scroller.scrollLeft, scroller.clientWidth, scroller.scrollWidth];
}

function startsAtRight(scroller: Element): boolean {
  const isRoot = scroller === rootScroller();
  const style = getComputedStyle(isRoot ? (document.body ?? scroller) : scroller);
  const isBackward = style.direction === 'rtl' || style.writingMode.endsWith('-rl');
  return isBackward !== (!isRoot && style.flexDirection === 'row-reverse');
}

/** From the top, or from the left. */
export function offsetFromStart(scroller: Element, axis: Axis): number {
  const [offset, view, total] = extentOf(scroller, axis);
  // A reversed list, such as a chat, counts its offset back from the end.
  const isReversed =
    offset < 0 ||
    (axis === 'y'
      ? getComputedStyle(scroller).flexDirection === 'column-reverse'
      : startsAtRight(scroller));
  return isReversed ? total - view + offset : offset;
}

export function positionOf(scroller: Element, axis: Axis): { index: number; count: number } {
  const [, view, total] = extentOf(scroller, axis);
  if (view === 0) return { index: 1, count: 1 };
  const count = Math.max(1, Math.ceil((total - SLACK_PX) / view));
  const fromStart = offsetFromStart(scroller, axis);
  const isAtEnd = fromStart + view >= total - SLACK_PX;
  return { index: isAtEnd ? count : Math.min(count - 1, Math.round(fromStart / view) + 1), count };
}

/** What scrolls an element: itself or an ancestor, or for a widget the largest pane inside it. */
function scrollerOf(given: Element, axis: Axis, skipsWheel = false): Element {
  const target = editorContainer(given) ?? given;
  const moves = (each: Element): boolean =>
    scrolls(each, axis) || (!skipsWheel && isWheelPane(each));
  if (moves(target)) return target;
  const panes = nodesUnder(target)
    .take(MAX_PANE_SEARCH)
    .filter((node) => node instanceof Element)
    .filter((each) => each.clientHeight > target.clientHeight / 2 && moves(each));
  return panes.next().value ?? selfAndAncestors(target).find(moves) ?? rootScroller();
}

export function scroll({
  handle,
  direction = 'down',
  edge,
  page,
  deltaY,
  skipsWheel,
}: ScrollRequest): ContentResult<'scroll'> {
  const axis = direction === 'left' || direction === 'right' ? 'x' : 'y';
  const target = handle === undefined ? undefined : resolve(handle);
  if (handle !== undefined && !target) return { obstacle: 'stale' };
  const scroller = target ? scrollerOf(target, axis, skipsWheel) : mainScroller(axis);

  const { scrollTop, scrollLeft, clientHeight, clientWidth, scrollHeight } = scroller;
  const step = direction === 'up' || direction === 'left' ? -STEP_SHARE : STEP_SHARE;
  let top = scrollTop + (deltaY ?? (axis === 'y' ? step * clientHeight : 0));
  if (page !== undefined) {
    top = scrollTop - offsetFromStart(scroller, 'y') + (page - 1) * clientHeight;
  }
  if (edge) top = (edge === 'top' ? -1 : 1) * Math.max(scrollHeight, FAR_PX);
  const left = scrollLeft + (axis === 'x' ? step * clientWidth : 0);
  if (scroller === rootScroller() || scrolls(scroller, axis)) {
    scroller.scrollTo({ top, left, behavior: 'instant' });
  }
  const moved = scroller.scrollTop !== scrollTop || scroller.scrollLeft !== scrollLeft;
  if (moved || skipsWheel || page !== undefined) return { moved };
  const editor = axis === 'y' && target && editorOf(target);
  const hasMoved = editor
    ? askEditor(editor.container, { scrollBy: top - scrollTop })?.hasMoved
    : undefined;
  if (hasMoved !== undefined) return { moved: hasMoved };
  const inMiddle =
    scroller === rootScroller() && (target ?? elementAt(innerWidth / 2, innerHeight / 2));
  const pane = (inMiddle && wheelPaneAround(inMiddle)) || scroller;
  // The step was measured by the window.
  const share = edge || deltaY !== undefined ? 1 : pane.clientHeight / clientHeight || 1;
  return (
    (hearsWheel(pane) && turnOver(pane, left - scrollLeft, (top - scrollTop) * share)) || { moved }
  );
}

export function reveal({ handle }: { handle: string }): Obstacle | null {
  const element = resolve(handle);
  if (!element) return { obstacle: 'stale' };
  if (!element.checkVisibility()) return { obstacle: 'hidden' };
  const block = element.getBoundingClientRect().height > innerHeight ? 'start' : 'center';
  element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  return null;
}
