import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printCsv } from './csv.ts';

test('any text reads back as it was, behind a quote if a spreadsheet would run it', () => {
  const start = fc.constantFrom('', '=', '+', '-', '@', '\t', '"', '\n');
  fc.assert(
    fc.property(start, fc.string({ unit: 'grapheme' }), (first, rest) => {
      const text = first + rest;
      const [names, [cell]] = parse(
        printCsv([{ [text]: text, other: 1 }].map((row) => ({ cell: text, ...row }))),
        { bom: true },
      );
      expect([text, `'${text}`]).toContain(cell);
      expect([...names, cell].filter((each) => /^([=+@\t]|-.)/s.test(each))).toEqual([]);
    }),
  );
});

test('an amount and a lone dash stay as they are, and a sum does not', () => {
  const cells = ['-', '-$1,200.50', '+5 €', '-3%', '-1+1', '-$A1', '--'];
  expect(parse(printCsv(cells.map((cell) => ({ cell }))), { bom: true, from: 2 }).flat()).toEqual([
    ...cells.slice(0, 4),
    ...cells.slice(4).map((cell) => `'${cell}`),
  ]);
});
