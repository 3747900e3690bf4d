import { inputSpecsOf } from '../../bridge/protocol/recipes/inputs.ts';
import type { Inputs, Recipe } from '../../bridge/protocol/recipes/schema.ts';
import { badFile } from '../files/user-files.ts';
import { keyedRows, sealFor } from './keys.ts';
import { type Answers, matchReport, mayHaveRun } from './matching.ts';
import { type ReportEntry, RunReport } from './report.ts';
import { readTable } from './table.ts';

export type Outcome = Pick<ReportEntry, 'state' | 'outputs' | 'error'>;

export interface RowsJob extends Answers {
  /** The recipe's id, or its file's name. */
  name: string;
  recipe: Recipe;
  table: string;
  encoding?: string;
  report: string;
  /** Given to every row. */
  common: Inputs;
  /** The report may be another recipe's. */
  resume: boolean;
  /** Absent for a dry run, which writes nothing. `isPrivate` keeps the outputs out of the report. */
  run?: (inputs: Inputs) => Promise<Outcome & { isPrivate?: boolean }>;
  onRead?(unusedColumns: string[], skippedRows: number): void;
  onProgress?(done: number, total: number, line?: number): void;
}

export interface RowResult extends Outcome {
  line: number;
  shown: string;
}

/** One run for each row that the report does not have yet. It stops at the first that fails. */
export async function runRows(job: RowsJob, stop: AbortSignal): Promise<RowResult[]> {
  const { name, recipe, common, run } = job;
  const columns = inputSpecsOf(recipe).filter((spec) => !Object.hasOwn(common, spec.name));
  const table = await readTable(job.table, columns, job.encoding);
  const seal = await sealFor(columns);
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
    const retry = new Set(job.retry);
    const due = rows.filter(({ key, line }) => {
      const entry = report.latest.get(key);
      return !mayHaveRun(entry) || (entry?.state !== 'done' && retry.has(line));
    });
    job.onRead?.(table.unused, rows.length - due.length);

    const outcomes = new Map<string, Outcome>(
      run ? [] : due.map(({ key }) => [key, { state: 'waiting' }]),
    );
    if (run) await report.add();
    for (const [index, { key, line, shown, inputs }] of due.entries()) {
      if (!run || stop.aborted) break;
      job.onProgress?.(index, due.length, line);
      const fields = { recipe: name, key, line, row: shown };
      // Two lines, so that the first still names the row if the second is cut short.
      await report.add({ ...fields, state: 'waiting' }, { ...fields, state: 'started' });
      const { isPrivate, ...outcome } = await run({ ...common, ...inputs });
      outcomes.set(key, outcome);
      await report.add({ ...fields, ...(isPrivate ? { state: outcome.state } : outcome) });
      if (outcome.state !== 'done') break;
      if (index === due.length - 1) job.onProgress?.(due.length, due.length);
    }
    return rows.map(({ key, line, shown }) => {
      const {
        state = 'waiting',
        outputs,
        error,
      } = outcomes.get(key) ?? report.latest.get(key) ?? {};
      return { line, shown, state: state === 'started' ? 'doubtful' : state, outputs, error };
    });
  } finally {
    await report.close();
  }
}
