import { isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import { callContent } from '../page/frame.ts';
import type { ActablePage } from '../page/page.ts';
import { pointInTab } from '../page/points.ts';
import type { ResolvedTarget } from './target.ts';

/** A point in the tab's viewport at which nothing lies over the subject, in any frame. */
export async function pointOf(
  page: ActablePage,
  target: ResolvedTarget,
  attempt: number,
  { mayBeDisabled = false } = {},
): Promise<Point | Obstacle> {
  const { frame, handle } = target;
  const point = await callContent(frame, 'act', 'aim', {
    handle,
    point: target.point,
    attempt,
    mayBeDisabled,
  });
  return isObstacle(point) ? point : pointInTab(page, frame, point);
}
