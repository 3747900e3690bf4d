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
      expect([...names, cell].filter((each) => /^[=+@\t-]/.test(each))).toEqual([]);
    }),
  );
});
