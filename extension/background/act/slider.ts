// A slider that the page draws itself is set with its keys, which move it by exact steps.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type Inspected, isObstacle } from '../../messages/content.ts';
import { requestInput } from '../input/request.ts';
import type { ResolvedTarget } from '../input/target.ts';
import { poll } from '../page/polling.ts';
import { type ActingStep, whenReady, withoutRetry, type Write } from './step.ts';

const MAX_PRESSES = 1000;
const LEAST_STEP = 1e-9;
const MOVE_WAIT_MS = 150;
/** A page key moves it by about this share of its range. */
const PAGE_SHARE = 0.1;

type Range = NonNullable<Inspected['range']>;

export async function setSlider(
  page: ActingStep,
  target: ResolvedTarget,
  { min, max, ...range }: Range,
  value: string,
): Promise<Write> {
  const { frame, handle, label } = target;
  const wanted = value.trim() === '' ? NaN : Number(value);
  if (!(wanted >= min && wanted <= max)) {
    throw new BrowserError('INVALID_ARGS', `${label} takes a number from ${min} to ${max}.`, {
      hadNoEffect: true,
    });
  }
  const input = await requestInput(page, { kind: 'fill', target, text: value });
  await whenReady(page, target, async () => {
    const obstacle = await input.ask(frame, 'focus', { handle, purpose: 'keys' });
    if (obstacle?.obstacle !== 'unfocusable') return obstacle;
    throw new BrowserError('NOT_ACTIONABLE', `${label} takes no keys.`, {
      hint: 'Drag it with by.',
    });
  });

  let { now } = range;
  let presses = 0;
  /** Returns how far that has moved it. */
  const press = async (key: string): Promise<number> => {
    presses += 1;
    await whenReady(page, target, () => input.pressKey(target, { modifiers: [], key }));
    const before = now;
    await poll(page, MOVE_WAIT_MS, async () => {
      const read = await frame.ask('sliderValue', { handle });
      if (!isObstacle(read)) now = read;
      return now !== before || undefined;
    });
    return Math.abs(now - before);
  };
  /** Presses one of the two until the next press would bring it no nearer. */
  const approach = async (down: string, up: string, firstStep: number): Promise<void> => {
    for (let step = firstStep; Math.abs(wanted - now) > step / 2 && presses < MAX_PRESSES;) {
      const away = Math.abs(wanted - now);
      step = await press(wanted < now ? down : up);
      if (Math.abs(wanted - now) >= away) return;
    }
  };
  const move = async (): Promise<void> => {
    if (wanted !== now && (wanted === min || wanted === max)) {
      await press(wanted === min ? 'Home' : 'End');
    }
    await approach('PageDown', 'PageUp', (max - min) * PAGE_SHARE * 2);
    await approach('ArrowDown', 'ArrowUp', LEAST_STEP);
    await approach('ArrowLeft', 'ArrowRight', LEAST_STEP);
  };
  await withoutRetry(() => `It was moved to ${now}.`, move());
  return { target, written: String(wanted), reading: 'number' };
}
