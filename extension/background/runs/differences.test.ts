import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differencesOf } from './differences.ts';

const output = (value, more = {}) => [
  { step: 1, action: 'extract', name: 'price', value, ...more },
];
const between = (before, after) => differencesOf(output(before), output(after), () => false);
const [TEA, JAM] = [
  { name: 'Tea', price: '3' },
  { name: 'Jam', price: '4' },
];

test.each([
  ['5 €', '6 €', [{ label: 'price', before: '5 €', after: '6 €' }]],
  ['5 €', ' 5\n€', []],
  ['5 €, 3 minutes ago', '5 €, 2 days ago', []],
  ['5 元 刚刚', '5 元 3 天前', []],
  ['in 3 days', 'in 4 days', [{ label: 'price', before: 'in 3 days', after: 'in 4 days' }]],
])('%j and %j differ only in what they mean', (before, after, differences) => {
  expect(between(before, after)).toEqual(differences);
});

test.each([
  ['a new row', [TEA], [JAM, TEA], [{ label: '', after: 'Jam · 4' }]],
  ['a row that has gone', [TEA, JAM], [JAM], [{ label: '', before: 'Tea · 3' }]],
  ['a list that has emptied', [TEA], [], [{ label: '', before: 'Tea · 3' }]],
  ['a second row that is alike', [TEA], [TEA, TEA], [{ label: '', after: 'Tea · 3' }]],
])('%s is one difference', (_what, before, after, differences) => {
  expect(between(before, after)).toEqual(differences);
});

test('a sum that moves, a time of day and an output that has gone are differences', () => {
  const [due, paid] = [
    { name: 'A', due: '40', paid: '' },
    { name: 'A', due: '', paid: '40' },
  ];
  expect(between([due], [paid]).map(({ label }) => label)).toEqual(['A · due', 'A · paid']);
  expect(between('Departs 09:30:00', 'Departs 11:45:00')).toHaveLength(1);
  expect(differencesOf(output('Sale'), [], () => false)).toEqual([
    { label: 'price', before: 'Sale' },
  ]);
});

test('two rows are not one because they cost the same', () => {
  expect(between([TEA, JAM], [TEA, { ...JAM, name: 'Oil' }])).toEqual([
    { label: '', after: 'Oil · 4' },
    { label: '', before: 'Jam · 4' },
  ]);
});

test('one changed cell is named by its row, in whatever order the rows come', () => {
  const lists = fc
    .array(fc.nat(20), { minLength: 1, maxLength: 30 })
    .map((prices) => prices.map((price, at) => ({ price: `${price}`, name: `Item ${at}` })))
    .chain((rows) =>
      fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })),
    );
  fc.assert(
    fc.property(lists, ([before, [row, ...others]]) => {
      expect(between(before, [row, ...others])).toEqual([]);
      expect(between(before, [{ ...row, price: '99' }, ...others])).toEqual([
        { label: `${row.name} · price`, before: row.price, after: '99' },
      ]);
    }),
  );
});

test('an output is found by its name after a repair has moved its step', () => {
  expect(differencesOf(output('5'), output('5', { step: 3 }), () => false)).toEqual([]);
});

test('a first run, a screenshot and a repeated download are no news', () => {
  expect(differencesOf(undefined, output([TEA]), () => false)).toEqual([]);
  for (const action of ['screenshot', 'download']) {
    expect(differencesOf(output('a', { action }), output('b', { action }), () => false)).toEqual(
      [],
    );
  }
});

test('all that a loop over new items brings is news, and nothing has gone', () => {
  const file = output('/downloads/may.pdf', { step: 2, action: 'download' });
  expect(differencesOf(output([TEA]), [...output([JAM]), ...file], () => true)).toEqual([
    { label: '', after: 'Jam · 4' },
    { label: '', after: 'may.pdf' },
  ]);
});
