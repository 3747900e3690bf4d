import { expect, test } from 'vitest';
import { newIndex, ranked } from './search.ts';

const LINES = [
  'Invoice INV4471 is overdue',
  'Café opening hours',
  '本月的发票金额是三百元',
  'ＡＢＣ 订单',
  'The invoices of March',
];

test.each([
  ['invoice', [0, 4]],
  ['4471', [0]],
  ['CAFÉ', [1]],
  ['发票', [2]],
  ['发票的金额', [2]],
  ['元', [2]],
  ['abc', [3]],
  ['refund', []],
])('%s is found in the lines %j', (query, expected) => {
  const index = newIndex();
  index.addAll(LINES.map((text, id) => ({ id, text })));
  expect(
    index
      .search(query)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(expected);
  expect(ranked(LINES, query, String).sort()).toEqual(expected.map((at) => LINES[at]).sort());
});

test('the line that holds the whole query comes first', () => {
  expect(ranked(['march invoices', 'The invoices of March'], 'invoices of march', String)[0]).toBe(
    'The invoices of March',
  );
});
