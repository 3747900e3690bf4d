// What only a browser with real windows, a real keyboard focus and a real screen density can show.
import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { TELL } from '../support/acting.ts';
import { startDisplay } from '../support/display.ts';
import { EVERY_ACTION_PAGE, everyAction } from '../support/every-action.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { mustRun } from '../support/processes.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const shared = sharedScope();
let display, site;

beforeAll(async () => {
  display = await startDisplay(shared);
  site = await serveSite(shared, 'a.test', { '/own': '<textarea id="own" autofocus></textarea>' });
});

async function setUp(args = []) {
  const { agent, chrome } = await chromeWithAgent(thisTest, [site], [], {
    display,
    args,
    isRelaxed: true,
  });
  await chrome.shutPanel();
  await chrome.disconnect();
  site.requests.length = 0;
  return { agent, chrome };
}

/** Types through the window system for as long as the work takes, and checks where the keys went. */
async function expectTypingUndisturbed(chrome, work) {
  const typedSoFar = () => chrome.inPage(`${site.origin}/own`, 'own.value.length');
  const type = () => mustRun('xdotool', ['type', '--delay', '15', 'zzzzz'], { env: display.env });
  await expect
    .poll(() =>
      chrome.inPage(`${site.origin}/own`, 'document.hasFocus() && document.activeElement.id'),
    )
    .toBe('own');
  let isWorking = true;
  const working = work().finally(() => (isWorking = false));
  let typed = 0;
  for (; isWorking; typed += 5) await type();
  await working;
  await expect.poll(typedSoFar, { timeout: 3000 }).toBe(typed);
}

async function runEveryAction(agent) {
  const actions = everyAction(1);
  expect(await agent.act(...actions.map(({ step }) => step))).toMatch(/^Ran: /);
  expect(site.posts('/told')).toEqual(actions.flatMap(({ told }) => told));
}

// The system's keyboard can be driven only on Linux.
const withKeyboard = test.runIf(process.platform === 'linux');

withKeyboard(
  'the person types on in their tab through every action, a new tab and a menu',
  async () => {
    const { agent, chrome } = await setUp();
    await chrome.inWorker(`chrome.windows.create({ url: '${site.origin}/own', focused: true })`);
    await expectTypingUndisturbed(chrome, async () => {
      await agent.open(
        site.page(
          `${EVERY_ACTION_PAGE}<a href="/next" target="_blank">Link</a><form action="/next" target="_blank"><button>Form</button></form><input type="file">`,
        ),
      );
      await runEveryAction(agent);
      expect(await agent.click('Link')).toContain('The page opened tab2');
      expect(await agent.click('Form')).toContain('The page opened tab3');
      expect(await agent.act({ type: 'press', selector: 'a', key: 'Enter' })).toContain(
        'The page opened tab4',
      );
      await agent.act(
        { type: 'click', selector: 'a', button: 'right' },
        { type: 'click', selector: '[type=file]' },
      );
      await sleep(300);
    });
  },
);

withKeyboard(
  "the person types on in another window while the agent's tab is the front one of its own",
  async () => {
    const { agent, chrome } = await setUp();
    const url = site.page(EVERY_ACTION_PAGE);
    await agent.open(url);
    await chrome.inWorker(
      `chrome.tabs.query({ url: '${url}' }).then(([tab]) => chrome.tabs.update(tab.id, { active: true }))`,
    );
    await chrome.inWorker(
      `chrome.windows.create({ url: '${site.origin}/own', focused: true, width: 500, height: 300 })`,
    );
    const tabs = () =>
      chrome.inWorker(
        'chrome.tabs.query({}).then((all) => all.map((tab) => [tab.id, tab.active]))',
      );
    const before = await tabs();
    await expectTypingUndisturbed(chrome, () => runEveryAction(agent));
    expect(await tabs()).toEqual(before);
  },
);

function centreOfRed({ width, data }) {
  const red = [];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] > 240 && data[at + 1] < 20) red.push(at / 4);
  }
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  return {
    x: middle(red.map((at) => at % width)),
    y: middle(red.map((at) => Math.floor(at / width))),
  };
}

test.each([1, 1.5, 2])('a 12 px target is hit at device scale %s, at each zoom', async (scale) => {
  const { agent, chrome } = await setUp([`--force-device-scale-factor=${scale}`]);
  const url =
    site.page(`${TELL}<button style="all: unset; position: absolute; left: 70%; top: 80%; width: 12px; height: 12px; background: red"
    aria-label="Dot" onclick="tell('hit')"></button>`);
  await agent.open(url);
  for (const zoom of [1, 0.8, 1.25]) {
    await chrome.inWorker(
      `chrome.tabs.query({ url: '${url}' }).then(([tab]) => chrome.tabs.setZoom(tab.id, ${zoom}))`,
    );
    await agent.act({ type: 'click', locator: { label: 'Dot' } });
    const { content } = await agent.client.callTool({
      name: 'browser_call',
      arguments: { action: 'observe.screenshot' },
    });
    await agent.act({
      type: 'click',
      at: centreOfRed(PNG.sync.read(Buffer.from(content[1].data, 'base64'))),
    });
  }
  expect(site.posts('/told')).toHaveLength(6);
});
