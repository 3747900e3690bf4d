// A table of inputs, as a person or a spreadsheet has saved it.
import { parse, type Options } from 'csv-parse/sync';
import { messageOf } from '../../bridge/protocol/errors.ts';
import type { InputSpec } from '../../bridge/protocol/recipes.ts';
import { badFile } from '../files/json-file.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 20;
const MAX_ROWS = 50_000;

export interface Row {
  /** Where it starts in the file. */
  line: number;
  inputs: Record<string, string>;
}

interface Line {
  line: number;
  cells: string[];
}

const plain = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_*-]/g, '');

function parsed(text: string, delimiter: string, more: Options): Line[] {
  const options = {
    delimiter,
    info: true,
    relax_column_count: true,
    trim: delimiter !== '\t',
    ...more,
  };
  const records = parse(text, options) as unknown as {
    record: string[];
    info: { lines: number };
  }[];
  return records.map(({ record }, index) => ({
    line: (records[index - 1]?.info.lines ?? 0) + 1,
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

/** The delimiter under which one of the first lines names the most inputs, and that line. */
function findHeader(text: string, specs: InputSpec[]): (Line & { delimiter: string }) | undefined {
  const score = ({ cells }: Line): number =>
    specs.filter(({ name }) => cells.map(plain).includes(plain(name))).length;
  const candidates = DELIMITERS.flatMap((delimiter) => {
    try {
      return parsed(text, delimiter, {
        to: HEADER_WITHIN_LINES,
        relax_quotes: true,
        skip_records_with_error: true,
      }).map((line) => ({ ...line, delimiter }));
    } catch {
      return [];
    }
  });
  return candidates
    .filter(score)
    .sort((a, b) => score(b) - score(a) || b.cells.length - a.cells.length)[0];
}

export function readRows(
  path: string,
  written: string,
  specs: InputSpec[],
): { rows: Row[]; unused: string[] } {
  const text = written.replace(/\r\n?/g, '\n');
  const names = specs.map(({ name }) => name).join(', ');
  const header = findHeader(text, specs);
  if (!header) {
    throw badFile(
      path,
      `no line near its top names the inputs (${names || 'the recipe has none'}).`,
      'Add a header row with those names.',
    );
  }
  let lines: Line[];
  try {
    lines = linesOf(text, header.delimiter);
  } catch (error) {
    throw badFile(path, messageOf(error), 'Close the quote, and double each quote inside a cell.');
  }
  const isHeader = ({ cells }: Line): boolean => cells.join() === header.cells.join();
  const start = lines.findIndex(isHeader);
  const columns = lines[start]?.cells.map(plain) ?? [];
  const places = specs.flatMap(({ name, required = true }): [string, number][] => {
    const place = columns.indexOf(plain(name));
    if (place < 0 && required) {
      throw badFile(path, `its header has no column ${name}.`, `Name its columns ${names}.`);
    }
    if (place !== columns.lastIndexOf(plain(name))) {
      throw badFile(path, `its header has ${name} twice.`);
    }
    return place < 0 ? [] : [[name, place]];
  });
  const filled = lines
    .slice(start + 1)
    .filter((line) => line.cells.some(Boolean) && !(columns.length > 1 && isHeader(line)));
  if (filled.length === 0 || filled.length > MAX_ROWS) {
    throw badFile(path, `it has ${filled.length} rows, and may have 1 to ${MAX_ROWS}.`);
  }
  const rows = filled.map(({ line, cells }): Row => {
    if (cells.slice(columns.length).some(Boolean)) {
      throw badFile(
        path,
        `line ${line} has more cells than the header.`,
        `Put quotes round a cell that holds ${JSON.stringify(header.delimiter)}.`,
      );
    }
    return {
      line,
      inputs: Object.fromEntries(places.map(([name, place]) => [name, cells[place] ?? ''])),
    };
  });
  const unused =
    lines[start]?.cells.filter(
      (cell, index) => cell && !places.some(([, place]) => place === index),
    ) ?? [];
  return { rows, unused };
}
