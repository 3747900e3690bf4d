// Measures that have no counterpart among the peers, or that would take them minutes.
import { guidanceFor, toolsFor } from '../../dist/plugin/tools/tools.js';
import { readPages } from '../support/reading.ts';
import { load, SLOW_ANSWER } from './measures.ts';
import { median, tokensIn } from './report.ts';
import { createLabelledIssue } from '../support/jobs.ts';

const MEGABYTE = 1024 * 1024;

export const ALONE = {
  async huge(tool, { site }, rounds) {
    const times = [];
    for (let round = 0; round < Math.min(rounds, 3); round += 1) {
      await load(tool, `${site.origin}/huge`);
      const start = performance.now();
      await tool.view();
      times.push(performance.now() - start);
    }
    return `First view, 200,000 elements: ${Math.round(median(times))} ms`;
  },

  /** The content script shares the page's heap. */
  async memory(tool, { site }) {
    await load(tool, `${site.origin}/huge`);
    const sizes = [];
    for (const count of [100, 450, 450]) {
      for (let done = 0; done < count; done += 1) await tool.agent.observe({ full: true });
      const [worker, page] = await tool.chrome.heapSizes(site.origin);
      sizes.push(`${(worker / MEGABYTE).toFixed(1)} + ${(page / MEGABYTE).toFixed(1)}`);
    }
    return `Heap of worker + page after 100, 550 and 1,000 views of it: ${sizes.join(', ')} MB`;
  },

  async content(tool, { docs }) {
    await load(tool, `${docs.origin}/library/stdtypes.html`);
    const plain = tokensIn(await tool.chrome.inPage('http', 'document.body.innerText'));
    const start = performance.now();
    const pages = await readPages(tool.agent, { sections: ['content'] });
    const time = Math.round(performance.now() - start);
    const ratio = tokensIn(pages.join('\n')) / plain;
    return `All of stdtypes.html: ${ratio.toFixed(3)} × the ${plain} tokens of innerText, ${pages.length} calls, ${time} ms`;
  },

  async lag(tool, { site, slow }, rounds) {
    const lags = [];
    for (let round = 0; round < rounds; round += 1) {
      await load(tool, `${site.origin}/fetch`);
      const text = await tool.click(tool.refIn(await tool.view(), 'button', 'Check'));
      if (!text.includes(SLOW_ANSWER)) throw new Error(text);
      lags.push(performance.now() - slow.answeredAt);
    }
    return `From the server's answer to the result: ${Math.round(median(lags))} ms`;
  },

  async job(tool, { gitea }) {
    const { texts, issue } = await createLabelledIssue(tool.agent, gitea, 'Card is declined');
    if (`${issue.title} ${issue.labels}` !== 'Card is declined bug') throw new Error(texts.at(-1));
    return `A labelled issue in Gitea: ${texts.length} calls, ${tokensIn(texts.join('\n'))} tokens`;
  },

  resident() {
    const sizes = ['core', 'indexed'].map((toolSurface) => {
      const surface = { toolSurface, toolPrefix: 'browser' };
      const tools = toolsFor(surface).map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      }));
      return `${toolSurface} ${tokensIn(JSON.stringify(tools) + guidanceFor(surface))}`;
    });
    return `Resident tokens: ${sizes.join(', ')}`;
  },
};
