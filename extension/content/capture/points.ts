import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { frameSpace } from '../dom/geometry.ts';
import { describe } from '../dom/handles.ts';
import { isControl, roleOf } from '../dom/roles.ts';
import { elementAt, isFrame, selfAndAncestors } from '../dom/tree.ts';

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

/** What the latest screenshot shows at a point: the control, where the point is on a part of one. */
export function elementAtPoint({
  point,
}: ContentArgs<'elementAtPoint'>): ContentResult<'elementAtPoint'> {
  const hit = elementAt(point.x, point.y);
  const around = [...selfAndAncestors(hit)];
  if (framing() !== atScreenshot || around.some((each) => scrolledSince.has(each))) {
    return { obstacle: 'stale' };
  }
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
