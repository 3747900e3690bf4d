// Runs each row of a table at most once, for the command line and for the panel alike.
import type { Inputs, LoopReport } from '../recipes/schema.ts';
import type { KeyedRow } from './keys.ts';
import { mayHaveRun } from './matching.ts';
import type { ReportEntry, RowReport } from './report.ts';

export type Outcome = Pick<ReportEntry, 'state' | 'outputs' | 'error'>;

export interface RowRunner {
  /** The recipe's id, or its file's name. */
  name: string;
  /** `isPrivate` keeps the outputs out of the report. */
  run(inputs: Inputs, line: number): Promise<Outcome & { isPrivate?: boolean }>;
  onProgress?(done: number, total: number, line?: number): void;
}

export interface RowResult extends Outcome {
  line: number;
  shown: string;
}

/** Why a row is not done whole, although its run has ended well. A bound that the recipe sets is no such reason. */
export function doubtOfLoops(loops: LoopReport[] = []): string | undefined {
  const keys = loops.flatMap(({ doubtful }) => doubtful);
  if (keys.length > 0) return `Its loop left out what may have been done: ${keys.join(', ')}`;
  const isCut = loops.some(({ stoppedBy }) => stoppedBy === 'time' || stoppedBy === 'size');
  return isCut ? 'Its loop reached the limit of a run before the end of its list.' : undefined;
}

/** `retry` names the lines that are to run although they may have had an effect. */
export function dueRows(rows: KeyedRow[], { latest }: RowReport, retry: number[] = []): KeyedRow[] {
  const lines = new Set(retry);
  return rows.filter(({ key, line }) => {
    const entry = latest.get(key);
    return !mayHaveRun(entry) || (entry?.state !== 'done' && lines.has(line));
  });
}

/** It stops at the first that fails. Returns the outcomes by key. */
export async function runDueRows(
  due: KeyedRow[],
  report: RowReport,
  runner: RowRunner,
  stop: AbortSignal,
): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();
  await report.add();
  for (const [index, { key, line, shown, inputs }] of due.entries()) {
    if (stop.aborted) break;
    runner.onProgress?.(index, due.length, line);
    const fields = { recipe: runner.name, key, line, row: shown };
    // Two lines, so that the first still names the row if the second is cut short.
    await report.add({ ...fields, state: 'waiting' }, { ...fields, state: 'started' });
    const { isPrivate, ...outcome } = await runner.run(inputs, line);
    outcomes.set(key, outcome);
    await report.add({ ...fields, ...(isPrivate ? { state: outcome.state } : outcome) });
    if (outcome.state !== 'done') break;
    if (index === due.length - 1) runner.onProgress?.(due.length, due.length);
  }
  return outcomes;
}

/** A row that was begun and never ended may have had its effect. */
export function resultsOf(
  rows: KeyedRow[],
  { latest }: RowReport,
  outcomes = new Map<string, Outcome>(),
): RowResult[] {
  return rows.map(({ key, line, shown }) => {
    const { state = 'waiting', outputs, error } = outcomes.get(key) ?? latest.get(key) ?? {};
    return { line, shown, state: state === 'started' ? 'doubtful' : state, outputs, error };
  });
}
