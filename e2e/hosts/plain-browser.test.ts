// A headed browser with no Playwright attached: only here do background tabs drop input, and only
// here does the worker die.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { refIn, startAgent } from '../support/agent.ts';
import { OwnChrome } from '../support/chrome.ts';
import { startDisplay } from '../support/display.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

/** Chrome stops a silent worker after 30 s. */
const PAST_WORKER_LIFE_MS = 40_000;

const shared = sharedScope();
let display;

beforeAll(async () => {
  display = await startDisplay(shared);
});

async function setUp() {
  const site = await serveSite(thisTest, 'a.test', { '/': COUNTER_PAGE });
  const home = await pairedHome(thisTest);
  const agent = await startAgent(thisTest, { env: home.env });
  const chrome = await OwnChrome.start(thisTest, home, { display });
  return { site, home, agent, chrome };
}

test('"Always" for a site and for a kind serves 100 clicks, a worker stop and a restart of Chrome', async () => {
  const { site, home, agent, chrome } = await setUp();
  const opening = agent.open(site.origin);
  await chrome.answerInPanel('Always');
  const ref = refIn(await opening, 'button', 'Count');
  const first = agent.act({ type: 'click', ref });
  await chrome.answerInPanel('Always');
  await first;
  await chrome.shutPanel();
  for (let count = 2; count <= 100; count += 1) {
    expect(await agent.act({ type: 'click', ref })).toContain(`Clicked ${count} times`);
  }
  await chrome.stopWorker();
  expect(await agent.act({ type: 'click', ref })).toContain('Clicked 101 times');
  expect(site.posts('/click')).toHaveLength(101);

  await chrome.close();
  await OwnChrome.start(thisTest, home, { display, profile: chrome.profile });
  expect(await agent.open(site.origin)).toContain('Clicked 0 times');
  expect(await agent.act({ type: 'click', ref })).toMatch(/^TARGET_STALE/);
  await agent.click('Count');
  expect(site.posts('/click')).toHaveLength(102);
});

test('with the panel shut, a card shows a badge and a notification, and waits', async () => {
  const { site, agent, chrome } = await setUp();
  const attention = () =>
    chrome.inWorker('Promise.all([chrome.action.getBadgeText({}), chrome.notifications.getAll()])');
  const opening = agent.open(site.origin);
  await expect.poll(attention).toEqual(['1', { 'waiting-cards': true }]);
  expect(await opening).toMatch(/^APPROVAL_PENDING/);

  await chrome.answerInPanel('This session');
  await expect.poll(attention).toEqual(['', {}]);
  expect(await agent.call('target.list')).toBe('No tab is open.');
  expect(site.requests).toEqual([]);
  expect(await agent.open(site.origin)).toContain('button "Count"');
});

test('after a long silence the next call works, whether or not an agent was running', async () => {
  const { agent } = await setUp();
  const lonelyHome = await pairedHome(thisTest);
  await OwnChrome.start(thisTest, lonelyHome, { display });
  expect(await agent.call('target.list')).toBe('No tab is open.');

  await sleep(PAST_WORKER_LIFE_MS);
  expect(await agent.call('target.list')).toBe('No tab is open.');
  const late = await startAgent(thisTest, { env: lonelyHome.env });
  expect(await late.call('target.list')).toBe('No tab is open.');
});

test('when the worker dies just after a click, the outcome is unknown and nothing is repeated', async () => {
  const { site, agent, chrome } = await setUp();
  site.routes['/save'] = (_request, response) =>
    chrome.stopWorker().then(() => response.end('Saved'));
  const opening = agent.open(
    site.page('<form method="post" action="/save"><button>Save</button></form>'),
  );
  await chrome.answerInPanel('This session');
  await opening;
  const saving = agent.click('Save');
  await chrome.answerInPanel('Allow');
  await chrome.shutPanel();
  expect(await saving).toMatch(/^OUTCOME_UNKNOWN: [^]*Look at the page before repeating it.$/);
  expect(await agent.observe()).toContain('Saved');
  expect(site.posts('/save')).toHaveLength(1);
});
