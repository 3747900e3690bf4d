// Usage: npm run bench -- [--rounds N] [--chart FILE.svg] [--against CHECKOUT] [measure...]
import { parseArgs } from 'node:util';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { servePythonDocs, signIn, startGitea } from '../support/apps.ts';
import { serveSite } from '../support/site.ts';
import { chartOf } from './chart.ts';
import { agentBrowser, devtoolsMcp, ours, playwrightMcp } from './contenders.ts';
import { BESIDE_ANOTHER_BUILD, BESIDE_PEERS, load, SLOW_ANSWER } from './measures.ts';
import { ALONE } from './own-measures.ts';
import { FETCH_PAGE, FORM_PAGE, tablePage } from './pages.ts';
import { tableOf, rowsOf } from './report.ts';

const { values, positionals } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    chart: { type: 'string' },
    against: { type: 'string' },
  },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
const [compared, alone] = values.against ? [BESIDE_ANOTHER_BUILD, {}] : [BESIDE_PEERS, ALONE];
const known = Object.keys({ ...compared, ...alone });
if (!(rounds >= 1) || positionals.some((name) => !known.includes(name))) {
  throw new Error(`--rounds takes a number, and the measures are ${known.join(', ')}.`);
}
const chosen = (measures) =>
  Object.entries(measures).filter(
    ([name]) => positionals.length === 0 || positionals.includes(name),
  );

async function startWorld(scope) {
  const slow = { answeredAt: 0 };
  const site = await serveSite(scope, 'bench.test', {
    '/table': tablePage(20_000),
    '/huge': tablePage(200_000),
    '/form': FORM_PAGE,
    '/fetch': FETCH_PAGE,
    '/slow': (_request, response) =>
      setTimeout(() => response.end(SLOW_ANSWER, () => (slow.answeredAt = performance.now())), 300),
  });
  return { scope, site, slow, docs: await servePythonDocs(scope), gitea: await startGitea(scope) };
}

async function compare(tools, world) {
  const samples = [];
  for (const [, measure] of chosen(compared)) {
    for (let round = 0; round < rounds; round += 1) {
      for (const tool of tools) {
        await measure(tool, world, async (name, work, result = '') => {
          const start = performance.now();
          const text = await work();
          const time = performance.now() - start;
          samples.push({
            measure: name,
            tool: tool.name,
            text,
            time,
            isComplete: text.includes(result),
          });
          return text;
        });
        // A heavy page left open would take the processor from the next tool.
        await load(tool, world.site.origin);
      }
    }
  }
  const names = tools.map(({ name }) => name);
  const rows = rowsOf(samples, names);
  if (values.chart) writeFileSync(values.chart, chartOf(rows, names));
  return tableOf(rows, names);
}

const cleanUps = [];
const scope = { defer: (cleanUp) => cleanUps.push(cleanUp) };
try {
  const world = await startWorld(scope);
  const { site, docs, gitea } = world;
  const tools = [await ours(scope, [site, docs, gitea], site.origin)];
  if (values.against) {
    const other = await import(pathToFileURL(resolve(values.against, 'e2e/bench/contenders.ts')));
    const tool = await other.ours(scope, [site, docs, gitea], site.origin);
    tools.push({ ...tool, name: 'The other build' });
  } else if (chosen(compared).length > 0) {
    for (const start of [playwrightMcp, devtoolsMcp, agentBrowser]) {
      tools.push(await start(scope, site.origin));
    }
  }

  for (const tool of tools) {
    await load(tool, gitea.signInUrl);
    await signIn(tool.chrome, gitea);
    await tool.view();
  }
  if (tools.length > 1) console.log(`${await compare(tools, world)}\n`);
  for (const [, measure] of chosen(alone)) console.log(await measure(tools[0], world, rounds));
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
