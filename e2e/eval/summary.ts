const RATE_OF_COUNT = {
  inputTokens: 'input',
  cacheReadTokens: 'cacheRead',
  cacheWriteTokens: 'cacheWrite',
  outputTokens: 'output',
};

/** One unknown part makes the whole unknown. */
const sum = (values) =>
  values.includes(null) ? null : values.reduce((total, value) => total + value, 0);
const mean = (values) =>
  values.length === 0 || sum(values) === null ? null : sum(values) / values.length;

/** Rates are dollars for a million tokens. */
function costOf(usages, rates) {
  const priced = (usage) =>
    usage &&
    sum(
      Object.entries(RATE_OF_COUNT).map(([count, rate]) =>
        !usage[count] ? 0 : rates?.[rate] === undefined ? null : (usage[count] * rates[rate]) / 1e6,
      ),
    );
  return sum(usages.map(priced));
}

function figuresOf(tasks, results, { agentRates, judgeRates }) {
  const ran = tasks
    .flatMap(({ id }) => results.get(id) ?? [])
    .filter(({ status }) => status !== 'interrupted');
  const passed = ran.filter(({ verdict }) => verdict?.pass === true).length;
  const tokens = Object.keys(RATE_OF_COUNT).map((count) => [
    count,
    mean(ran.map(({ usage }) => sum(usage.map((each) => each && (each[count] ?? 0))))),
  ]);
  return {
    tasks: tasks.length,
    ran: ran.length,
    passed,
    unjudged: tasks.length - ran.filter(({ verdict }) => typeof verdict?.pass === 'boolean').length,
    success: passed / tasks.length,
    ...Object.fromEntries(
      ['steps', 'rounds', 'seconds'].map((key) => [key, mean(ran.map((result) => result[key]))]),
    ),
    ...Object.fromEntries(tokens),
    agentCost: mean(ran.map(({ usage }) => costOf(usage, agentRates))),
    judgeCost: mean(ran.map(({ verdict }) => costOf(verdict?.usage ?? [], judgeRates))),
  };
}

export function summarise(tasks, results, rates) {
  const sites = [...Map.groupBy(tasks, ({ site }) => site)].map(([site, own]) => [
    site,
    figuresOf(own, results, rates),
  ]);
  return { all: figuresOf(tasks, results, rates), sites: Object.fromEntries(sites) };
}

export function wordReport({ all, sites, halt }, { model, judge, isScripted }) {
  const shown = (value, digits = 0) => (value === null ? 'unknown' : value.toFixed(digits));
  const row = ([name, each]) => [
    name.replace(/[|<`[*\\]/g, '\\$&').replace(/\s+/g, ' '),
    `${each.passed}/${each.tasks}${isScripted ? '' : ` (${shown(each.success * 100, 1)}%)`}`,
    each.unjudged,
    ...[each.steps, each.seconds].map((value) => shown(value, 1)),
    ...[each.inputTokens, each.cacheReadTokens, each.outputTokens].map((value) => shown(value)),
    ...[each.agentCost, each.judgeCost].map((value) => shown(value, 4)),
  ];
  const header = [
    'Site',
    'Passed',
    'Unjudged',
    'Steps',
    'Seconds',
    'Uncached in',
    'Cached in',
    'Out',
    'Agent $',
    'Judge $',
  ];
  const table = [
    header,
    header.map(() => '-'),
    ...[...Object.entries(sites), ['All', all]].map(row),
  ];
  return [
    isScripted
      ? '# Smoke run: a scripted model, and so no score'
      : `# ${model}, judged by: ${judge}`,
    halt && `**Halted: ${halt}.** ${all.tasks - all.ran} tasks have not run. Go on with --resume.`,
    table.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    'Every chosen task counts, judged or not. The other figures are means over those that ran. Another subset or judge gives a score that cannot be compared with this one.\n',
  ]
    .filter(Boolean)
    .join('\n\n');
}
