import { MEBIBYTE } from '../../bridge/protocol/bytes.ts';
import { decodeText } from '../../bridge/protocol/decoding.ts';
import type { BrowserError } from '../../bridge/protocol/errors.ts';
import type { InputSpec } from '../../bridge/protocol/recipes/schema.ts';
import { badFile, readBytes } from '../files/user-files.ts';
import { readCsv } from './csv-table.ts';
import type { Table } from './header.ts';

const MAX_TABLE_BYTES = 20 * MEBIBYTE;
const ALPHABETS = ['Latin', 'Greek', 'Cyrillic', 'Armenian', 'Hebrew'].map(
  (name) => `\\p{Script=${name}}`,
);
/** Letters of two alphabets side by side, neither of them ASCII. No name is spelt so. */
const GARBLED = new RegExp(
  ALPHABETS.map((one) => `(?!\\w)${one}(?!\\w|${one})[${ALPHABETS.join('')}]`).join('|'),
  'u',
);

function inDoubt(path: string, problem: string): BrowserError {
  return badFile(
    path,
    problem,
    'Name its encoding with --encoding, such as gbk, windows-1252 or utf-8, and check it with --dry-run.',
  );
}

/** A table of inputs, as a person or a spreadsheet has saved it. */
export async function readTable(
  path: string,
  specs: InputSpec[],
  encoding?: string,
): Promise<Table> {
  const bytes = await readBytes(path, MAX_TABLE_BYTES);
  if (/\.xls[xmb]?$|\.ods$/i.test(path)) {
    return (await import('./excel-table.ts')).readExcel(path, bytes, specs);
  }
  let text: string;
  try {
    text = decodeText(bytes, encoding);
  } catch (error) {
    throw inDoubt(
      path,
      error instanceof RangeError
        ? `there is no encoding ${encoding}.`
        : `it is not ${encoding ?? 'UTF-8'} text.`,
    );
  }
  const table = readCsv(path, text, specs);
  const garbled = table.rows.find(({ inputs }) => GARBLED.test(Object.values(inputs).join()));
  if (garbled && encoding === undefined) {
    throw inDoubt(path, `line ${garbled.line} is garbled when it is read as UTF-8.`);
  }
  return table;
}
