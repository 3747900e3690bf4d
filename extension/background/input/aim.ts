import { isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import { callContent } from '../page/frame.ts';
import { ownerOf } from '../page/frames.ts';
import type { ActablePage } from '../page/page.ts';
import type { ResolvedTarget } from './target.ts';

/** A point in the tab's viewport at which nothing lies over the subject, in any frame. */
export async function pointOf(
  page: ActablePage,
  target: ResolvedTarget,
  attempt: number,
  { mayBeDisabled = false } = {},
): Promise<Point | Obstacle> {
  let { frame } = target;
  let point = await callContent(frame, 'act', 'aim', {
    handle: target.handle,
    point: target.point,
    attempt,
    mayBeDisabled,
  });
  for (const parent of target.frame.ancestors) {
    if (isObstacle(point)) break;
    point = await parent.ask('throughFrame', { handle: await ownerOf(page, frame, parent), point });
    frame = parent;
  }
  return point;
}
