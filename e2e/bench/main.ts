import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { signIn } from '../support/apps.ts';
import { chartOf } from './chart.ts';
import { compareJobs, compareSteps } from './compare.ts';
import { rowsOf } from './figures.ts';
import { readOptions } from './options.ts';
import { busyNote, logOf, tableOf, targetsTable } from './report.ts';
import { residentTokens } from './resident.ts';
import { clear, load } from './tab.ts';
import { targetsOf } from './targets.ts';
import { TOOLS } from './tools/index.ts';
import { startWorld } from './world.ts';

const { against, chart, log, rounds, peers, steps, jobs, alone } = readOptions();
const print = (text) => console.log(`${text}\n`);

async function startTools(world) {
  const tools = [await TOOLS.ours(world)];
  if (against) {
    tools.push({ ...(await TOOLS.ours(world, resolve(against))), name: 'The other build' });
  }
  if (jobs.length > 0 || steps.some(([, { isOursOnly }]) => !isOursOnly)) {
    for (const name of peers) tools.push(await TOOLS[name](world));
  }
  for (const tool of tools) {
    for (const app of Object.values(world.apps)) {
      await load(tool, app.signInUrl);
      await signIn(tool.chrome, app);
    }
    // A tool's first call also connects it to its browser.
    await tool.view();
    await clear(tool, world);
  }
  return tools;
}

async function compare(tools, world) {
  const names = tools.map(({ name }) => name);
  const stepSamples = await compareSteps(steps, tools, world, rounds);
  const { samples, rehearsals } = await compareJobs(jobs, tools, world, rounds);
  const [stepRows, jobRows] = [rowsOf(stepSamples, names), rowsOf(samples, names)];
  if (steps.length > 0) print(tableOf('Steps', stepRows, names, ['tokens', 'time'], ['time']));
  if (jobs.length > 0) {
    const keys = ['tokens', 'calls', 'time'];
    print(tableOf('Jobs', jobRows, names, keys, keys));
    const rows = rowsOf(rehearsals, names);
    print(tableOf('Jobs with whole-page views', rows, names, ['tokens', 'calls'], ['tokens']));
  }
  if (!against) print(targetsTable(targetsOf([...stepRows, ...jobRows], residentTokens('core'))));
  print(busyNote([...stepSamples, ...samples]));
  if (log) writeFileSync(log, logOf([...stepSamples, ...samples]));
  if (chart) writeFileSync(chart, chartOf(stepRows, names));
}

const cleanUps = [];
const scope = { defer: (cleanUp) => cleanUps.push(cleanUp) };
try {
  const world = await startWorld(scope, [
    ...steps.flatMap(([, { apps = [] }]) => apps),
    ...jobs.map(([, { app }]) => app),
  ]);
  const tools = await startTools(world);
  if (steps.length + jobs.length > 0) await compare(tools, world);
  for (const [, measure] of alone) print(await measure(tools[0], world, rounds));
  console.error(`The run took ${Math.round(process.uptime())} s.`);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
