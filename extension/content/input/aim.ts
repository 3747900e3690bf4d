import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Obstacle, Point } from '../../messages/content.ts';
import { TARGET_MARK } from '../../messages/persons-input.ts';
import type { Box } from '../../view/nodes.ts';
import { isKnownClickable } from '../dom/clickable.ts';
import { groupNamedBy, isUnderLabel, pointsAlong } from '../dom/drawings.ts';
import { editorContainer } from '../dom/editors.ts';
import {
  drawnBox,
  frameSpace,
  hasArea,
  intersect,
  probePoints,
  viewportBox,
} from '../dom/geometry.ts';
import { describe, resolve } from '../dom/handles.ts';
import { isControl, isField, roleOf } from '../dom/roles.ts';
import { alphaOf } from '../dom/text-visibility.ts';
import {
  closest,
  contains,
  elementAt,
  isFrame,
  isRendered,
  nextFrame,
  nodesUnder,
  selfAndAncestors,
} from '../dom/tree.ts';
import { isDisabled } from '../snapshot/controls.ts';

const MIN_FIELD_PX = 10;
const FRAME_PX = 12;
const TARGET_MARK_MS = 1500;
/** Each try scrolls differently, to get out from under a sticky bar. */
const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];

/** A dropdown may lay its choice over its field, inside a box that is hardly larger. */
function frameOfDropdown(element: Element): Element[] {
  if (!element.matches('input[role=combobox]')) return [];
  const fits = ({ clientWidth, clientHeight }: Element): boolean =>
    clientWidth <= element.clientWidth + 4 * FRAME_PX &&
    clientHeight <= element.clientHeight + FRAME_PX;
  return selfAndAncestors(element).drop(1).take(2).filter(fits).toArray();
}

function surfacesOf(element: Element): Element[] {
  const labels = isField(element) ? (element.labels ?? []) : [];
  // The search field of a dropdown is a sliver until it is typed in. The box around it is clicked.
  const isSliver = element.matches('input[role=combobox]') && element.clientWidth < MIN_FIELD_PX;
  const box = isSliver
    ? selfAndAncestors(element).find((each) => each.clientWidth >= MIN_FIELD_PX)
    : (editorContainer(element) ??
      (element instanceof SVGElement || element.closest('foreignObject')
        ? groupNamedBy(element)
        : undefined));
  if (box instanceof SVGElement) return [element, box];
  return [...(box ? [box] : []), element, ...labels, ...frameOfDropdown(element)];
}

/** Whether a click on `hit` goes to the element, and not to another control inside it. */
export function reaches(element: Element, hit: Element | null): boolean {
  // This document would never see the input, and the frame's site may not be granted.
  if (hit && isFrame(hit)) return false;
  if (isUnderLabel(element, hit)) return true;
  const surfaces = surfacesOf(element);
  for (const ancestor of selfAndAncestors(hit)) {
    if (surfaces.includes(ancestor)) return true;
    const isOtherControl = isControl(ancestor, roleOf(ancestor));
    // A custom element or a combobox is often just a shell around its one real control.
    const isOwnPart =
      ancestor.getRootNode() !== element.getRootNode() ||
      (element.matches('input[role=combobox]')
        ? contains(ancestor, element)
        : roleOf(element) === 'combobox' ||
          ancestor.textContent.trim() === element.textContent.trim());
    if (isOtherControl && !isOwnPart) return false;
  }
  return false;
}

function boxesOf(surface: Element): Box[] {
  if (!surface.checkVisibility({ visibilityProperty: true })) return [];
  const own = (
    surface instanceof SVGElement ? [drawnBox(surface)] : [...surface.getClientRects()]
  ).filter(hasArea);
  // A link around a floated or positioned child has no box of its own.
  return own.length > 0
    ? own
    : [...surface.children].map((child) => child.getBoundingClientRect()).filter(hasArea);
}

/** By an animation, which changes nothing in the document. */
export function markTarget({ handle }: ContentArgs<'markTarget'>): null {
  const element = resolve(handle);
  const surface = element && surfacesOf(element).find((each) => boxesOf(each).length > 0);
  const mark = { outline: '3px solid #2f52d9', outlineOffset: '2px' };
  const frames = [mark, { ...mark, offset: 0.7 }, { ...mark, outline: '3px solid transparent' }];
  surface?.animate(frames, { id: TARGET_MARK, duration: TARGET_MARK_MS });
  return null;
}

