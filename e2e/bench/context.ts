// A long task in the real DSH with a scripted model: what it keeps in context, and what it must send anew.
import { OFFLINE_ARGS } from '../support/chrome.ts';
import { call, installPlugin, runTask } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { packPlugin } from '../../plugin/cli/tarball.ts';
import { tokensIn } from './figures.ts';

const PAGES =
  `abc argparse array asyncio base64 collections csv dataclasses datetime decimal enum functions functools
  itertools json logging math os pathlib random re socket sqlite3 stdtypes typing`.split(/\s+/);

function* task(origin) {
  for (const page of PAGES) {
    yield call('target.open', { url: `${origin}/library/${page}.html` });
    yield call('act.scroll', { direction: 'down' });
  }
}

function measure(requests) {
  const counts = new Map();
  const count = (text) => counts.get(text) ?? counts.set(text, tokensIn(text)).get(text);
  const sum = (texts) => texts.reduce((total, text) => total + count(text), 0);
  const figures = { browser: 0, context: 0, uncached: 0 };
  let before = [];
  for (const { tools, messages } of requests) {
    const parts = [
      JSON.stringify(tools),
      ...messages.map(
        ({ content, tool_calls: calls }) => `${content ?? ''}${calls ? JSON.stringify(calls) : ''}`,
      ),
    ];
    const changedAt = parts.findIndex((part, index) => part !== before[index]);
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    figures.browser = Math.max(figures.browser, sum(results));
    figures.context = Math.max(figures.context, sum(parts));
    figures.uncached += sum(parts.slice(changedAt));
    before = parts;
  }
  return figures;
}

export async function context(_tool, { docs, scope }) {
  const home = await pairedHome(scope);
  await installPlugin(home, 'headless', await packPlugin(home.path));
  const lines = [];
  for (const contextRetention of [true, false]) {
    const config = {
      browser: 'launched',
      headless: true,
      args: OFFLINE_ARGS,
      allow: docs.origin,
      contextRetention,
    };
    const { requests, results } = await runTask(scope, home, { live: task(docs.origin), config });
    if (results.length !== PAGES.length * 2 || results.some((text) => /^[A-Z_]+: /.test(text))) {
      throw new Error(results.join('\n'));
    }
    const { browser, context: whole, uncached } = measure(requests);
    lines.push(
      `Retention ${contextRetention ? 'on' : 'off'}: peak browser output ${browser}, peak context ${whole}, uncached ${uncached} tokens`,
    );
  }
  return lines.join('\n');
}
