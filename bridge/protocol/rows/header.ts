// Finds the header in a table of inputs, and takes each row's inputs from under it.
import type { BrowserError } from '../errors.ts';
import type { InputSpec } from '../recipes/schema.ts';
import { shorten } from '../text.ts';
import { badFile } from '../user-files.ts';

export const HEADER_WITHIN_LINES = 20;
export const MAX_ROWS = 50_000;

/** The start of a line above the header that is no row, whatever its width. */
const NOTE = /[:：]( |$)|^(#|sep=|```)/;
const TOTAL = /^((grand |sub)?totals?|sum|合计|总计|小计):?$/i;
const UNIT = /^([\p{Sc}%]|[([].{1,12}[)\]])$/u;

/** A row of a table that is not empty. `line` is where it starts in the file. */
export interface Line {
  line: number;
  cells: string[];
}

export interface Row {
  line: number;
  inputs: Record<string, string>;
}

export interface Table {
  rows: Row[];
  /** Columns that are no input. */
  unused: string[];
}

const plain = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_*-]/g, '');

export const isColumnOf = (input: string, column: string): boolean =>
  plain(input) === plain(column);

const scoreOf = ({ cells }: Line, specs: InputSpec[]): number =>
  specs.filter(({ name }) => cells.map(plain).includes(plain(name))).length;

/** The line that names the most inputs. */
export function bestHeader<T extends Line>(candidates: T[], specs: InputSpec[]): T | undefined {
  return candidates
    .filter((line) => scoreOf(line, specs) > 0)
    .sort((a, b) => scoreOf(b, specs) - scoreOf(a, specs) || b.cells.length - a.cells.length)[0];
}

export function noHeader(path: string, specs: InputSpec[], hint = ''): BrowserError {
  const names = specs.map(({ name }) => name).join(', ') || 'the recipe has none';
  return badFile(
    path,
    `no line near its top names the inputs (${names}).`,
    `Add a header row with those names.${hint}`,
  );
}

/** One cell of data can happen to read like an input's name. Then the lines above it are rows too. */
function assertNoData(path: string, header: Line, above: Line[], specs: InputSpec[]): void {
  const widthOf = ({ cells }: Line): number => cells.filter(Boolean).length;
  const width = widthOf(header);

  const alike = above.filter(
    (line) =>
      (width > 1 ? widthOf(line) > 1 : widthOf(line) === 1) && !NOTE.test(line.cells[0] ?? ''),
  );
  const isAdjacent = alike.at(-1)?.line === header.line - 1;
  const looksLikeData =
    width > 1 && alike.length > 0 && header.cells.some((cell) => /@|^\d/.test(cell));
  const score = scoreOf(header, specs);
  const endsTable = score < width && alike.filter((line) => widthOf(line) === width).length > 1;
  if (!endsTable && (score > 1 || !(isAdjacent || looksLikeData))) return;
  throw badFile(
    path,
    `line ${header.line} names an input, but it may be data under the header in line ${alike[0]?.line} (${shorten(alike[0]?.cells.filter(Boolean).join(', ') ?? '', 80)}).`,
    `Name the columns ${specs.map(({ name }) => name).join(', ')} in the header. If line ${header.line} is the header, delete the lines above it.`,
  );
}

/** A spreadsheet's line of units, or of totals, would be sent to the site like any other. */
function assertOnlyRows(path: string, lines: Line[], width: number): void {
  const filledIn = (line: Line | undefined): string[] => line?.cells.filter(Boolean) ?? [];
  const [first, last] = [lines[0], lines.at(-1)];
  if (lines.length > 1 && filledIn(first).every((cell) => UNIT.test(cell))) {
    throw badFile(path, `line ${first?.line} holds units, and no inputs.`, 'Delete that line.');
  }
  if (lines.length > 1 && TOTAL.test(filledIn(last)[0] ?? '') && filledIn(last).length < width) {
    throw badFile(
      path,
      `line ${last?.line} looks like a total.`,
      'Delete it, or move it up if it is a row to run.',
    );
  }
}

export function tableOf(path: string, lines: Line[], header: Line, specs: InputSpec[]): Table {
  const textOf = ({ cells }: Line): string =>
    cells.slice(0, cells.findLastIndex(Boolean) + 1).join();
  const isHeader = (line: Line): boolean => textOf(line) === textOf(header);
  const start = lines.findIndex(isHeader);
  assertNoData(path, lines[start] ?? header, lines.slice(0, start), specs);
  const columns = header.cells.map(plain);
  const places = specs.flatMap(({ name, required = true }): [string, number][] => {
    const place = columns.indexOf(plain(name));
    if (place < 0 && required) {
      throw badFile(
        path,
        `its header has no column ${name}.`,
        `Name its columns ${specs.map((spec) => spec.name).join(', ')}.`,
      );
    }
    if (place !== columns.lastIndexOf(plain(name))) {
      throw badFile(path, `its header has ${name} twice.`);
    }
    return place < 0 ? [] : [[name, place]];
  });
  const filled = lines
    .slice(start + 1)
    .filter((line) => !(columns.length > 1 && isHeader(line)) && textOf(line) !== '```');
  if (filled.length === 0) throw badFile(path, 'it has 0 rows.', 'Add rows under its header.');
  if (lines.length - start - 1 > MAX_ROWS) {
    throw badFile(path, `it has over ${MAX_ROWS} rows.`, 'Split it.');
  }
  assertOnlyRows(path, filled, header.cells.filter(Boolean).length);
  const rows = filled.map(({ line, cells }): Row => {
    if (cells.slice(columns.length).some(Boolean)) {
      throw badFile(
        path,
        `line ${line} has more cells than the header.`,
        'Put quotes round a cell that holds the separator.',
      );
    }
    return {
      line,
      inputs: Object.fromEntries(places.map(([name, place]) => [name, cells[place] ?? ''])),
    };
  });
  const unused = header.cells.filter(
    (cell, index) => cell && !places.some(([, place]) => place === index),
  );
  return { rows, unused };
}
