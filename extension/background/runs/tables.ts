// Runs a recipe once for each row of a table that the person has dropped on the panel.
import { z } from 'zod';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { inputSpecsOf, uploadsFiles } from '../../../bridge/protocol/recipes/inputs.ts';
import { filesIn, planOf } from '../../../bridge/protocol/recipes/plan.ts';
import { type Inputs, inputsSchema, type Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { type KeyedRow, keyedRows, sealFor } from '../../../bridge/protocol/rows/keys.ts';
import { matchReport, mayHaveRun, UnmatchedError } from '../../../bridge/protocol/rows/matching.ts';
import {
  doubtOfLoops,
  dueRows,
  resultsOf,
  type RowRunner,
  runDueRows,
} from '../../../bridge/protocol/rows/run-rows.ts';
import {
  baseNameOf,
  type ChosenFile,
  type Outputs,
  type RowOutcome,
  type Run,
  type RunDetails,
  type TablePreview,
  type TableRequest,
} from '../../messages/runs.ts';
import { partKey } from '../stores/record-list.ts';
import type { Stores } from '../stores/stores.ts';
import type { Content } from './own-session.ts';
import { fileReceipts, keepFiles, splitSecrets } from './run-parts.ts';
import { type NewRun, type Runs, secretsKey, type Started, type Work } from './runs.ts';
import { StoredReport } from './stored-report.ts';

/** A receipt is written anew at each change, so a long table gets several. */
const ROWS_PER_RECEIPT = 50;
const MAX_UNMATCHED_SHOWN = 5;

const rowSchema = z.object({
  line: z.int(),
  inputs: z.record(z.string(), z.string()),
  key: z.string(),
  oldKey: z.string(),
  shown: z.string(),
});
const tableSchema = z.object({
  format: z.literal(1),
  rows: z.array(rowSchema),
  common: inputsSchema,
  hasSecrets: z.boolean(),
});
const KEY_FORMAT = { schema: z.object({ format: z.literal(1), key: z.string() }) };

type Table = z.infer<typeof tableSchema>;
/** For each row, in order. */
type Secrets = { common: Inputs; rows: Inputs[] };

function readTable({ database }: Stores, id: string): Promise<Table | undefined> {
  return database.read(partKey(id, 'table'), { schema: tableSchema });
}

function reportOf({ database, runs }: Stores, id: string): Promise<StoredReport> {
  return StoredReport.open(database, runs.find(id) ?? { id });
}

async function openTable(
  stores: Stores,
  id: string,
): Promise<{ table?: Table; report: StoredReport }> {
  return { table: await readTable(stores, id), report: await reportOf(stores, id) };
}

/**
 * Notes those of the rows that another table of the recipe has run. For a row that `run` had already,
 * only what has happened since counts, because the person may have chosen to run it anew.
 */
async function addOtherRuns(
  stores: Stores,
  { family, id, startedAt }: Pick<Run, 'family' | 'id' | 'startedAt'>,
  rows: KeyedRow[],
  report: StoredReport,
): Promise<void> {
  const had = new Set((await readTable(stores, id))?.rows.map(({ key }) => key));
  const others = stores.runs.all.filter(
    (run) => run.family === family && run.table && run.id !== id,
  );
  for (const other of others) {
    const { latest } = await reportOf(stores, other.id);
    for (const { key, line } of rows) {
      const [own, entry] = [report.latest.get(key), latest.get(key)];
      const since = own ? Date.parse(own.at) : had.has(key) ? startedAt : 0;
      if (entry && mayHaveRun(entry) && own?.state !== 'done' && Date.parse(entry.at) > since) {
        report.note({ ...entry, line, outputs: undefined });
      }
    }
  }
}

async function readRowKey({ storage }: Stores): Promise<string> {
  const { key = crypto.randomUUID() } = (await storage.read('rowKey', KEY_FORMAT)) ?? {};
  await storage.write('rowKey', { format: 1, key });
  return key;
}

function countsOf(
  rows: KeyedRow[],
  report: StoredReport,
): { total: number; done: number; doubtful: number } {
  const { done = [], doubtful = [] } = Object.groupBy(
    resultsOf(rows, report),
    ({ state }) => state,
  );
  return { total: rows.length, done: done.length, doubtful: doubtful.length };
}

interface Matched {
  rows: KeyedRow[];
  earlier?: Run;
  report: StoredReport;
}

/** It goes on with the last run that had the same file or any of its rows, so that a renamed copy repeats nothing. */
async function findEarlier(
  stores: Stores,
  id: string,
  recipe: Recipe,
  request: TableRequest,
): Promise<Matched> {
  const { family, name, common, isAnew } = request;
  const columns = inputSpecsOf(recipe).filter((spec) => !Object.hasOwn(common, spec.name));
  const rows = keyedRows(
    name,
    request.rows,
    recipe,
    common,
    await sealFor(columns, () => readRowKey(stores)),
  );
  const tables = stores.runs.all.filter(
    (run) => run.family === family && run.table && (!isAnew || run.id === id),
  );
  for (const earlier of tables.sort((a, b) => b.changedAt - a.changedAt)) {
    const report = await reportOf(stores, earlier.id);
    if (
      earlier.table?.name === name ||
      rows.some(({ key }) => mayHaveRun(report.latest.get(key)))
    ) {
      if (!isAnew) await addOtherRuns(stores, earlier, rows, report);
      return { rows, earlier, report };
    }
  }
  return { rows, report: await reportOf(stores, id) };
}

export async function previewTable(stores: Stores, request: TableRequest): Promise<TablePreview> {
  const { family, name, common, done, removed } = request;
  let earlierAt: number | undefined;
  try {
    const recipe = stores.recipeApprovals.activeIn(family)?.recipe;
    if (!recipe) throw new Error('The recipe is no longer active.');
    const { rows, earlier, report } = await findEarlier(stores, '', recipe, request);
    earlierAt = earlier?.startedAt;
    matchReport(name, report, rows, family, { retry: [], done, removed });
    const uploading = uploadsFiles(recipe) ? dueRows(rows, report) : [];
    const files = uploading.flatMap(({ inputs }) =>
      filesIn(planOf(recipe, { ...common, ...inputs })),
    );
    return {
      earlierAt,
      states: resultsOf(rows, report).map(({ state }) => state),
      files: [...new Set(files.map(baseNameOf))],
    };
  } catch (error) {
    if (!(error instanceof UnmatchedError)) {
      return { states: [], files: [], problem: messageOf(error) };
    }
    const first = error.entries
      .slice(0, MAX_UNMATCHED_SHOWN)
      .map(({ line, row = '' }) => `${line}: ${row}`);
    return { earlierAt, states: [], files: [], unmatched: { count: error.entries.length, first } };
  }
}

async function runRows(
  stores: Stores,
  { id, family }: NewRun,
  name: string,
  { session, pause, stop }: Work,
): Promise<Partial<Run>> {
  const { table, report } = await openTable(stores, id);
  const secrets = await stores.sessionStorage.get<Secrets>(secretsKey(id));
  const rows = (table?.rows ?? []).map((row, at) => ({
    ...row,
    inputs: { ...row.inputs, ...(secrets?.rows[at] as object) },
  }));
  const counts = countsOf(rows, report);
  let failure: Run['failure'];
  let count = 0;
  const runner: RowRunner = {
    name: family,
    async run(inputs, line) {
      await stores.runs.update(id, {
        table: { name, ...counts, done: counts.done + count, line },
        changedAt: Date.now(),
      });
      const ended = await session.run({ ...table?.common, ...secrets?.common, ...inputs }, stop);
      ({ failure } = ended);
      if ((count += 1) % ROWS_PER_RECEIPT === 0) await fileReceipts(stores, id);
      const doubt = doubtOfLoops(ended.loops);
      const state =
        failure?.effect === 'none' && !doubt ? 'failed' : (failure ?? doubt) ? 'doubtful' : 'done';
      return { state, outputs: ended.outputs, error: failure?.message ?? doubt };
    },
  };
  await runDueRows(dueRows(rows, report), report, runner, pause);
  const after = countsOf(rows, report);
  if (after.done === after.total) await stores.sessionStorage.remove(secretsKey(id));
  return {
    state: failure ? 'failed' : after.done === after.total ? 'done' : 'paused',
    failure,
    table: { name, ...after },
  };
}

export async function startTable(
  stores: Stores,
  runs: Runs,
  facts: NewRun,
  content: Content,
  { table: request, files }: { table: TableRequest; files: ChosenFile[] },
): Promise<Started> {
  const { recipe } = content;
  const { name, done, removed } = request;
  // A run that ended while the report was read would have left it behind.
  const snapshot = (): string =>
    JSON.stringify(stores.runs.all.filter(({ family }) => family === facts.family));
  const before = snapshot();
  const { rows, earlier, report } = await findEarlier(stores, facts.id, recipe, request);
  if (snapshot() !== before) throw new Error('Another run of this recipe is under way.');
  matchReport(name, report, rows, facts.family, { retry: [], done, removed });
  const run = {
    ...earlier,
    ...facts,
    id: earlier?.id ?? facts.id,
    table: { name, ...countsOf(rows, report) },
  };
  const prepare = async (): Promise<void> => {
    const [common, commonSecrets] = splitSecrets(recipe, request.common);
    const parts = rows.map((row) => splitSecrets(recipe, row.inputs));
    const secrets: Secrets = { common: commonSecrets, rows: parts.map(([, secret]) => secret) };
    const hasSecrets = [commonSecrets, ...secrets.rows].some(
      (each) => Object.keys(each).length > 0,
    );
    if (hasSecrets) await stores.sessionStorage.set(secretsKey(run.id), secrets);
    await keepFiles(stores, run.id, files);
    await report.add();
    const open = rows.map((row, at) => ({ ...row, inputs: parts[at]?.[0] ?? {} }));
    await stores.database.write(partKey(run.id, 'table'), {
      format: 1,
      rows: open,
      common,
      hasSecrets,
    } satisfies Table);
  };
  return runs.start(run, content, prepare, (work) => runRows(stores, run, name, work));
}

async function lacksSecrets(
  { sessionStorage }: Stores,
  id: string,
  table: Table | undefined,
): Promise<boolean> {
  return table?.hasSecrets === true && !(await sessionStorage.get(secretsKey(id)));
}

/** With the recipe that is active now, which may be a mended one. */
export function resumeTable(
  stores: Stores,
  runs: Runs,
  run: Run,
  content: Content,
): Promise<Started> {
  const prepare = async (): Promise<void> => {
    const { table, report } = await openTable(stores, run.id);
    if (!table || (await lacksSecrets(stores, run.id, table))) {
      throw new Error('Choose its file again.');
    }
    await addOtherRuns(stores, run, table.rows, report);
    await report.add();
  };
  return runs.start(run, content, prepare, (work) =>
    runRows(stores, run, run.table?.name ?? '', work),
  );
}

/** Brings the counts of a table that is at rest up to date with its report. */
export async function recount(stores: Stores, id: string): Promise<void> {
  const { table, report } = await openTable(stores, id);
  const run = stores.runs.find(id);
  if (!table || !run?.table) return;
  const counts = countsOf(table.rows, report);
  const ending = counts.done === counts.total && { state: 'done' as const, failure: undefined };
  await stores.runs.update(id, {
    table: { name: run.table.name, ...counts },
    changedAt: Date.now(),
    ...ending,
  });
}

export async function settleRow(
  stores: Stores,
  runs: Runs,
  { id, key, at, wasDone }: { id: string; key: string; at?: string; wasDone: boolean },
): Promise<void> {
  const report = await reportOf(stores, id);
  const [entry, run] = [report.latest.get(key), stores.runs.find(id)];
  if (!run || runs.isBusy(run.family) || !entry || entry.at !== at || entry.state === 'done') {
    return;
  }
  await report.add({ ...entry, state: wasDone ? 'done' : 'waiting', error: undefined });
  await recount(stores, id);
}

export async function readTableRun(stores: Stores, id: string): Promise<RunDetails> {
  const { table, report } = await openTable(stores, id);
  const rows = (table?.rows ?? []).map(({ line, key, inputs }): RowOutcome => {
    const { state = 'waiting', at, error, outputs } = report.latest.get(key) ?? {};
    return { line, key, inputs, state, at, error, outputs: outputs as Outputs | undefined };
  });
  return {
    inputs: table?.common ?? {},
    outputs: [],
    rows,
    lacksSecrets: await lacksSecrets(stores, id, table),
  };
}
