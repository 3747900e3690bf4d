// Writes docs/actions.md from the built catalogue. With --check it only fails when that is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { ACTIONS, groupOf, GROUPS } from '../dist/plugin/tools/catalogue.js';
import { PAGE_LEGEND, shapeOf, TARGET_LEGEND } from '../dist/plugin/tools/shape.js';
import { ROOT } from './run.js';

const filepath = join(ROOT, 'docs', 'actions.md');
const prose = (text) => text.replace(/[<*_[]/g, '\\$&');

function entry({ name, summary, notes = '', args, result }) {
  const fields = Object.keys(result.shape).join(', ');
  const code = `${name} ${shapeOf(args)}\n→ {${fields}}`;
  return `### ${name}\n\n${prose(`${summary} ${notes}`)}\n\n\`\`\`text\n${code}\n\`\`\``;
}

const sections = GROUPS.flatMap((group) => [
  `## ${group}`,
  ...ACTIONS.filter(({ name }) => groupOf(name) === group).map(entry),
]);
const page = [
  '# Actions',
  '<!-- Generated from plugin/actions by "npm run docs". -->',
  'Call any of these with `browser_call {action, args}`. `browser_open`, `browser_observe` and `browser_act` are `target.open`, `observe.read` and `act.batch`. [Reading pages](reading.md) explains what they return.',
  prose(`${TARGET_LEGEND} ${PAGE_LEGEND}`),
  'A program that calls an action gets `{ok, action, executionStatus, result | error: {code, message, hint, candidates?}}`. Under each action below, the fields of its `result` follow the `→`.',
  ...sections,
];
const text = await format(page.join('\n\n'), { ...(await resolveConfig(filepath)), filepath });

if (!process.argv.includes('--check')) writeFileSync(filepath, text);
else if (readFileSync(filepath, 'utf8').replaceAll('\r\n', '\n') !== text) {
  console.error('docs/actions.md no longer matches the catalogue. Run "npm run docs".');
  process.exit(1);
}
