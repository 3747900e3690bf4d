// The wheel is the one real input that reading may send. Like a scroll, it presses nothing and enters nothing.
import { FAR_PX, isObstacle, type WheelTurn } from '../../messages/content.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { attachDebugger } from './attach.ts';
import { shieldFocus } from './focus-shield.ts';
import type { Frame } from './frame.ts';
import type { ReadablePage } from './page.ts';
import { pointInTab } from './points.ts';

/** Many a page moves by the same amount for each event, however far that goes. */
const NOTCH_PX = 100;
const MAX_NOTCHES = 20;
const MAX_TURNING_MS = 5000;

/** A turn of `FAR_PX` goes on to the end, and stops `midway` if that takes long. */
export async function turnWheel(
  page: ReadablePage,
  frame: Frame,
  { handle, point, deltaX, deltaY }: WheelTurn,
): Promise<'still' | 'moved' | 'midway'> {
  const { tab, signal } = page;
  await attachDebugger(page);
  const inTab = await pointInTab(page, frame, point);
  if (isObstacle(inTab)) return 'still';
  const distance = Math.abs(deltaX + deltaY);
  const notches = Math.min(MAX_NOTCHES, Math.ceil(distance / NOTCH_PX));
  const event = {
    type: 'mouseWheel',
    ...inTab,
    deltaX: deltaX / notches,
    deltaY: deltaY / notches,
  } as const;
  const turn = async (): Promise<boolean> => {
    await frame.ask('expectWheel', { handle });
    for (let count = 0; count < notches; count += 1) {
      await tab.activity.whilePageResponds(
        debuggerOf(tab).send('Input.dispatchMouseEvent', event),
        signal,
      );
    }
    return frame.ask('wheelHadEffect', {});
  };
  const removeShield = await shieldFocus(page);
  try {
    const hasChanged = await turn();
    let isMoving = hasChanged && distance >= FAR_PX / 2;
    for (const end = Date.now() + MAX_TURNING_MS; isMoving && Date.now() < end;)
      isMoving = await turn();
    return isMoving ? 'midway' : hasChanged ? 'moved' : 'still';
  } finally {
    await removeShield();
  }
}
