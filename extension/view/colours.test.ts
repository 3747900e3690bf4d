import fc from 'fast-check';
import { expect, test } from 'vitest';
import { colourName } from './colours.ts';

test.each([
  ['rgb(220, 20, 60)', 'red'],
  ['rgb(255, 165, 0)', 'orange'],
  ['rgb(255, 255, 0)', 'yellow'],
  ['rgba(0, 128, 0, 0.5)', 'green'],
  ['rgb(70, 130, 180)', 'blue'],
  ['rgb(128, 0, 128)', 'purple'],
  ['rgb(255, 105, 180)', 'pink'],
])('%s is %s', (colour, name) => {
  expect(colourName(colour)).toBe(name);
});

test('equal parts of red, green and blue have no hue', () => {
  fc.assert(
    fc.property(fc.nat(255), (part) => {
      expect(colourName(`rgb(${part}, ${part}, ${part})`)).toMatch(/^(black|grey|white)$/);
    }),
  );
});
