import type { Layout } from '../../messages/content.ts';
import type { Box, Handle } from '../../view/nodes.ts';
import type { Frame } from './frame.ts';
import { ownerOf } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** Where elements of one frame show in the tab's viewport. Null for one that does not. */
export async function boxesInTab(
  page: ReadablePage,
  frame: Frame,
  handles: Handle[],
): Promise<(Box | null)[]> {
  let boxes = await frame.ask('boxes', { handles });
  let inner = frame;
  for (const parent of frame.ancestors) {
    boxes = await parent.ask('boxesThroughFrame', {
      handle: await ownerOf(page, inner, parent),
      boxes,
    });
    inner = parent;
  }
  return boxes;
}

export const widthOf = ({ left, right }: Box): number => right - left;
export const heightOf = ({ top, bottom }: Box): number => bottom - top;

export function screenOf({ viewport }: Layout): Box {
  return { left: 0, top: 0, right: viewport.width, bottom: viewport.height };
}

export function isWithin(inner: Box, outer: Box): boolean {
  const fitsAcross = inner.left >= outer.left && inner.right <= outer.right;
  return fitsAcross && inner.top >= outer.top && inner.bottom <= outer.bottom;
}
