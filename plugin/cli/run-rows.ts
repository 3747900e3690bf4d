import { BrowserError } from '../../bridge/protocol/errors.ts';
import { MEBIBYTE } from '../../bridge/protocol/files.ts';
import { checkInputs, inputSpecsOf } from '../../bridge/protocol/recipe-inputs.ts';
import { planOf } from '../../bridge/protocol/recipe-plan.ts';
import {
  hashOfJson,
  type Inputs,
  type Recipe,
  type RecipeReport,
} from '../../bridge/protocol/recipes.ts';
import { badFile, readTextFile } from '../files/json-file.ts';
import { readRows, type Row } from '../recipes/rows.ts';
import { type ReportEntry, RunReport } from '../recipes/run-report.ts';
import type { Envelope } from '../runner/envelope.ts';
import { EXIT } from './command.ts';
import type { Answer } from './holder/address.ts';
import { showProgress } from './progress.ts';

const MAX_TABLE_BYTES = 20 * MEBIBYTE;
const BEFORE_ANY_STEP =
  /^(INVALID_|NOT_CONNECTED|NOT_FOUND|POLICY_DENIED|CAPABILITY_|VERSION_|LIMIT_|CANCELLED|APPROVAL_)/;

export interface RowsJob {
  /** The recipe's id, or its file's name. */
  name: string;
  recipe: Recipe;
  table: string;
  report: string;
  /** Given to every row. */
  common: Inputs;
  /** Lines to run again, although they may have had an effect. */
  retry: number[];
  /** The report may be another recipe's. */
  resume: boolean;
  json: boolean;
  run(inputs: Inputs): Promise<Answer>;
}

type KeyedRow = Row & { key: string };

/** Every row is checked before any runs. */
async function rowsOf({ table, recipe, common }: RowsJob): Promise<KeyedRow[]> {
  const specs = inputSpecsOf(recipe).filter(({ name }) => !Object.hasOwn(common, name));
  const { rows, unused } = readRows(table, await readTextFile(table, MAX_TABLE_BYTES), specs);
  if (unused.length > 0) console.error(`These columns are not used: ${unused.join(', ')}`);
  const twins = new Map<string, number>();
  const keyed: KeyedRow[] = [];
  for (const row of rows) {
    const inputs = { ...common, ...row.inputs };
    try {
      planOf(recipe, inputs);
    } catch (error) {
      throw badFile(table, `line ${row.line}: ${BrowserError.from(error).message}`);
    }
    const values = checkInputs(recipe, inputs);
    // By the values alone, so that an input may be renamed, or moved between a column and --input.
    const telling = inputSpecsOf(recipe).filter(
      ({ name, secret }) => !secret || !Object.hasOwn(common, name),
    );
    const digest = await hashOfJson(
      telling
        .map(({ name }) => values.get(name))
        .filter(Boolean)
        .sort(),
    );
    twins.set(digest, (twins.get(digest) ?? 0) + 1);
    keyed.push({ ...row, key: `${digest.slice(0, 24)}.${twins.get(digest)}` });
  }
  return keyed;
}

function outcomeOf({
  envelope,
  exitCode,
  text,
}: Answer): Pick<ReportEntry, 'state' | 'outputs' | 'error'> {
  const result = envelope as Envelope | undefined;
  if (result?.ok) return { state: 'done', outputs: (result.result as RecipeReport).outputs };
  const { report, code = '' } = result?.error ?? {};
  const isHarmless =
    exitCode !== EXIT.unknownOutcome &&
    (report ? report.effects === 'none' : BEFORE_ANY_STEP.test(code));
  return { state: isHarmless ? 'failed' : 'doubtful', error: text.split('\n')[0] };
}

function summarise(
  job: RowsJob,
  rows: KeyedRow[],
  report: RunReport,
  stopped: Answer | undefined,
): number {
  const entries = rows.map(({ key, line }) => ({ ...report.latest.get(key), line }));
  const done = entries.filter(({ state }) => state === 'done').length;
  const doubtful = entries
    .filter(({ state }) => state === 'started' || state === 'doubtful')
    .map(({ line }) => line);
  if (job.json) {
    const results = entries.map(({ line, state = 'waiting', outputs, error }) => ({
      line,
      state: state === 'started' ? 'doubtful' : state,
      outputs,
      error,
    }));
    console.log(
      JSON.stringify({
        ok: done === rows.length,
        total: rows.length,
        done,
        report: job.report,
        rows: results,
        failure: stopped?.envelope,
      }),
    );
  } else {
    if (stopped) console.log(stopped.text);
    console.log(`${done} of ${rows.length} rows are done. The report is ${job.report}`);
    if (done + doubtful.length < rows.length) {
      console.log('The same command goes on with the rest.');
    }
    if (doubtful.length > 0) {
      console.log(
        `These lines were begun and may have had an effect, so they are not repeated. Look at the site, and for any that had none add: --retry ${doubtful.join()}`,
      );
    }
  }
  if (stopped) return stopped.exitCode;
  if (doubtful.length > 0) return EXIT.unknownOutcome;
  return done === rows.length ? EXIT.ok : EXIT.failed;
}

/** One run for each row that the report does not have yet. It stops at the first that fails. */
export async function runRows(job: RowsJob, stop: AbortSignal): Promise<number> {
  const rows = await rowsOf(job);
  const report = await RunReport.open(job.report);
  try {
    const names = inputSpecsOf(job.recipe).length;
    const { recipe: other = job.name, inputs: earlierNames = names } =
      [...report.latest.values()].at(-1) ?? {};
    if (earlierNames !== names) {
      throw badFile(
        job.report,
        `the recipe had ${earlierNames} inputs then, so its rows cannot be matched.`,
        'Take the rows that are done out of the table, and name a new --report.',
      );
    }
    if (other !== job.name && !job.resume) {
      throw badFile(
        job.report,
        `it is the report of ${other}.`,
        'Add --resume to skip the rows done there, or name a new --report to run them all.',
      );
    }
    const isDue = ({ key, line }: KeyedRow): boolean => {
      const { state = 'failed' } = report.latest.get(key) ?? {};
      return state === 'failed' || (state !== 'done' && job.retry.includes(line));
    };
    const due = rows.filter(isDue);
    if (due.length < rows.length) {
      console.error(
        `${rows.length - due.length} rows are in the report already, and do not run now.`,
      );
    }
    for (const [index, { key, line, inputs }] of due.entries()) {
      if (stop.aborted) break;
      showProgress(index, due.length, `line ${line}`);
      await report.add({ recipe: job.name, inputs: names, key, line, state: 'started' });
      const answer = await job.run({ ...job.common, ...inputs });
      const { state } = await report.add({
        recipe: job.name,
        inputs: names,
        key,
        line,
        ...outcomeOf(answer),
      });
      if (state !== 'done') return summarise(job, rows, report, answer);
      if (index === due.length - 1) showProgress(due.length, due.length);
    }
    return summarise(job, rows, report, undefined);
  } finally {
    await report.close();
  }
}
