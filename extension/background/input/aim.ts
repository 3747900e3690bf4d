import type { Protocol } from 'devtools-protocol';
import { isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import type { StepCall, Subject } from '../act/step.ts';
import { ownerOf } from '../page/frames.ts';

export type MouseStroke = Omit<Protocol.Input.DispatchMouseEventRequest, 'x' | 'y'>;

/** A point in the tab's viewport at which nothing lies over the subject, in any frame. */
export async function pointOf(
  call: StepCall,
  subject: Subject,
  attempt: number,
  { mayBeDisabled = false } = {},
): Promise<Point | Obstacle> {
  let { frame } = subject;
  let point = await frame.ask('aim', {
    handle: subject.handle,
    point: subject.point,
    attempt,
    mayBeDisabled,
  });
  for (const parent of subject.frame.ancestors) {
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
