import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextDue } from './calendar.ts';

const [BERLIN, NEW_YORK, LORD_HOWE] = ['Europe/Berlin', 'America/New_York', 'Australia/Lord_Howe'];
const DAY_MS = 86_400_000;
const daily = (time) => ({ unit: 'day', time });
const monthly = (day) => ({ unit: 'month', time: '09:00', day });

function timesAfter(from, timing, zone, count) {
  let at = Date.parse(from);
  return Array.from({ length: count }, () => new Date((at = nextDue(timing, at, zone))));
}

test.each([
  ['a daily time that is still to come is today', daily('09:00'), '06-01T08:59', '06-01T09:00'],
  ['a daily time that is now is tomorrow', daily('09:00'), '06-01T09:00', '06-02T09:00'],
  ['the day is the local one', daily('00:30'), '06-01T00:10', '06-01T00:30'],
  [
    'Sunday is weekday 7',
    { unit: 'week', time: '09:00', weekdays: [7] },
    '06-01T10:00',
    '06-06T09:00',
  ],
  [
    'the nearest weekday is first',
    { unit: 'week', time: '09:00', weekdays: [1, 5] },
    '06-01T10:00',
    '06-04T09:00',
  ],
  ['a day that has passed is next month', monthly(15), '06-15T09:01', '07-15T09:00'],
])('%s', (_name, timing, now, due) => {
  const inSummer = (time) => new Date(`2027-${time}+02:00`);
  expect(timesAfter(inSummer(now).toISOString(), timing, BERLIN, 1)).toEqual([inSummer(due)]);
});

test.each([
  ['09:00', NEW_YORK, '2027-03-14T09:00-04:00', '2027-03-15T09:00-04:00'],
  ['02:30', NEW_YORK, '2027-03-14T03:30-04:00', '2027-03-15T02:30-04:00'],
  ['02:15', LORD_HOWE, '2027-10-03T02:45+11:00', '2027-10-04T02:15+11:00'],
  ['00:00', 'America/Santiago', '2023-09-03T01:00-03:00', '2023-09-04T00:00-03:00'],
])('no day is lost at %s in %s when the clock goes forward', (time, zone, ...due) => {
  const from = new Date(Date.parse(due[0]) - DAY_MS / 2).toISOString();
  expect(timesAfter(from, daily(time), zone, 2)).toEqual(due.map((each) => new Date(each)));
});

test.each([
  ['09:00', NEW_YORK, '2027-11-07T09:00-05:00', '2027-11-08T09:00-05:00'],
  ['01:30', NEW_YORK, '2027-11-07T01:30-04:00', '2027-11-08T01:30-05:00'],
  ['01:45', LORD_HOWE, '2027-04-04T01:45+11:00', '2027-04-05T01:45+10:30'],
])('%s in %s comes once when the clock goes back', (time, zone, ...due) => {
  const from = new Date(Date.parse(due[0]) - DAY_MS / 2).toISOString();
  expect(timesAfter(from, daily(time), zone, 2)).toEqual(due.map((each) => new Date(each)));
});

test.each([
  [31, '2026-12-31', ['2027-01-31', '2027-02-28', '2027-03-31', '2027-04-30', '2027-05-31']],
  [31, '2028-01-31', ['2028-02-29', '2028-03-31']],
  [29, '2027-01-29', ['2027-02-28', '2027-03-29']],
  [29, '2028-01-29', ['2028-02-29', '2028-03-29']],
])('a month that lacks day %i has its last one, after %s', (day, from, dates) => {
  expect(timesAfter(`${from}T09:00Z`, monthly(day), 'UTC', dates.length)).toEqual(
    dates.map((date) => new Date(`${date}T09:00Z`)),
  );
});

test.each([
  [15, 'minutes', '00:00', '00:15'],
  [15, 'minutes', '00:15', '00:30'],
  [15, 'minutes', '07:52', '08:00'],
  [2, 'hours', '00:01', '02:00'],
])('every %i %s keeps its beat at %s, whatever the local clock does', (count, unit, now, due) => {
  const at = (time) => Date.parse(`2027-03-28T${time}Z`);
  expect(nextDue({ unit, count }, at(now), BERLIN, at('00:00'))).toBe(at(due));
});

test('the next time is later, at the wanted time, and on the first wanted day', () => {
  const clocks = [BERLIN, NEW_YORK, LORD_HOWE, 'Asia/Kathmandu', 'Pacific/Kiritimati'].map(
    (timeZone) =>
      new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
  );
  const time = fc.constantFrom('00:00', '04:05', '12:00', '23:59');
  const timings = fc.oneof(
    time.map(daily),
    fc.record({
      unit: fc.constant('week'),
      time,
      weekdays: fc.subarray([1, 2, 3, 4, 5, 6, 7], { minLength: 1 }),
    }),
    fc.record({ unit: fc.constant('month'), time, day: fc.integer({ min: 1, max: 31 }) }),
  );
  const moments = fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2033, 0) });
  fc.assert(
    fc.property(timings, moments, fc.constantFrom(...clocks), (timing, now, clock) => {
      const isWanted = (date) => {
        if (timing.unit === 'week') return timing.weekdays.includes(date.getUTCDay() || 7);
        const isLast = new Date(date.getTime() + DAY_MS).getUTCDate() === 1;
        return (
          !timing.day ||
          date.getUTCDate() === timing.day ||
          (isLast && date.getUTCDate() < timing.day)
        );
      };
      const today = Date.parse(clock.format(now).slice(0, 10));
      const wanted = Array.from({ length: 40 }, (_each, days) => new Date(today + days * DAY_MS))
        .filter(isWanted)
        .map((date) => `${date.toISOString().slice(0, 10)} ${timing.time}`)
        .find((each) => each > clock.format(now));
      const due = nextDue(timing, now, clock.resolvedOptions().timeZone);
      expect([due > now, clock.format(due)]).toEqual([true, wanted]);
    }),
  );
});
