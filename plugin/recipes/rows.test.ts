import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRows } from './rows.ts';

const SPECS = [{ name: 'title' }, { name: 'due_date', required: false }];
const read = (text) => readRows('rows.csv', text, SPECS).rows.map(({ inputs }) => inputs);

test.each([
  'title,due_date\r\n"a, b",1\r\n',
  'Title;Due Date\na, b;1\n;\n\n',
  'sep=;\n"TITLE";"due-date";Notes\n"a, b";"1";x',
  'Issues to file, March\n\n,,\n,due_date,title\n,1, "a, b"\n,due_date,title',
  'title\tdue_date\ra, b\t1',
  'Title:,Bugs\nOwner:,Ann\n\ntitle,due_date,"Notes\n(optional)"\n"a, b" ,1,x',
])('%j gives the same row', (text) => {
  expect(read(text)).toEqual([{ title: 'a, b', due_date: '1' }]);
});

test.each([
  ['name\nx', 'no line near its top names the inputs (title, due_date)'],
  ['due_date\n1', 'has no column title'],
  ['title,Title\na,b', 'has title twice'],
  ['title\n"two\nlines"\na, b', 'line 4 has more cells'],
  ['title\n"open\nb', 'Quote Not Closed'],
  ['title\n\n', 'it has 0 rows'],
  ['title,due_date\n"Open,y\nC,"z"\nD,w', 'line 3'],
])('%j is refused with its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test('what a CSV writer saves reads back', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'x价,;"\n \t|') }).map((text) => `a${text}z`);
  fc.assert(
    fc.property(
      fc.array(fc.record({ title: cell, due_date: cell }), { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      (rows, delimiter) => {
        expect(read(stringify(rows, { header: true, delimiter }))).toEqual(rows);
      },
    ),
  );
});

test('a quote inside a cell, and a row that reads like the header, are kept', () => {
  expect(read('title\n5" disk\nTitle')).toEqual([{ title: '5" disk' }, { title: 'Title' }]);
});
