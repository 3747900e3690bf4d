import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newPairing, writePairing } from '../../bridge/pairing.ts';
import { Relay } from '../../bridge/relay.ts';
import { refIn, startAgent } from '../support/agent.ts';
import { addRule, eventually, OwnChrome, relax } from '../support/chrome.ts';
import { pairedHome } from '../support/home.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { cli } from '../support/processes.ts';
import { thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

const counterSite = () => serveSite(thisTest, 'a.test', { '/': COUNTER_PAGE });
const statusIn = (panel) => () => panel.getByRole('status').innerText();

test("when the relay's host exits, another agent takes over and its session goes on", async () => {
  const site = await counterSite();
  const { home, agent: host } = await chromeWithAgent(thisTest, [site], [], { isRelaxed: true });
  const guest = await startAgent(thisTest, { env: home.env });
  const ref = refIn(await guest.open(site.origin), 'button', 'Count');

  await host.client.close();
  expect(await guest.act({ type: 'click', ref })).toMatch(/tab1-dom1.2[^]*Clicked 1 times/);
  expect(site.posts('/click')).toHaveLength(1);
});

test('a Chrome that starts after the agent is found', async () => {
  const home = await pairedHome(thisTest);
  const agent = await startAgent(thisTest, { env: home.env });
  expect(await agent.call('runtime.status')).toMatch(
    /not ready\nNOT_CONNECTED: .*no Chrome has connected/,
  );
  await OwnChrome.start(thisTest, home);
  expect(await agent.call('target.list')).toBe('No tab is open.');
});

test('the extension takes up a staged build by itself, and the tab and its grant remain', async () => {
  const site = await counterSite();
  const { agent, chrome, home } = await chromeWithAgent(thisTest, [site], [], { isRelaxed: true });
  await chrome.turnOnDeveloperMode();
  const oldRef = refIn(await agent.open(site.origin), 'button', 'Count');

  const before = await chrome.workerId();

  const buildFile = join(home.extension, 'build.json');
  const build = JSON.parse(await readFile(buildFile, 'utf8'));
  await writeFile(buildFile, JSON.stringify({ ...build, id: 'another build' }));
  await expect.poll(async () => ![before, undefined].includes(await chrome.workerId())).toBe(true);

  expect(await agent.act({ type: 'click', ref: oldRef })).toMatch(/^TARGET_STALE/);
  const page = await agent.observe({ full: true });
  expect(page).toMatch(/^tab1 /);
  expect(refIn(page, 'button', 'Count')).toBeGreaterThan(oldRef);
  await agent.act({ type: 'click', ref: refIn(page, 'button', 'Count') });
  expect(site.posts('/click')).toHaveLength(1);
});

test('the panel says when the relay is gone, and the agent when Chrome is', async () => {
  const { agent, chrome, home, panel } = await chromeWithAgent(thisTest);
  await expect.poll(statusIn(panel)).toMatch(/^Connected/);
  await agent.client.close();
  await expect.poll(statusIn(panel)).toMatch(/^Not connected/);

  const next = await startAgent(thisTest, { env: home.env });
  await expect.poll(statusIn(panel)).toMatch(/^Connected/);
  await next.call('target.list');
  await chrome.close();
  expect(await next.call('target.list')).toMatch(
    /^NOT_CONNECTED: The browser "chrome-\w+" has left/,
  );
});

test('neither end trusts a relay with another secret', async () => {
  const home = await pairedHome(thisTest);
  const relay = await Relay.host(newPairing(home.pairing.port));
  thisTest.defer(() => relay.close());
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  const agent = await startAgent(thisTest, { env: home.env });
  expect(await agent.call('target.list')).toMatch(/^NOT_CONNECTED: .*a relay with another secret/);
  await expect.poll(statusIn(panel)).toMatch(/^Not connected[^]*secret/);

  await writePairing(home.extension, relay.pairing);
  await expect.poll(() => agent.call('target.list')).toBe('No tab is open.');
});

test('a web page cannot open a socket to the relay', async () => {
  const site = await serveSite(thisTest, '127.0.0.1');
  const { home, panel } = await chromeWithAgent(thisTest);
  const page = await panel.context().newPage();
  await page.goto(site.origin);
  await expect.poll(statusIn(panel)).toMatch(/^Connected/);
  const fate = await page.evaluate(`new Promise((resolve) => {
    const socket = new WebSocket('ws://127.0.0.1:${home.pairing.port}/');
    socket.onopen = socket.onerror = ({ type }) => resolve(type);
  })`);
  expect(fate).toBe('error');
});

test('when the socket drops just after a click, it is not sent again', async () => {
  const home = await pairedHome(thisTest);
  const relay = await Relay.host(home.pairing);
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<form method="post" action="/save"><button>Save</button></form>',
    '/save': (_request, response) => relay.close().then(() => response.end('Saved')),
  });
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  await addRule(panel, site.origin, 'act');
  await relax(panel);
  const agent = await startAgent(thisTest, { env: home.env });
  await agent.open(site.origin);

  expect(await agent.click('Save')).toMatch(/^Ran: click[^]*Saved/);
  expect(site.posts('/save')).toHaveLength(1);
});

