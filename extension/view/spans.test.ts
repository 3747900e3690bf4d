import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addSpan, printSpans, screensWithin } from './spans.ts';

test('spans stay sorted and apart, and cover what was added', () => {
  const span = fc.tuple(fc.nat(500), fc.nat(60)).map(([start, size]) => [start, start + size]);
  fc.assert(
    fc.property(fc.array(span), (added) => {
      const spans = added.reduce(addSpan, []);
      const holds = (all, at) => all.some(([start, end]) => start <= at && at <= end);
      for (let at = 0; at < 600; at += 7) expect(holds(spans, at)).toBe(holds(added, at));
      spans.slice(1).forEach(([start], index) => expect(start).toBeGreaterThan(spans[index][1]));
    }),
  );
});

test('a screen counts once all of it was shown', () => {
  const spans = [
    [0, 180],
    [300, 450],
  ];
  expect(printSpans(screensWithin(spans, 100, 450, 5))).toBe('1,4-5');
});
