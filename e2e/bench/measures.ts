// Each measure takes one contender through one round, and records what that cost.
import { setTimeout as sleep } from 'node:timers/promises';
import { goTo } from '../support/apps.ts';
import { FIELDS } from './pages.ts';

/** Lets a page that has just loaded finish its own work, which is no cost of any tool's. */
const CALM_MS = 700;
export const SLOW_ANSWER = 'Balance 42';

export async function load({ chrome }, url) {
  await goTo(chrome, 'http', url);
  await sleep(CALM_MS);
}

async function expectInPage({ chrome, name }, expression, wanted) {
  const found = await chrome.inPage('http', expression);
  if (found !== wanted) throw new Error(`After ${name}, ${expression} is ${found}, not ${wanted}.`);
}

export const BESIDE_PEERS = {
  async table(tool, { site }, record) {
    await load(tool, `${site.origin}/table`);
    const view = await record('First view, 20,000 elements', () => tool.view());
    await record('The same again, unchanged', () => tool.view());
    const ref = tool.refIn(view, 'button', 'Refresh');
    await record('Click and observe, 20,000 elements', () => tool.click(ref));
    await expectInPage(tool, 'state.textContent', 'Refreshed just now');
  },

  async docs(tool, { docs }, record) {
    await load(tool, `${docs.origin}/library/stdtypes.html`);
    await record('First view, stdtypes.html', () => tool.view());
  },

  async gitea(tool, { gitea }, record) {
    await load(tool, `${gitea.origin}/demo/shop/issues?q=step`);
    const view = await record('First view, Gitea', () => tool.view());
    const [name] = /Check\/Uncheck[^\n]*?step \d+\\?"/.exec(view);
    const ref = tool.refIn(view, 'checkbox', tool.agent ? name.replaceAll('\\', '') : name);
    await record('Click and observe, Gitea', () => tool.click(ref));
    await expectInPage(tool, `document.querySelectorAll('.issue-checkbox:checked').length`, 1);
  },

  async form(tool, { site }, record) {
    await load(tool, `${site.origin}/form`);
    const view = await tool.view();
    const fields = FIELDS.map((field) => ({
      ...field,
      ref: tool.refIn(view, field.role, field.name),
    }));
    await record('Fill ten fields and observe', () => tool.fill(fields));
    const values = FIELDS.map(({ value }) => value).join();
    await expectInPage(tool, '[...new FormData(document.forms[0]).values()].join()', values);
  },

  async fetch(tool, { site }, record) {
    await load(tool, `${site.origin}/fetch`);
    const ref = tool.refIn(await tool.view(), 'button', 'Check');
    await record('Button that fetches for 300 ms', () => tool.click(ref), SLOW_ANSWER);
  },
};

export const BESIDE_ANOTHER_BUILD = {
  ...BESIDE_PEERS,

  async open(tool, { site, docs, gitea }, record) {
    const pages = {
      'Open, Gitea': `${gitea.origin}/demo/shop/issues`,
      'Open, a page of docs': `${docs.origin}/tutorial/index.html`,
    };
    for (const [name, url] of Object.entries(pages)) {
      await load(tool, site.origin);
      await record(name, () => tool.agent.open(url), url);
    }
  },
};
