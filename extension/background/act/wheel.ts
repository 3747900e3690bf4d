import { FAR_PX, isObstacle, type WheelTurn } from '../../messages/content.ts';
import { isGranted } from '../access/grants.ts';
import { requestInput } from '../input/request.ts';
import { resolveTarget } from '../input/target.ts';
import { readmit } from '../page/admission.ts';
import { attachDebugger } from '../page/attach.ts';
import { shieldFocus } from '../page/focus-shield.ts';
import type { Frame } from '../page/frame.ts';
import type { ReadablePage } from '../page/page.ts';
import { pointInTab } from '../page/points.ts';

/** Many a page moves by the same amount for each event, however far that goes. */
const NOTCH_PX = 100;
const MAX_NOTCHES = 20;
const MAX_TURNING_MS = 5000;

export type WheelOutcome = 'still' | 'moved' | 'midway' | 'notGranted';

/**
 * A page can do anything at a turn of the wheel, so that is input like any other. Reading asks for no grant for it.
 * A turn of `FAR_PX` goes on to the end, and stops `midway` if that takes long.
 */
export async function turnWheel(
  reading: ReadablePage,
  frame: Frame,
  { handle, point, deltaX, deltaY }: WheelTurn,
): Promise<WheelOutcome> {
  const { tab, signal, session } = reading;
  const mayActIn = ({ origin = '' }: Frame): boolean =>
    isGranted(reading, { origin, level: 'act', tab: tab.name });
  if (![frame, frame.ancestors.at(-1) ?? frame].every(mayActIn)) return 'notGranted';
  const page = await readmit(reading, 'act');
  await attachDebugger(page);
  const input = await requestInput(page, {
    kind: 'hover',
    target: await resolveTarget(page, { frame, handle }),
  });
  const inTab = await pointInTab(page, frame, point);
  if (isObstacle(inTab)) return 'still';

  const distance = Math.abs(deltaX + deltaY);
  const notches = Math.min(MAX_NOTCHES, Math.ceil(distance / NOTCH_PX));
  const notch = { type: 'mouseWheel', deltaX: deltaX / notches, deltaY: deltaY / notches } as const;
  let hasMetFrame = false as boolean;
  const turn = async (): Promise<boolean> => {
    await frame.ask('expectWheel', { handle });
    for (let count = 0; count < notches && !session.record.hold; count += 1) {
      // One may scroll under the pointer, and its site may not be granted.
      const hit = await frame.ask('elementAtPoint', { point, isFromScreenshot: false });
      hasMetFrame = !isObstacle(hit) && hit.isFrame;
      if (hasMetFrame) break;
      await tab.activity.whilePageResponds(input.mouse(inTab, [notch]), signal);
    }
    return frame.ask('wheelHadEffect', {});
  };
  const removeShield = await shieldFocus(page);
  try {
    const hasChanged = await turn();
    const end = Date.now() + MAX_TURNING_MS;
    let isMoving = hasChanged && distance >= FAR_PX / 2;
    while (isMoving && Date.now() < end && !session.record.hold) isMoving = await turn();
    return isMoving || hasMetFrame ? 'midway' : hasChanged ? 'moved' : 'still';
  } finally {
    await removeShield();
  }
}