/** The whole banner or overlay, rather than the bit of it that happens to be hit. */
export function layerOver(element: Element, hit: Element | null): Element | undefined {
  return selfAndAncestors(hit).find(
    (each) =>
      !contains(each, element) && /fixed|sticky|absolute/.test(getComputedStyle(each).position),
  );
}

function drawsNothing(part: Node): boolean {
  if (!(part instanceof Element)) return !(part instanceof Text && part.data.trim());
  const { backgroundColor, backgroundImage } = getComputedStyle(part);
  const hasGlyph = !/^(none|normal|"")$/.test(getComputedStyle(part, '::before').content);
  const isBare = part.matches('div, span') && backgroundImage === 'none' && !hasGlyph;
  return isBare && alphaOf(backgroundColor) === 0;
}

/** Nothing over the element draws anything, so a person aims at the element. */
function isClear(element: Element, cover: Element, { x, y }: Point): boolean {
  const stack = document.elementsFromPoint(x, y);
  const own = stack.findIndex((each) => contains(element, each) || contains(each, element));
  return [cover, ...stack.slice(0, own)].every(
    (layer) => drawsNothing(layer) && nodesUnder(layer, isRendered).every(drawsNothing),
  );
}

function coverOf(element: Element, hit: Element, point: Point): Obstacle {
  const isInside = contains(element, hit);
  if (isInside && isFrame(hit)) return { obstacle: 'frame' };
  const cover = (isInside ? closest(hit, 'a, button, input') : layerOver(element, hit)) ?? hit;
  return { obstacle: 'covered', by: describe(cover), isClear: isClear(element, cover, point) };
}

/** Whether something with a handler of its own lies between, such as an icon in a row. */
function meetsInnerHandler(element: Element, hit: Element | null): boolean {
  return selfAndAncestors(hit).some(
    (each) => each !== element && contains(element, each) && isKnownClickable(each),
  );
}

function findPoint(element: Element, only?: Point): Point | Obstacle {
  const boxes = surfacesOf(element).flatMap(boxesOf);
  const shown = boxes.map((box) => intersect(box, viewportBox())).filter(hasArea);
  const points = only ? [only] : [...shown.flatMap(probePoints), ...pointsAlong(element)];
  const isHit = ({ x, y }: Point): boolean => reaches(element, elementAt(x, y));
  const isOnField = ({ x, y }: Point): boolean => isField(element) && elementAt(x, y) === element;
  const point =
    points.find(isOnField) ??
    points.find((each) => isHit(each) && !meetsInnerHandler(element, elementAt(each.x, each.y))) ??
    points.find(isHit);
  if (point) return point;
  const [first] = points;
  const hit = first && elementAt(first.x, first.y);
  return hit ? coverOf(element, hit, first) : { obstacle: 'hidden' };
}

/** Finds a point at which a click would reach the element, scrolling to it if need be. */
export async function aim(request: ContentArgs<'aim'>): Promise<Point | Obstacle> {
  const { handle, attempt, point, mayBeDisabled } = request;
  const element = resolve(handle);
  if (!element) return { obstacle: 'stale' };
  const surface = surfacesOf(element).find((each) => boxesOf(each).length > 0);
  if (!surface) return { obstacle: 'hidden' };
  if (!mayBeDisabled && isDisabled(element)) return { obstacle: 'disabled' };

  // From inside a frame there is no telling whether the frame itself is in view.
  if (!point && (attempt > 0 || 'obstacle' in findPoint(element))) {
    const block = ALIGNMENTS[attempt % ALIGNMENTS.length];
    surface.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    await nextFrame();
  }
  const before = surface.getBoundingClientRect();
  await nextFrame();
  const after = surface.getBoundingClientRect();
  if (!resolve(handle)) return { obstacle: 'stale' };
  if (Math.abs(before.x - after.x) + Math.abs(before.y - after.y) > 1) {
    return { obstacle: 'moving' };
  }
  return findPoint(element, point);
}

/** Turns a point in a child frame into one in this document, if the frame is on top there. */
export async function throughFrame({
  handle,
  point,
}: ContentArgs<'throughFrame'>): Promise<Point | Obstacle> {
  const frame = resolve(handle);
  if (!(frame instanceof HTMLElement)) return { obstacle: 'stale' };
  // Chrome routes input by the last drawn frame, which must show any scrolling just done.
  await nextFrame();
  await nextFrame();
  const space = frameSpace(frame);
  const [x, y] = [space.x + point.x * space.scaleX, space.y + point.y * space.scaleY];
  const hit = elementAt(x, y);
  if (hit === frame) return { x, y };
  return hit ? coverOf(frame, hit, { x, y }) : { obstacle: 'hidden' };
}
