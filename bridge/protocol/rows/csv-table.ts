import { type Options, parse } from 'csv-parse/sync';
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

const DELIMITERS = [',', ';', '\t', '|'];

function parsed(text: string, delimiter: string, more: Options): Line[] {
  // A spreadsheet can end with a million empty rows, and the parser is slow on each that is of another width.
  let end = text.length;
  while (end > 0 && (text[end - 1] === delimiter || text[end - 1] === '\n')) end -= 1;
  const records = parse(text.slice(0, end), {
    delimiter,
    info: true,
    relax_column_count: true,
    // These are dropped as they are met, so that memory follows the real rows.
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    trim: delimiter !== '\t',
    to: HEADER_WITHIN_LINES + MAX_ROWS + 1,
    ...more,
  }) as unknown as { record: string[]; info: { lines: number } }[];
  return records.map(({ record, info }) => ({
    line: info.lines + 1 - record.join().split('\n').length,
    cells: record.map((cell) => cell.trim()),
  }));
}

/** A quote inside a cell, as in 5" disk, is put up with unless it could have swallowed a row. */
function linesOf(text: string, delimiter: string): Line[] {
  try {
    return parsed(text, delimiter, {});
  } catch (error) {
    const lines = parsed(text, delimiter, { relax_quotes: true });
    if (lines.some(({ cells }) => cells.join().includes('\n'))) throw error;
    return lines;
  }
}

function firstLines(text: string, delimiter: string): (Line & { delimiter: string })[] {
  const options = { to: HEADER_WITHIN_LINES, relax_quotes: true, skip_records_with_error: true };
  try {
    return parsed(text, delimiter, options).map((line) => ({ ...line, delimiter }));
  } catch {
    return [];
  }
}

const withNewlines = (text: string): string => text.replace(/\r\n?/g, '\n');

/** As each separator would split them. */
export function topLinesOf(written: string): ReturnType<typeof firstLines> {
  const text = withNewlines(written);
  return DELIMITERS.flatMap((delimiter) => firstLines(text, delimiter));
}

export function readCsv(path: string, written: string, specs: InputSpec[]): Table {
  const text = withNewlines(written);
  const header = bestHeader(topLinesOf(text), specs);
  if (!header) throw noHeader(path, specs, ' If it has one, name its encoding with --encoding.');
  let lines: Line[];
  try {
    lines = linesOf(text, header.delimiter);
  } catch (error) {
    throw badFile(path, messageOf(error), 'Close the quote, and double each quote inside a cell.');
  }
  return tableOf(path, lines, header, specs);
}
