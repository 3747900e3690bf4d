import { join } from 'node:path';
import { findBrowser } from '../../bridge/launcher/find-browser.ts';
import { showProgress } from '../../plugin/cli/progress.ts';
import { attempt } from './attempt.ts';
import { judge } from './judge.ts';
import { complete } from './provider.ts';
import { RunFolder } from './run-folder.ts';
import { summarise, wordReport } from './summary.ts';

/** Returns the halt, if a model that the run needs does not answer. */
async function preflight(folder, options) {
  const needed = [
    !options.judgeOnly && 'agent',
    ['evidence', 'reference'].includes(options.judge) && 'judgeProvider',
  ].filter(Boolean);
  const checks = [];
  for (const role of needed) {
    const asking = complete(
      options[role],
      [{ role: 'user', content: 'Say OK.' }],
      options.preflightTimeout * 1000,
    );
    checks.push(
      await asking.then(
        () => ({ role }),
        ({ halt, message }) => ({ role, halt, message }),
      ),
    );
  }
  folder.write('preflight.json', checks);
  const failure = checks.find(({ halt }) => halt);
  if (failure) console.error(folder.withoutKeys(`Preflight: ${failure.message}`));
  return failure?.halt;
}

async function runTask(folder, task, earlier, options) {
  const [traceFile, resultFile] = ['trace.ndjson', 'result.json'].map((name) =>
    folder.fileOf(task, name),
  );
  const { trace, result } = options.judgeOnly
    ? { trace: folder.read(traceFile), result: earlier }
    : await attempt(task, options, join(folder.path, folder.fileOf(task, 'final.png')));
  folder.write(traceFile, trace);
  folder.write(resultFile, { id: task.id, ...result });
  if (result.halt) return result;
  const verdict = task.check
    ? { pass: await task.check(result.answer), usage: [] }
    : await judge(options.judge, options.judgeProvider, {
        task,
        result,
        trace,
        reference: options.references?.get(task.id),
      });
  folder.write(resultFile, { id: task.id, ...result, verdict: { ...verdict, by: options.judge } });
  return result;
}

/** `prepare` gets the tasks that are due, and returns them ready to run. Resolves with the summary. */
export async function evaluate(tasks, options, prepare = (due) => due) {
  const {
    agent,
    judgeProvider,
    judgeOnly,
    reasoningEffort,
    timeout,
    maxRounds,
    headed,
    browserArgs,
    pricing = {},
  } = options;
  const folder = new RunFolder(options.out, [agent.key, judgeProvider.key]);
  if (!judgeOnly) findBrowser();
  const settings = {
    model: agent.model,
    judge: options.judge,
    judgeModel: judgeProvider.model,
    reasoningEffort,
    timeout,
    maxRounds,
    headed,
    browserArgs,
  };
  folder.open(tasks, settings, options);
  const earlier = folder.resultsOf(tasks);
  const hasRun = ({ id }) => earlier.has(id) && !earlier.get(id).halt;
  const lacksVerdict = ({ id }) =>
    earlier.get(id).verdict?.by !== options.judge || earlier.get(id).verdict.pass === null;
  const due = tasks.filter((task) =>
    judgeOnly ? hasRun(task) && lacksVerdict(task) : !hasRun(task),
  );

  let halt = due.length > 0 ? await preflight(folder, options) : undefined;
  let done = 0;
  const queue = (halt ? [] : await prepare(due)).values();
  const work = async () => {
    for (const task of queue) {
      if (halt) return;
      const result = await runTask(folder, task, earlier.get(task.id), options);
      halt ??= result.halt;
      showProgress((done += 1), due.length, `${task.id}: ${result.halt ?? result.status}`);
    }
  };
  await Promise.all(Array.from({ length: options.concurrency }, work));

  const rates = { agentRates: pricing[agent.model], judgeRates: pricing[judgeProvider.model] };
  const summary = {
    halt: halt ?? null,
    isScripted: options.isScripted ?? false,
    ...summarise(tasks, folder.resultsOf(tasks), rates),
  };
  const report = wordReport(summary, { ...settings, isScripted: summary.isScripted });
  folder.write('summary.json', summary);
  folder.write('report.md', report);
  console.log(`${report}\nIt is all in ${folder.path}`);
  return summary;
}
