// Usage: npm run bench -- [--all] [--rounds N] [--tools A,B] [--against CHECKOUT] [--chart FILE.svg]
//   [--log FILE] [measure...]
import { parseArgs } from 'node:util';
import { JOBS } from './jobs.ts';
import { STEP_MEASURES } from './measures.ts';
import { ALONE } from './own-measures.ts';
import { TOOLS } from './tools/index.ts';

const FOR_TARGETS = ['table', 'docs', 'gitea', 'form', 'search', 'huge', 'jobs'];
const MEASURES = ['jobs', ...Object.keys({ ...STEP_MEASURES, ...JOBS, ...ALONE })];

function checkKnown(what, names, known) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new Error(`"${unknown}" is unknown. The ${what} are ${known.join(', ')}.`);
}

export function readOptions() {
  const { values, positionals } = parseArgs({
    options: {
      all: { type: 'boolean' },
      rounds: { type: 'string' },
      tools: { type: 'string' },
      against: { type: 'string' },
      chart: { type: 'string' },
      log: { type: 'string' },
    },
    allowPositionals: true,
  });
  const { all, rounds, against, chart, log } = values;
  if (rounds !== undefined && !/^[1-9]\d*$/.test(rounds)) {
    throw new Error('--rounds takes a whole number of 1 or more.');
  }
  const tools = values.tools?.split(',') ?? (against ? [] : Object.keys(TOOLS));
  checkKnown('tools', tools, Object.keys(TOOLS));
  checkKnown('measures', positionals, MEASURES);
  const usual = against ? ['jobs', ...Object.keys(STEP_MEASURES)] : FOR_TARGETS;
  const names = all ? MEASURES : positionals.length > 0 ? positionals : usual;
  const chosen = (measures) => Object.entries(measures).filter(([name]) => names.includes(name));
  return {
    against,
    chart,
    log,
    rounds: rounds && Number(rounds),
    peers: [...new Set(tools)].filter((name) => name !== 'ours'),
    steps: chosen(STEP_MEASURES),
    jobs: names.includes('jobs') ? Object.entries(JOBS) : chosen(JOBS),
    alone: chosen(ALONE),
  };
}
