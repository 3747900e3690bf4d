import { stringify } from 'csv-stringify/browser/esm/sync';

const FORMULA = /^[\s]*[=+\-@＝＋－＠]|^[\t\r]/;
/** A figure, perhaps with a currency or a percent sign, or a dash that stands for none. */
const NUMBER = /^(-|[-+]?\p{Sc}?\d[\d.,]* ?[%\p{Sc}]?)$/u;

function cellOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

/** With the mark that makes Excel read UTF-8. A cell that a spreadsheet would run stays text. */
export function printCsvLines(lines: unknown[][]): string {
  return stringify(
    lines.map((line) => line.map(cellOf)),
    { bom: true, record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ },
  );
}

export function printCsv(rows: Record<string, unknown>[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const lines = [
    columns,
    ...rows.map((row) => columns.map((column) => (Object.hasOwn(row, column) ? row[column] : ''))),
  ];
  return printCsvLines(lines);
}
