import { emit } from '../messages/changes.ts';
import { wrapShortTimers } from './short-timers.ts';
import { wrap } from './wrap.ts';

/** A page that saves after a pause sets its timer within this time of the input. */
const REACTION_MS = 100;
const MIN_DELAY_MS = 30;
const MAX_DELAY_MS = 5000;

/** Tells when the timers that an input sets run out, so that a check can wait for a save that comes late. */
export function wrapTimers(): void {
  wrapShortTimers();
  let inputAt = -Infinity;
  for (const type of ['click', 'keydown', 'input', 'change', 'drop', 'pointerup']) {
    addEventListener(type, () => (inputAt = Date.now()), { capture: true, passive: true });
  }
  wrap(window, 'setTimeout', (_self, args: [unknown, number?], original) => {
    const delayMs = Number(args[1]);
    if (delayMs >= MIN_DELAY_MS && delayMs <= MAX_DELAY_MS && Date.now() - inputAt < REACTION_MS) {
      emit('timer', { dueAt: Date.now() + delayMs });
    }
    return original(...args);
  });
}
