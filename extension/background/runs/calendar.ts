import { Temporal } from 'temporal-polyfill';
import type { Timing } from '../../messages/schedules.ts';

const MINUTE_MS = 60_000;

export const localZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function intervalOf(timing: Timing): number | undefined {
  return 'count' in timing
    ? timing.count * MINUTE_MS * (timing.unit === 'hours' ? 60 : 1)
    : undefined;
}

/**
 * The first time after `now`. An interval keeps the beat of `last`. A time that the clock skips comes
 * as much later as the clock has jumped, and one that it has twice counts the first time.
 */
export function nextDue(timing: Timing, now: number, timeZone: string, last = now): number {
  if ('count' in timing) {
    const intervalMs = intervalOf(timing) as number;
    return last + (Math.floor((now - last) / intervalMs) + 1) * intervalMs;
  }
  const today = Temporal.Instant.fromEpochMilliseconds(Math.floor(now))
    .toZonedDateTimeISO(timeZone)
    .toPlainDate();
  // Yesterday's time may have been moved past midnight.
  for (let date = today.subtract({ days: 1 }); ; date = date.add({ days: 1 })) {
    if (timing.unit === 'week' && !timing.weekdays.includes(date.dayOfWeek)) continue;
    if (timing.unit === 'month' && date.day !== Math.min(timing.day, date.daysInMonth)) continue;
    const at = date.toZonedDateTime({ timeZone, plainTime: timing.time }).epochMilliseconds;
    if (at > now) return at;
  }
}
