import fc from 'fast-check';
import { expect, test } from 'vitest';
import { iconIn, mostTelling, tellingWords } from './icon-words.ts';

test.each([
  ['fa fa-solid fa-trash-can', 'trash-can'],
  ['ui-icon ui-icon-triangle-n', 'triangle-n'],
  ['ui-spinner-up ui-button-icon-only', undefined],
])('the icon of "%s" is %s', (classes, icon) => {
  expect(iconIn(classes.split(' '))).toBe(icon);
});

test.each([
  ['ui-button ui-spinner-up ui-button-icon-only', 'spinner-up'],
  ['btnZoomIn', 'zoom-in'],
  ['row-delete', 'row-delete'],
  ['flex items-center hover:bg-gray-100 px-2 css-1x9k2ab', ''],
])('"%s" tells "%s"', (classes, words) => {
  expect(mostTelling(classes.split(' '))).toBe(words);
});

test('a hint holds only lower-case words that its identifier holds', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'aeBtnO-_:"< 1é') }), (identifier) => {
      for (const word of tellingWords(identifier)) {
        expect(word).toMatch(/^[a-z]{2,}$/);
        expect(identifier.toLowerCase()).toContain(word);
      }
    }),
  );
});
