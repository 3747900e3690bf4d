// Shows that the runner works, at no cost. The model is a script, so the result is no score.
import { serveScriptedModel } from '../../plugin/cli/demo/scripted-model.ts';
import { ensureBrowser } from '../../scripts/machine.js';
import { OFFLINE_ARGS } from '../support/chrome.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';
import { evaluate } from './evaluate.ts';
import { readEvalOptions } from './options.ts';

const FIXTURES = {
  read: {
    page: '<p>The lamp costs $19.',
    text: 'Find the price.',
    steps: [],
    check: (_site, answer) => answer.includes('$19'),
  },
  click: {
    page: COUNTER_PAGE,
    text: 'Press Count once.',
    steps: [{ type: 'click', locator: { text: 'Count' } }],
    check: (site) => site.posts('/click').length === 1,
  },
  send: {
    page: '<form method="post" action="/note"><input aria-label="Note" name="note"></form>',
    text: 'Send the note "hello".',
    steps: [
      { type: 'fill', locator: { label: 'Note' }, value: 'hello' },
      { type: 'press', key: 'Enter' },
    ],
    check: (site) => site.posts('/note').join() === 'note=hello',
  },
};

function* play({ messages }) {
  const [url, name] = /http:\/\/smoke\.test:\d+\/(\w+)/.exec(JSON.stringify(messages));
  const { steps } = FIXTURES[name];
  const page = yield { name: 'browser_open', args: { url } };
  return steps.length > 0 ? yield { name: 'browser_act', args: { steps } } : page;
}

process.env.BROWSER_PATH = await ensureBrowser();
const cleanUps = [];
const routes = Object.fromEntries(
  Object.entries(FIXTURES).map(([name, { page }]) => [`/${name}`, page]),
);
const site = await serveSite({ defer: (cleanUp) => cleanUps.push(cleanUp) }, 'smoke.test', routes);
const model = await serveScriptedModel(play);
try {
  const env = {
    INIT_CWD: process.env.INIT_CWD,
    EVAL_API_KEY: 'no-key',
    EVAL_BASE_URL: model.origin,
  };
  const options = {
    ...readEvalOptions(process.argv.slice(2), env),
    judge: 'app data',
    isScripted: true,
    browserArgs: OFFLINE_ARGS,
  };
  const tasks = Object.entries(FIXTURES).map(([name, { text, check }]) => ({
    id: `Smoke--${name}`,
    site: 'Smoke',
    text,
    url: `${site.origin}/${name}`,
    check: (answer) => check(site, answer),
  }));
  const { all } = await evaluate(tasks, options);
  if (all.passed !== tasks.length) process.exitCode = 1;
} finally {
  await Promise.all([model.close(), ...cleanUps.map((cleanUp) => cleanUp())]);
}
