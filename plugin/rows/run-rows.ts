import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { inputSpecsOf } from '../../bridge/protocol/recipes/inputs.ts';
import type { Inputs, Recipe } from '../../bridge/protocol/recipes/schema.ts';
import { keyedRows, sealFor } from '../../bridge/protocol/rows/keys.ts';
import { type Answers, matchReport } from '../../bridge/protocol/rows/matching.ts';
import {
  dueRows,
  type Outcome,
  resultsOf,
  type RowResult,
  type RowRunner,
  runDueRows,
} from '../../bridge/protocol/rows/run-rows.ts';
import { badFile } from '../../bridge/protocol/user-files.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { updateStored } from '../files/storage.ts';
import { RunReport } from './report.ts';
import { readTable } from './table.ts';

const KEY_FORMAT = { schema: z.object({ format: z.literal(1), key: z.string().min(32) }) };

export interface RowsJob extends Answers, Omit<RowRunner, 'run'> {
  recipe: Recipe;
  table: string;
  encoding?: string;
  report: string;
  /** Given to every row. */
  common: Inputs;
  /** The report may be another recipe's. */
  resume: boolean;
  /** Absent for a dry run, which writes nothing. */
  run?: (inputs: Inputs) => ReturnType<RowRunner['run']>;
  onRead?(unusedColumns: string[], skippedRows: number): void;
}

async function readRowKey(): Promise<string> {
  const { key } = await updateStored(
    join(stateDirectory(), 'row-key.json'),
    KEY_FORMAT,
    (stored) => stored ?? { format: 1 as const, key: randomBytes(32).toString('base64url') },
  );
  return key;
}

/** One run for each row that the report does not have yet. It stops at the first that fails. */
export async function runRows(job: RowsJob, stop: AbortSignal): Promise<RowResult[]> {
  const { name, recipe, common, run } = job;
  const columns = inputSpecsOf(recipe).filter((spec) => !Object.hasOwn(common, spec.name));
  const table = await readTable(job.table, columns, job.encoding);
  const seal = await sealFor(columns, readRowKey);
  const rows = keyedRows(job.table, table.rows, recipe, common, seal);
  const report = await RunReport.open(job.report, seal);
  try {
    if (report.recipe && report.recipe !== name && !job.resume) {
      throw badFile(
        job.report,
        `it is the report of ${report.recipe}.`,
        'Add --resume to skip the rows done there, or name a new --report to run them all.',
      );
    }
    matchReport(job.table, report, rows, name, job);
    const due = dueRows(rows, report, job.retry);
    job.onRead?.(table.unused, rows.length - due.length);
    const outcomes = run
      ? await runDueRows(
          due,
          report,
          { ...job, run: (inputs) => run({ ...common, ...inputs }) },
          stop,
        )
      : new Map<string, Outcome>(due.map(({ key }) => [key, { state: 'waiting' }]));
    return resultsOf(rows, report, outcomes);
  } finally {
    await report.close();
  }
}
