import type { Inputs, RecipeReport } from '../../bridge/protocol/recipes/schema.ts';
import { printLines } from '../../bridge/protocol/rows/matching.ts';
import { doubtOfLoops, type Outcome, type RowResult } from '../../bridge/protocol/rows/run-rows.ts';
import { revealInvisible } from '../../bridge/protocol/text.ts';
import { type RowsJob, runRows } from '../rows/run-rows.ts';
import type { Envelope } from '../tools/envelope.ts';
import { EXIT } from './command.ts';
import { showProgress } from './progress.ts';
import type { Answer } from './session-server/address.ts';

const BEFORE_ANY_STEP =
  /^(INVALID_|NOT_CONNECTED|NOT_FOUND|POLICY_DENIED|CAPABILITY_|VERSION_|LIMIT_|CANCELLED|APPROVAL_|STOPPED_)/;

type Job = Omit<RowsJob, 'run'> & { json: boolean };

function outcomeOf({ envelope, exitCode, text }: Answer): Outcome & { isPrivate?: boolean } {
  const result = envelope as Envelope | undefined;
  const isPrivate = result?.sensitive;
  if (result?.ok) {
    const { outputs, loops } = result.result as RecipeReport;
    const error = doubtOfLoops(loops);
    return { state: error ? 'doubtful' : 'done', outputs, error, isPrivate };
  }
  const { report, code = text } = result?.error ?? {};
  const isHarmless =
    exitCode !== EXIT.unknownOutcome &&
    (report ? report.effects === 'none' : BEFORE_ANY_STEP.test(code));
  return { state: isHarmless ? 'failed' : 'doubtful', error: text.split('\n')[0], isPrivate };
}

function printDryRun({ json }: Job, rows: RowResult[]): void {
  const all = rows.map(({ line, state, shown }) => ({ line, state, inputs: shown }));
  if (json) return console.log(JSON.stringify({ dryRun: true, total: rows.length, rows: all }));
  for (const { line, state, inputs } of all) {
    console.log(
      `line ${line}: ${revealInvisible(inputs)}${state === 'waiting' ? '' : ` (${state})`}`,
    );
  }
  const due = rows.filter(({ state }) => state === 'waiting').length;
  console.log(`${due} of ${rows.length} rows would run. Nothing was done.`);
}

function summarise(job: Job, rows: RowResult[], stopped: Answer | undefined): number {
  const done = rows.filter(({ state }) => state === 'done').length;
  const doubtful = rows.filter(({ state }) => state === 'doubtful').map(({ line }) => line);
  if (job.json) {
    const results = rows.map(({ line, state, outputs, error }) => ({
      line,
      state,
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
        `These lines were begun and may have had an effect, so they are not repeated. Look at the site, and for any that had none add: --retry ${printLines(doubtful)}`,
      );
    }
  }
  if (stopped) return stopped.exitCode;
  if (doubtful.length > 0) return EXIT.unknownOutcome;
  return done === rows.length ? EXIT.ok : EXIT.failed;
}

/** Returns the exit code. With no `once`, it only shows the rows as they are read. */
export async function runTable(
  job: Job,
  once: ((inputs: Inputs) => Promise<Answer>) | undefined,
  stop: AbortSignal,
): Promise<number> {
  let stopped: Answer | undefined;
  const run: RowsJob['run'] =
    once &&
    (async (inputs) => {
      const answer = await once(inputs);
      if (answer.exitCode !== EXIT.ok) stopped = answer;
      return outcomeOf(answer);
    });
  const rows = await runRows(
    {
      ...job,
      run,
      onRead(unused, skipped) {
        if (unused.length > 0) console.error(`These columns are not used: ${unused.join(', ')}`);
        if (skipped > 0) {
          console.error(`${skipped} rows are in the report already, and do not run now.`);
        }
      },
      onProgress: (done, total, line) => showProgress(done, total, line ? `line ${line}` : ''),
    },
    stop,
  );
  if (once) return summarise(job, rows, stopped);
  printDryRun(job, rows);
  return EXIT.ok;
}
