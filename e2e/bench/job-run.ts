// Takes one tool through one job, and judges it.
import { deepStrictEqual } from 'node:assert';
import { Knowledge } from './knowledge.ts';
import { inTurn, timed } from './pacing.ts';

/** A peer's call may return before its page has begun to load. */
const SHORT_PAUSE_MS = 500;
let runs = 0;

/** Returns the calls that it made. */
async function runJob(tool, job, { apps }, { pauseMs, isNarrow }) {
  runs += 1;
  const id = String(runs).padStart(3, '0');
  const { task, stages, wanted, stored } = await inTurn(() => job.prepare(apps[job.app], id));
  const knowledge = new Knowledge(task, tool.refIn);
  const calls = [];
  const ask = async (call) => {
    calls.push(await timed(call, pauseMs));
    knowledge.answers.push(calls.at(-1).text);
    return calls.at(-1).text;
  };
  for (const stage of stages) {
    knowledge.checkLook(stage.look);
    await tool.runStage(stage, { ask, isNarrow, target: (step) => knowledge.target(step) });
  }
  if (!knowledge.lastAnswerShows(stages.at(-1).look.result)) {
    throw new Error(`The last answer does not show the result:\n${knowledge.answers.at(-1)}`);
  }
  deepStrictEqual(await inTurn(stored), wanted);
  return calls;
}

/** Each tool in its best way, with a pause before each call. */
export const measureJob = (tool, job, world) => runJob(tool, job, world, { isNarrow: true });

/**
 * With whole-page views, and short pauses. It comes first, so it also fills the caches of the browser
 * and the application, and is where the person allows the job's changes.
 */
export function rehearseJob(tool, job, world) {
  const run = () => runJob(tool, job, world, { pauseMs: SHORT_PAUSE_MS, isNarrow: false });
  return tool.approving ? tool.approving(run) : run();
}
