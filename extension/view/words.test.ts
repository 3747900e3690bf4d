import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesWithFigures, phraseMatcher } from './words.ts';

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

test.each([
  ['Order … saved', 'Order #32 saved', true],
  ['Paid on … in full', 'Paid on 3 March 2027, 9:30 pm in full', true],
  ['工单 … 已创建', '工单32已创建', true],
  ['Wait … please', 'Wait… please', true],
  ['Order … saved', 'Order 32 could not be saved', false],
  ['Ticket … was saved', 'Ticket list. Nothing was saved', false],
  ['Imported … of … rows', 'Imported 0 of 5 rows', false],
  ['工单 … 创建', '工单32未能创建', false],
  ['of … of … of … of … of … of zzz', '1 of 2 '.repeat(3000), false],
])('with figures, %j is in a text: case %#', (phrase, text, isIn) => {
  expect(matchesWithFigures(phrase, text)).toBe(isIn);
});
