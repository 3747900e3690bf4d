import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Layout } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';
import { frameSpace, hasArea, intersect } from '../dom/geometry.ts';
import { resolve } from '../dom/handles.ts';
import { isField } from '../dom/roles.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { mainScroller, overflowIsViewports, rootScroller } from '../snapshot/scrolling.ts';

export function layout(): Layout {
  const { scrollWidth, scrollHeight } = rootScroller();
  return {
    viewport: { width: innerWidth, height: innerHeight },
    scroll: { x: scrollX, y: scrollY },
    page: { width: scrollWidth, height: Math.max(scrollHeight, innerHeight) },
    scrollsInPane: mainScroller('y') !== rootScroller(),
    pixelRatio: devicePixelRatio,
  };
}

function shownBox(element: Element): Box | null {
  if (!element.checkVisibility({ visibilityProperty: true })) return null;
  let box: Box = element.getBoundingClientRect();
  let escapes = '';
  for (const each of selfAndAncestors(element)) {
    const { position, overflow, display } = getComputedStyle(each);
    if (escapes === 'fixed') break;
    if (escapes === 'absolute' && position === 'static') continue;
    const clips = overflow !== 'visible' && !/^(inline|contents)$/.test(display);
    if (clips && !overflowIsViewports(each)) box = intersect(box, each.getBoundingClientRect());
    escapes = position;
  }
  return hasArea(box) ? intersect(box, box) : null;
}

export function boxes({ handles }: ContentArgs<'boxes'>): (Box | null)[] {
  return handles.map((handle) => {
    const element = resolve(handle);
    if (!element) return null;
    const label = isField(element) ? element.labels?.[0] : undefined;
    return shownBox(element) ?? (label ? shownBox(label) : null);
  });
}

export function boxesThroughFrame({
  handle,
  boxes: inner,
}: ContentArgs<'boxesThroughFrame'>): (Box | null)[] {
  const frame = resolve(handle);
  const opening = frame && shownBox(frame);
  if (!(frame instanceof HTMLElement) || !opening) return inner.map(() => null);
  const { x, y, scaleX, scaleY } = frameSpace(frame);
  return inner.map((box) => {
    if (!box) return null;
    const shown = intersect(opening, {
      left: x + box.left * scaleX,
      top: y + box.top * scaleY,
      right: x + box.right * scaleX,
      bottom: y + box.bottom * scaleY,
    });
    return hasArea(shown) ? shown : null;
  });
}
