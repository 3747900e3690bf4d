// Shapes and labels in SVG, and canvases.
import type { Point } from '../../messages/content.ts';
import { colourName } from '../../view/colours.ts';
import { overlaps } from './geometry.ts';
import { alphaOf } from './text-visibility.ts';

const SHAPES = 'rect, circle, ellipse, polygon, path, image, use';
const LABELS = 'text, foreignObject';
const MAX_GROUP_PARTS = 40;
const MAX_CLIMB = 4;
const SAMPLE_PX = 96;

/** For a group that draws one thing with a label, such as a node of a diagram: its shape and that label. */
export function labelledShapeIn(group: Element): { shape: Element; label: Element } | undefined {
  if (!(group instanceof SVGGElement) || group.getElementsByTagName('*')[MAX_GROUP_PARTS]) {
    return undefined;
  }
  // A shape may have a group to itself.
  const shapes = [...group.querySelectorAll(`:scope > :is(${SHAPES})`)];
  if (shapes.length === 0) {
    shapes.push(...group.querySelectorAll(`:scope > g:not(:has(${LABELS})) > :is(${SHAPES})`));
  }
  const labels = [...group.querySelectorAll(LABELS)].filter((each) => each.textContent.trim());
  const [label] = labels;
  if (!label) return undefined;
  const under = (text: Element): Element[] =>
    shapes.filter((shape) => overlaps(shape.getBoundingClientRect(), text.getBoundingClientRect()));
  const shape =
    under(label)[0] ?? (labels.length === 1 && shapes.length === 1 ? shapes[0] : undefined);
  // The bars of a chart have a label each.
  const isOne = labels.every((each) => under(each).every((other) => under(label).includes(other)));
  const isGround = labels.some(
    (each) => !group.isSameNode(each.parentElement) && labelledShapeIn(each.parentElement ?? each),
  );
  return shape && isOne && !isGround ? { shape, label } : undefined;
}

/** The group that a label names. A click on the label lands on its shape, if it lets the pointer through. */
export function groupNamedBy(label: Element): Element | undefined {
  const text = label.closest(LABELS);
  let group = text?.parentElement;
  for (let count = 0; group && count < MAX_CLIMB; count += 1, group = group.parentElement) {
    if (labelledShapeIn(group)) return group;
  }
  return undefined;
}

/** What tells a shape with no name from the others: its kind, its colour and its size. */
export function looksOf(element: Element): string | undefined {
  const isGroup = element instanceof SVGGElement;
  const shape = isGroup ? element.querySelector(`${SHAPES}, line, polyline`) : element;
  if (!(shape instanceof SVGGeometryElement)) return undefined;
  const { fill, stroke } = getComputedStyle(shape);
  const paint = [fill, stroke].find((each) => each.startsWith('rgb') && alphaOf(each) > 0);
  const { width, height } = element.getBoundingClientRect();
  const size = `${Math.round(width)}×${Math.round(height)}`;
  return [paint && colourName(paint), shape.localName, size].filter(Boolean).join(' ');
}

/** A small copy of a canvas's pixels. Undefined for anything else, and for a canvas that holds another site's picture. */
export function sampleOf(canvas: Element): string | undefined {
  if (!(canvas instanceof HTMLCanvasElement)) return undefined;
  const context = new OffscreenCanvas(SAMPLE_PX, SAMPLE_PX).getContext('2d');
  try {
    if (context) context.imageSmoothingQuality = 'high';
    context?.drawImage(canvas, 0, 0, SAMPLE_PX, SAMPLE_PX);
    return context?.getImageData(0, 0, SAMPLE_PX, SAMPLE_PX).data.join();
  } catch {
    return undefined;
  }
}

/** Whether a person's click on the label would land on that shape: one that it is written on, or a clear one over it. */
export function isUnderLabel(label: Element, hit: Element | null): boolean {
  if (!(hit instanceof SVGGeometryElement) || !label.closest('text')) return false;
  if (hit.ownerSVGElement !== (label as SVGElement).ownerSVGElement) return false;
  const { fill, fillOpacity, opacity } = getComputedStyle(hit);
  const isClear = fill === 'none' || alphaOf(fill) * Number(fillOpacity) * Number(opacity) === 0;
  return isClear || hit.compareDocumentPosition(label) === Node.DOCUMENT_POSITION_FOLLOWING;
}

/** The middle of a curve's box is seldom on the curve. */
export function pointsAlong(element: Element): Point[] {
  const matrix = element instanceof SVGGeometryElement && element.getScreenCTM();
  if (!matrix) return [];
  return [0.5, 0.25, 0.75].map((share) => {
    const { x, y } = element
      .getPointAtLength(element.getTotalLength() * share)
      .matrixTransform(matrix);
    return { x, y };
  });
}
