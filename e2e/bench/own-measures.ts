// Measures of our tool alone, which run only when asked for.
import { pairedHome } from '../support/home.ts';
import { cli } from '../support/processes.ts';
import { readPages } from '../support/reading.ts';
import { chat } from './chat.ts';
import { rows } from './rows.ts';
import { context } from './context.ts';
import { timed } from './pacing.ts';
import { SLOW_ANSWER } from './pages.ts';
import { residentTokens } from './resident.ts';
import { load } from './tab.ts';
import { median, tokensIn } from './figures.ts';

const ROUNDS = 5;
const MEGABYTE = 1024 * 1024;
const FLOODS = {
  nothing: '',
  '100,000 console lines': `for (let n = 0; n < 100_000; n += 1) console.log('line', { n })`,
  '10,000 requests': `for (let n = 0; n < 10_000; n += 1) await (await fetch('/r' + n)).text()`,
  'a 50 MB response': `await (await fetch('/big')).text()`,
};

export const ALONE = {
  /** The content script shares the page's heap. */
  async memory(tool, { site }) {
    await load(tool, `${site.origin}/huge`);
    const sizes = [];
    for (const count of [100, 450, 450]) {
      for (let done = 0; done < count; done += 1) await tool.agent.observe({ full: true });
      const [worker, page] = await tool.chrome.heapSizes(site.origin);
      sizes.push(`${(worker / MEGABYTE).toFixed(1)} + ${(page / MEGABYTE).toFixed(1)}`);
    }
    return `Heap of worker + page after 100, 550 and 1,000 views of 200,000 elements: ${sizes.join(', ')} MB`;
  },

  async flood(tool, { site }) {
    const sizes = [];
    site.routes['/big'] = (_request, response) => response.end('x'.repeat(50 * MEGABYTE));
    await load(tool, site.origin);
    for (const flood of Object.values(FLOODS)) {
      await tool.view();
      await tool.chrome.inPage('http', `(async () => { ${flood} })()`);
      await tool.agent.call('inspect.requests', { limit: 1 });
      const [worker] = await tool.chrome.heapSizes(site.origin);
      sizes.push((worker / MEGABYTE).toFixed(1));
    }
    return `Heap of the worker after ${Object.keys(FLOODS).join(', ')}: ${sizes.join(', ')} MB`;
  },

  async content(tool, { docs }) {
    await load(tool, `${docs.origin}/library/stdtypes.html`);
    const plain = tokensIn(await tool.chrome.inPage('http', 'document.body.innerText'));
    const start = performance.now();
    const pages = await readPages(tool.agent, { sections: ['content'] });
    const time = Math.round(performance.now() - start);
    const ratio = tokensIn(pages.join('\n')) / plain;
    return `All of stdtypes.html: ${ratio.toFixed(3)} × the ${plain} tokens of innerText, ${pages.length} calls in a row, ${time} ms`;
  },

  async lag(tool, { site, slow }, rounds = ROUNDS) {
    const lags = [];
    for (let round = 0; round < rounds; round += 1) {
      await load(tool, `${site.origin}/fetch`);
      const ref = tool.refIn(await tool.view(), 'button', 'Check');
      const { text } = await timed(() => tool.click({ type: 'click', ref }));
      if (!text.includes(SLOW_ANSWER)) throw new Error(text);
      lags.push(performance.now() - slow.answeredAt);
    }
    return `From the server's answer to the result: ${Math.round(median(lags))} ms`;
  },

  /** What a shell pays on top of the action, which here is one that needs no browser. */
  async call(_tool, { scope }, rounds = ROUNDS) {
    const { env } = await pairedHome(scope);
    const times = [];
    for (let round = 0; round <= rounds * 4; round += 1) {
      const start = performance.now();
      await cli(['call', 'script.catalog'], env).finished;
      times.push(performance.now() - start);
    }
    await cli(['call', '--end'], env).finished;
    return `A warm dsh-chrome call: ${Math.round(median(times.slice(1)))} ms`;
  },

  context,
  chat,
  rows,

  resident: () =>
    `Resident tokens: core ${residentTokens('core')}, indexed ${residentTokens('indexed')}`,
};
