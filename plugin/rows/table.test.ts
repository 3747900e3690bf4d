import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { tempFolder, thisTest } from '../../e2e/support/scope.ts';
import { readCsv } from '../../bridge/protocol/rows/csv-table.ts';
import { readTable } from './table.ts';

const SPECS = [{ name: 'title' }, { name: 'due_date', required: false }];
const read = (text) => readCsv('rows.csv', text, SPECS).rows.map(({ inputs }) => inputs);

test.each([
  'title,due_date\r\n"a, b",1\r\n',
  'Title;Due Date\na, b;1\n;\n\n',
  'sep=;\n"TITLE";"due-date";Notes\n"a, b";"1";x',
  'Issues to file, March\n\n,,\n,due_date,title\n,1, "a, b"\n,due_date,title',
  'title\tdue_date\ra, b\t1',
  '```csv\ntitle,due_date\n"a, b",1\n```',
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
  ['title,due_date,sum\na,1,2\nTotal,,2', 'line 3 looks like a total'],
  ['title,due_date\n,(days)\na,1', 'line 2 holds units'],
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

test.each([
  'Address,Contact by\nann@x.example,phone\nbob@x.example,title\ncy@x.example,post',
  'Address,Contact by\n\nbob@x.example,title\ncy@x.example,post',
  'Kind\ntitle\npost',
  'Customer,Field\nAnn,phone\n\nBob,title\nCy,fax',
  'Customer,Field,Note\nAnn,phone,x\nBob,title,due_date\nCy,fax,y',
])('in %j, data that reads like an input is not taken for the header', (text) => {
  expect(() => read(text)).toThrow('may be data under the header in line 1');
});

test('empty rows cost nothing, and keep the numbers of the lines', () => {
  const { rows } = readCsv(
    'rows.csv',
    `title,due_date\n"a\nb",1\n${',\n'.repeat(200_000)}c,2`,
    SPECS,
  );
  expect(rows.map(({ line }) => line)).toEqual([2, 200_004]);
});

async function readSaved(name, bytes, encoding = undefined) {
  const path = join(await tempFolder(thisTest), name);
  writeFileSync(path, bytes);
  return (await readTable(path, SPECS, encoding)).rows.map(({ inputs }) => inputs.title);
}

test.each([
  ['gbk', 'd5c5ceb0', '张伟'],
  // These four bytes are valid UTF-8 too.
  ['gbk', 'd0bbceb0', '谢伟'],
  ['windows-1252', '4a6f73e9208080', 'José €€'],
])('%s %s is refused until its encoding is named', async (encoding, hex, title) => {
  const bytes = Buffer.concat([Buffer.from('title\r\n'), Buffer.from(hex, 'hex')]);
  const refusal = await readSaved('rows.csv', bytes).catch((error) => error);
  expect(refusal.details.hint).toContain('--encoding');
  expect(await readSaved('rows.csv', bytes, encoding)).toEqual([title]);
});

test.each(['utf8', 'utf16le'])('%s needs no option, in any alphabet', async (encoding) => {
  const titles = ['José Müller', 'Мoсква', '10 kΩ, 5 μg', 'Ελλάδα', '张伟', 'שלום'];
  const text = `${encoding === 'utf8' ? '' : '\ufeff'}title\tdue_date\n${titles.join('\n')}`;
  expect(await readSaved('rows.txt', Buffer.from(text, encoding))).toEqual(titles);
});

test('a workbook gives dates as ISO has them, numbers in full, and keeps leading zeros', async () => {
  const values = [
    [7, '000'],
    [0.1 + 0.2, '0.0'],
    [1234567890123, 'General'],
    [new Date('2026-03-14'), 'm/d/yy'],
    [new Date('2026-03-14T09:30Z'), 'm/d/yy h:mm'],
    ['张伟', '@'],
  ];
  const cells = new Map(
    values.map(([value, numFmt], row) => [`${row + 3},0`, { value, style: { numFmt } }]),
  );
  const rows = [['March'], [], ['Title'], ...values.map(([value]) => [value])];
  const sheets = [
    { name: 'Notes', rows: [['Nothing']] },
    { name: 'Rows', rows, cells },
  ];
  expect(await readSaved('rows.xlsx', await writeXlsx({ sheets }))).toEqual([
    '007',
    '0.3',
    '1234567890123',
    '2026-03-14',
    '2026-03-14 09:30',
    '张伟',
  ]);
  const twice = await writeXlsx({ sheets: [...sheets, { name: 'April', rows }] });
  await expect(readSaved('rows.xlsx', twice)).rejects.toThrow('Rows and April both name inputs');
});
