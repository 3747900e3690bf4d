import type { InputSpec } from '../../bridge/protocol/recipes/schema.ts';
import type { Table } from '../../bridge/protocol/rows/header.ts';
import { MAX_TABLE_BYTES, parseTable } from '../../bridge/protocol/rows/table.ts';
import { readBytes } from '../files/user-files.ts';

export async function readTable(
  path: string,
  specs: InputSpec[],
  encoding?: string,
): Promise<Table> {
  return parseTable({ path, bytes: await readBytes(path, MAX_TABLE_BYTES), encoding }, specs);
}
