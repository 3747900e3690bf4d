import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { Point } from '../../messages/content.ts';
import { frameSpace } from '../dom/geometry.ts';
import { describe, resolve } from '../dom/handles.ts';
import { isControl, roleOf } from '../dom/roles.ts';
import { elementAt, contains, isFrame, selfAndAncestors } from '../dom/tree.ts';

let atScreenshot: string | undefined;
let scrolledSince = new WeakSet<EventTarget>();

const framing = (): string => [scrollX, scrollY, innerWidth, innerHeight, location.href].join();

function noteScroll({ target }: Event): void {
  if (target) scrolledSince.add(target);
}

export function noteScreenshot(): null {
  atScreenshot = framing();
  scrolledSince = new WeakSet();
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
  return null;
}

/** What shows at a point: the control, where the point is on a part of one. */
export function elementAtPoint({
  point,
  isFromScreenshot,
}: ContentArgs<'elementAtPoint'>): ContentResult<'elementAtPoint'> {
  const hit = elementAt(point.x, point.y);
  const around = [...selfAndAncestors(hit)];
  const hasScrolled = framing() !== atScreenshot || around.some((each) => scrolledSince.has(each));
  if (isFromScreenshot && hasScrolled) return { obstacle: 'stale' };
  if (!hit) return { obstacle: 'hidden' };

  if (isFrame(hit)) {
    const { x, y, scaleX, scaleY } = frameSpace(hit);
    const inside = { x: (point.x - x) / scaleX, y: (point.y - y) / scaleY };
    return { handle: describe(hit).handle, isFrame: true, point: inside };
  }
  const control = around.find((each) => isControl(each, roleOf(each)));
  const labelled = around.find((each) => each instanceof HTMLLabelElement)?.control;
  return { handle: describe(control ?? labelled ?? hit).handle, isFrame: false, point };
}

/** The point at that position in the element. It is scrolled into view if need be. */
export function pointIn({ handle, position }: ContentArgs<'pointIn'>): ContentResult<'pointIn'> {
  const element = resolve(handle);
  if (!element) return { obstacle: 'stale' };
  const pointNow = (): Point | { size: string } => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const [across, down] = [lengthOf(position.x, width), lengthOf(position.y, height)];
    if (across > width || down > height) {
      return { size: `${Math.round(width)} by ${Math.round(height)}` };
    }
    // The very edge belongs to what lies beside it.
    return {
      x: x + Math.max(0.5, Math.min(across, width - 1)),
      y: y + Math.max(0.5, Math.min(down, height - 1)),
    };
  };
  let hit: Element | null = null;
  for (const block of [undefined, 'nearest', 'start', 'end'] as const) {
    if (block) element.scrollIntoView({ block, inline: block, behavior: 'instant' });
    const point = pointNow();
    if ('size' in point) return point;
    hit = elementAt(point.x, point.y);
    if (contains(element, hit)) return point;
  }
  return hit ? { obstacle: 'covered', by: describe(hit) } : { obstacle: 'hidden' };
}

function lengthOf(given: number | string, whole: number): number {
  return typeof given === 'number' ? given : (parseFloat(given) / 100) * whole;
}
