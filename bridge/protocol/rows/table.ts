import { MEBIBYTE } from '../bytes.ts';
import { decodeText } from '../decoding.ts';
import { BrowserError } from '../errors.ts';
import type { InputSpec } from '../recipes/schema.ts';
import { readCsv, topLinesOf } from './csv-table.ts';
import { bestHeader, type Line, type Table } from './header.ts';

export const MAX_TABLE_BYTES = 20 * MEBIBYTE;
const ALPHABETS = ['Latin', 'Greek', 'Cyrillic', 'Armenian', 'Hebrew'].map(
  (name) => `\\p{Script=${name}}`,
);
/** Letters of two alphabets side by side, neither of them ASCII. No name is spelt so. */
const GARBLED = new RegExp(
  ALPHABETS.map((one) => `(?!\\w)${one}(?!\\w|${one})[${ALPHABETS.join('')}]`).join('|'),
  'u',
);

/** The person has to name the file's encoding. */
export class EncodingError extends BrowserError {
  constructor(path: string, problem: string) {
    super('INVALID_ARGS', `${path}: ${problem}`, {
      hint: 'Name its encoding with --encoding, such as gbk, windows-1252 or utf-8, and check it with --dry-run.',
    });
  }
}

export interface TableFile {
  path: string;
  bytes: Uint8Array;
  encoding?: string;
}

const isWorkbook = (path: string): boolean => /\.xls[xmb]?$|\.ods$/i.test(path);

function textOf({ path, bytes, encoding }: TableFile): string {
  try {
    return decodeText(bytes, encoding);
  } catch (error) {
    throw new EncodingError(
      path,
      error instanceof RangeError
        ? `there is no encoding ${encoding}.`
        : `it is not ${encoding ?? 'UTF-8'} text.`,
    );
  }
}

/** A table of inputs, as a person or a spreadsheet has saved it. */
export async function parseTable(file: TableFile, specs: InputSpec[]): Promise<Table> {
  const { path, bytes, encoding } = file;
  if (isWorkbook(path)) return (await import('./excel-table.ts')).readExcel(path, bytes, specs);
  const table = readCsv(path, textOf(file), specs);
  const garbled = table.rows.find(({ inputs }) => GARBLED.test(Object.values(inputs).join()));
  if (garbled && encoding === undefined) {
    throw new EncodingError(path, `line ${garbled.line} is garbled when it is read as UTF-8.`);
  }
  return table;
}

/** The names in its likeliest header, for a person to match with the inputs. */
export async function columnsOf(file: TableFile, specs: InputSpec[]): Promise<string[]> {
  const { path, bytes } = file;
  const lines = isWorkbook(path)
    ? await (await import('./excel-table.ts')).topLinesOf(path, bytes)
    : topLinesOf(textOf(file));
  const filled = ({ cells }: Line): string[] => cells.filter(Boolean);
  const header =
    bestHeader(lines, specs) ?? lines.toSorted((a, b) => filled(b).length - filled(a).length)[0];
  return header ? [...new Set(filled(header))] : [];
}