test('two agents interleave their calls, and no reply is crossed or lost', async () => {
  const site = await counterSite();
  const { agent, home } = await chromeWithAgent(thisTest, [site], [], { isRelaxed: true });
  const agents = [agent, await startAgent(thisTest, { env: home.env })];
  const work = async (each, name) => {
    await each.open(site.page(`<p>${name}</p>${COUNTER_PAGE}`));
    for (let count = 1; count <= 25; count += 1) {
      expect(await each.click('Count')).toContain(`Clicked ${count} times`);
      expect(await each.observe({ find: name })).toContain('1 matching line');
    }
  };
  await Promise.all([work(agents[0], 'Alpha'), work(agents[1], 'Beta')]);
  expect(site.posts('/click')).toHaveLength(50);
});

test('a second profile does not take a session from the first', async () => {
  const site = await counterSite();
  const { agent, home } = await chromeWithAgent(thisTest, [site], [], { isRelaxed: true });
  await agent.open(site.origin);
  await OwnChrome.start(thisTest, home);
  await expect.poll(() => agent.call('runtime.status')).toContain('Also connected: chrome-');
  expect(await agent.click('Count')).toContain('Clicked 1 times');
});

test('the default profile is the same whichever links first, and no other stands in for it', async () => {
  const home = await pairedHome(thisTest);
  const nameOf = async (chrome) => {
    const read = 'chrome.storage.local.get("profile").then(({ profile }) => profile.name)';
    return eventually(() => chrome.inWorker(read));
  };
  const status = async () => {
    const agent = await startAgent(thisTest, { env: home.env });
    const text = `${await agent.call('target.list')}\n${await agent.call('runtime.status')}`;
    await agent.client.close();
    return text;
  };
  const first = await OwnChrome.start(thisTest, home);
  const usual = await nameOf(first);
  const other = await nameOf(await OwnChrome.start(thisTest, home));
  for (let round = 0; round < 4; round += 1) {
    expect(await status()).toContain(`connected as ${usual}`);
  }

  await first.close();
  expect(await status()).toMatch(new RegExp(`^NOT_CONNECTED: .*"${usual}", is not open`));
  await cli(['setup', '--no-plugin', '--chrome-profile', other], home.env).finished;
  expect(await status()).toContain(`connected as ${other}`);
});

test('Pause outlasts a restart of Chrome, and the end of its session', async () => {
  const site = await counterSite();
  const { agent, chrome, home, panel } = await chromeWithAgent(
    thisTest,
    [site],
    ['--session', 'kept'],
  );
  await agent.open(site.origin);
  await panel.getByRole('button', { name: 'Pause' }).click();
  await expect.poll(() => agent.call('runtime.status')).toContain('has paused');
  await chrome.close();
  await OwnChrome.start(thisTest, home, { profile: chrome.profile });
  await expect.poll(() => agent.call('runtime.status')).toContain('has paused');

  await agent.client.close();
  const next = await startAgent(thisTest, { env: home.env, flags: ['--session', 'kept'] });
  await expect.poll(() => next.call('runtime.status')).toContain('has paused');
});
