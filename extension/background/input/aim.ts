import type { Protocol } from 'devtools-protocol';
import { isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import type { ResolvedTarget, StepCall } from '../act/step.ts';
import { ownerOf } from '../page/frames.ts';

export type MouseStroke = Omit<Protocol.Input.DispatchMouseEventRequest, 'x' | 'y'>;

/** A point in the tab's viewport at which nothing lies over the subject, in any frame. */
export async function pointOf(
  call: StepCall,
  target: ResolvedTarget,
  attempt: number,
  { mayBeDisabled = false } = {},
): Promise<Point | Obstacle> {
  let { frame } = target;
  let point = await frame.ask('aim', {
    handle: target.handle,
    point: target.point,
    attempt,
    mayBeDisabled,
  });
  for (const parent of target.frame.ancestors) {
    if (isObstacle(point)) break;
    point = await parent.ask('throughFrame', { handle: await ownerOf(call, frame, parent), point });
    frame = parent;
  }
  return point;
}

/** Sent together, so that nothing can come between a press and its release. */
export async function sendMouse(
  { tab }: StepCall,
  point: Point,
  strokes: MouseStroke[],
): Promise<void> {
  await Promise.all(
    strokes.map((stroke) => tab.debugger.send('Input.dispatchMouseEvent', { ...stroke, ...point })),
  );
}
