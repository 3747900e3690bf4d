import type { Protocol } from 'devtools-protocol';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import { consequenceOfClick } from '../access/consequence.ts';
import { ownerOf } from '../page/frames.ts';
import { confirm, requireNewTab } from './confirmation.ts';
import { deliver } from './delivery.ts';
import { modifierBits } from './keyboard.ts';
import { type StepCall, type StepOutcome, type Subject, whenReady, withSubject } from './step.ts';

/** A point in the tab's viewport at which nothing lies over the subject, in any frame. */
async function pointOf(
  call: StepCall,
  subject: Subject,
  attempt: number,
): Promise<Point | Obstacle> {
  let { frame } = subject;
  let point = await frame.ask('aim', { handle: subject.handle, attempt });
  for (const parent of subject.frame.ancestors) {
    if (isObstacle(point)) break;
    point = await parent.ask('throughFrame', { handle: await ownerOf(call, frame, parent), point });
    frame = parent;
  }
  return point;
}

export async function clickOn(call: StepCall, subject: Subject): Promise<void> {
  const { seen } = subject;
  await confirm(call, subject, consequenceOfClick(seen));
  await requireNewTab(call, seen, 'click');
  // With this key held, a link's new tab opens in the background.
  const modifiers = seen.link?.opensTab ? await modifierBits(['ControlOrMeta']) : 0;

  await whenReady(call, subject, async (attempt) => {
    const point = await pointOf(call, subject, attempt);
    if (isObstacle(point)) return point;
    const button = { button: 'left', clickCount: 1 } as const;
    const events: Omit<Protocol.Input.DispatchMouseEventRequest, 'x' | 'y'>[] = [
      { type: 'mouseMoved' },
      { type: 'mousePressed', buttons: 1, ...button },
      { type: 'mouseReleased', ...button },
    ];
    const send = (): Promise<unknown> =>
      Promise.all(
        events.map((event) =>
          call.tab.debugger.send('Input.dispatchMouseEvent', { ...event, ...point, modifiers }),
        ),
      );
    return deliver(call, subject, 'pointer', send);
  });
}

export function click(call: StepCall, step: StepOf<'click'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    await clickOn(call, subject);
    return { subject, report: { type: 'click', target: subject.label } };
  });
}
