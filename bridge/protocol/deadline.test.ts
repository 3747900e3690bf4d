import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Deadline } from './deadline.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('it moves by the time spent waiting, up to what is spare, and passes exactly then', () => {
  const spans = fc.array(fc.tuple(fc.boolean(), fc.nat(50)), { maxLength: 10 });
  fc.assert(
    fc.property(spans, fc.nat(200), (all, spareMs) => {
      const at = Date.now() + 1000;
      const [deadline, onPassed] = [new Deadline(at, spareMs), vi.fn()];
      deadline.onPassed(onPassed);
      for (const [isWaiting, spanMs] of [...all, [false, 0]]) {
        deadline.setWaiting(isWaiting);
        vi.advanceTimersByTime(spanMs);
      }
      const moved = Math.min(
        spareMs,
        all.reduce((sum, [isWaiting, spanMs]) => sum + (isWaiting ? spanMs : 0), 0),
      );
      expect([deadline.at, deadline.spareMs]).toEqual([at + moved, spareMs - moved]);
      vi.advanceTimersByTime(deadline.at - Date.now() - 1);
      expect(onPassed).not.toHaveBeenCalled();
      vi.advanceTimersByTime(1);
      expect(onPassed).toHaveBeenCalledOnce();
    }),
  );
});
