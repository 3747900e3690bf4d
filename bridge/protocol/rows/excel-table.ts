import {
  type Cell,
  type CellValue,
  formatValue,
  readXlsx,
  type Sheet,
  streamXlsxRows,
} from 'hucre';
import { messageOf } from '../errors.ts';
import type { InputSpec } from '../recipes/schema.ts';
import { badFile } from '../user-files.ts';
import {
  bestHeader,
  HEADER_WITHIN_LINES,
  type Line,
  MAX_ROWS,
  noHeader,
  type Table,
  tableOf,
} from './header.ts';

const EXCEL_DIGITS = 15;

/** A date is written as ISO has it, and a number in full. Only a format of zeros, as for 007, is kept. */
function textOf(value: CellValue, format = ''): string {
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value === 'number') {
    if (/^00[0\\ "()-]*$/.test(format) && Number.isInteger(value)) {
      return formatValue(value, format);
    }
    return value.toLocaleString('en-US', {
      useGrouping: false,
      maximumSignificantDigits: EXCEL_DIGITS,
    });
  }
  if (!(value instanceof Date)) return value?.trim() ?? '';
  const rounded = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString();
  const [day = '', time = ''] = rounded.replace(/(:00)?\.000Z$/, '').split('T');
  // A time of day alone is stored as one on the calendar's first day.
  if (day < '1900-01-01' || day === '1904-01-01') return time;
  return time === '00:00' ? day : `${day} ${time}`;
}

function linesOf({ rows, cells = new Map<string, Cell>() }: Sheet): Line[] {
  return rows.flatMap((values, row) => {
    const texts = values.map((value, column) =>
      textOf(value, cells.get(`${row},${column}`)?.style?.numFmt),
    );
    return texts.some(Boolean) ? [{ line: row + 1, cells: texts }] : [];
  });
}

/** A sheet may have a million rows that are formatted and empty. Those are only streamed past. */
async function filledPart(bytes: Uint8Array, name: string): Promise<Sheet> {
  let maxRows = 0;
  let filled = 0;
  for await (const { index, values } of streamXlsxRows(bytes, { sheet: name })) {
    if (values.every((value) => value === null || value === '')) continue;
    maxRows = index + 1;
    if ((filled += 1) > HEADER_WITHIN_LINES + MAX_ROWS) break;
  }
  const { sheets } = await readXlsx(bytes, { sheets: [name], maxRows, readStyles: true });
  return sheets[0] as Sheet;
}

/** Only the top of each. */
async function visibleSheets(path: string, bytes: Uint8Array): Promise<Sheet[]> {
  const { sheets } = await readXlsx(bytes, { maxRows: HEADER_WITHIN_LINES }).catch(
    (error: unknown) => {
      throw badFile(
        path,
        `it cannot be read as a workbook (${messageOf(error)}).`,
        'Save it as .xlsx or CSV, with no password.',
      );
    },
  );
  return sheets.filter(({ hidden, veryHidden }) => !hidden && !veryHidden);
}

export async function topLinesOf(path: string, bytes: Uint8Array): Promise<Line[]> {
  return (await visibleSheets(path, bytes)).flatMap(linesOf);
}

export async function readExcel(
  path: string,
  bytes: Uint8Array,
  specs: InputSpec[],
): Promise<Table> {
  const sheets = await visibleSheets(path, bytes);
  const [first, second] = sheets.filter((sheet) => bestHeader(linesOf(sheet), specs));
  if (!first) throw noHeader(path, specs);
  if (second) {
    throw badFile(
      path,
      `the sheets ${first.name} and ${second.name} both name inputs.`,
      'Hide all but one, or save that one by itself.',
    );
  }
  const lines = linesOf(await filledPart(bytes, first.name));
  const table = tableOf(
    path,
    lines,
    bestHeader(lines.slice(0, HEADER_WITHIN_LINES), specs) as Line,
    specs,
  );
  const broken = table.rows.find(({ inputs }) =>
    Object.values(inputs).some((text) => /^#[A-Z/\d]+[!?]$|^#N\/A$/.test(text)),
  );
  if (broken) throw badFile(path, `line ${broken.line} holds a formula's error.`);
  return table;
}
