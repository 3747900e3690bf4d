import { expect, test } from 'vitest';
import { lastGoto } from './wall-detector.ts';

const [a, b, click] = [{ type: 'goto', url: 'A' }, { type: 'goto', url: 'B' }, { type: 'click' }];

test.each([
  ['its last goto', [a, b], { steps: [a, b] }, 'B'],
  ['the goto before a step that found nothing', [a, click], { steps: [a], failedStep: 2 }, 'A'],
  [
    'the goto that was answered with an error',
    [a, b],
    { steps: [], failedStep: 1, httpStatus: 403 },
    'A',
  ],
  ['the goto before one that was refused', [a, b], { steps: [a], failedStep: 2 }, 'A'],
  ['no goto after a click', [a, click], { steps: [a, click] }, undefined],
  [
    "no goto for a click's error page",
    [click, b],
    { steps: [click], failedStep: 2, httpStatus: 403 },
    undefined,
  ],
])('a wall at the end of a batch counts against %s', (_what, steps, outcome, url) => {
  expect(lastGoto({ steps }, outcome)).toBe(url);
});
