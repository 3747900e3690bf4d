import type { Point } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';

const LINE_PX = 2;

export function viewportBox(): Box {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function intersect(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** One pixel is the size that text for screen readers is shrunk to, and counts as nothing. */
export function hasArea(box: Box): boolean {
  return box.right - box.left > 1 && box.bottom - box.top > 1;
}

export function overlaps(a: Box, b: Box): boolean {
  return hasArea(intersect(a, b));
}

/** Give or take the pixel that rounding makes. */
export function liesWithin(inner: Box, outer: Box): boolean {
  const { left, top, right, bottom } = outer;
  const overhangs = [
    left - inner.left,
    top - inner.top,
    inner.right - right,
    inner.bottom - bottom,
  ];
  return Math.max(...overhangs) <= 1;
}

/** A level line in a drawing has no height, although its stroke has. */
export function drawnBox(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  const isLine =
    element instanceof SVGGeometryElement && !hasArea(box) && box.width + box.height > LINE_PX * 2;
  return isLine
    ? new DOMRect(
        box.x - LINE_PX / 2,
        box.y - LINE_PX / 2,
        box.width + LINE_PX,
        box.height + LINE_PX,
      )
    : box;
}

export function areaOf(box: Box): number {
  return hasArea(box) ? (box.right - box.left) * (box.bottom - box.top) : 0;
}

/** The centre, then a point towards each edge and corner. */
export function probePoints(box: Box): Point[] {
  const fractions = [0.5, 0.15, 0.85];
  return fractions.flatMap((down) =>
    fractions.map((across) => ({
      x: box.left + (box.right - box.left) * across,
      y: box.top + (box.bottom - box.top) * down,
    })),
  );
}

/** Where a frame's own origin lies in this document, and how much a transform scales it. */
export function frameSpace(frame: HTMLElement): Point & { scaleX: number; scaleY: number } {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scaleX = box.width / frame.offsetWidth || 1;
  const scaleY = box.height / frame.offsetHeight || 1;
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scaleX,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}
