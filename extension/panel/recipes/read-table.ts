// Reads a dropped table with the command line's own code, under the person's matching of its columns.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { InputSpec } from '../../../bridge/protocol/recipes/schema.ts';
import { isColumnOf, type Table } from '../../../bridge/protocol/rows/header.ts';
import {
  columnsOf,
  EncodingError,
  MAX_TABLE_BYTES,
  parseTable,
} from '../../../bridge/protocol/rows/table.ts';
import { assertSize } from '../../../bridge/protocol/user-files.ts';

export interface ReadTable extends Partial<Table> {
  columns: string[];
  /** The column of each input that has one. */
  matches: Map<string, string>;
  problem?: string;
  needsEncoding?: boolean;
}

/** In `chosen`, an empty column means that the input is to have none. */
export async function readTable(
  file: File,
  specs: InputSpec[],
  chosen: Map<string, string>,
  encoding: string | undefined,
): Promise<ReadTable> {
  const read: ReadTable = { columns: [], matches: new Map() };
  try {
    assertSize(file.name, file.size, MAX_TABLE_BYTES);
    const source = { path: file.name, bytes: new Uint8Array(await file.arrayBuffer()), encoding };
    read.columns = await columnsOf(source, specs);
    for (const { name } of specs) {
      const column = chosen.get(name) ?? read.columns.find((each) => isColumnOf(name, each));
      if (column) read.matches.set(name, column);
    }
    if (read.matches.size === 0) return read;
    const { rows, unused } = await parseTable(
      source,
      [...new Set(read.matches.values())].map((name) => ({ name })),
    );
    const renamed = (cells: Record<string, string>): Record<string, string> =>
      Object.fromEntries([...read.matches].map(([name, column]) => [name, cells[column] ?? '']));
    return {
      ...read,
      unused,
      rows: rows.map(({ line, inputs }) => ({ line, inputs: renamed(inputs) })),
    };
  } catch (error) {
    const { message, details } = BrowserError.from(error);
    const needsEncoding = error instanceof EncodingError;
    return {
      ...read,
      needsEncoding,
      problem: needsEncoding ? message : `${message} ${details.hint ?? ''}`,
    };
  }
}
