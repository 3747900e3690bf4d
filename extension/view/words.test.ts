import fc from 'fast-check';
import { expect, test } from 'vitest';
import { phraseMatcher } from './words.ts';

test.each([
  ['archive', 'Archive this mail', true],
  ['Archive', 'Unarchive', false],
  ['Saved', 'Unsaved changes, none saved', true],
  ['Save', 'Saved', false],
  ['Invoice 1', 'Invoice 12', false],
  ['Issues', 'Issues30', true],
  ['Inbox', 'InboxNew', true],
  ['Total: $5.00', 'Total:\n $ 5.00', true],
  ['A long na…', 'A long name', true],
  ['保存', '已保存草稿', true],
  ['(a+b)*', 'is (a+b)* so', true],
])('%j in %j: %s', (phrase, text, isFound) => {
  expect(phraseMatcher(phrase)(text)).toBe(isFound);
});

test('any phrase is found between spaces', () => {
  const text = fc.string({ unit: 'grapheme' });
  fc.assert(
    fc.property(text, text, text, (before, phrase, after) =>
      phraseMatcher(phrase)(`${before} ${phrase} ${after}`),
    ),
  );
});
