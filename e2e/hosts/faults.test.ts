import { expect, test } from 'vitest';
import { AgentConnection } from '../../bridge/agent-connection.ts';
import { startAgent } from '../support/agent.ts';
import { OwnChrome } from '../support/chrome.ts';
import { runWithFaults } from '../support/fault-run.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { personsChrome } from '../support/person.ts';
import { thisTest } from '../support/scope.ts';
import { wireSession } from '../support/wire.ts';

const FREEZE =
  "await chrome.debugger.sendCommand({ tabId: id }, 'Runtime.evaluate', { expression: 'setTimeout(() => { for (;;); })' })";

const stage = personsChrome();
const { newAgent } = stage;
const withTab = (url, code) =>
  stage.chrome.inWorker(
    `chrome.tabs.query({ url: '${url}' }).then(async ([{ id }]) => void (${code}))`,
  );

test('under each kind of fault, no action is doubled, lost or crossed', async () => {
  expect((await runWithFaults({ actions: 96, faultEvery: 24 })).faults).toBe(4);
});

test.each([
  ['closed', 'await chrome.tabs.remove(id)', /^TARGET_CLOSED: tab1 was closed/],
  [
    'crashed',
    "chrome.debugger.sendCommand({ tabId: id }, 'Page.crash')",
    /^TARGET_CLOSED: The page has crashed/,
  ],
  [
    'discarded',
    'await chrome.debugger.detach({ tabId: id }), await chrome.tabs.discard(id)',
    /^TARGET_CLOSED: Chrome has discarded/,
  ],
  ['frozen', FREEZE, /^DEADLINE: The page is frozen/],
])('a tab that is %s has its own error, and the session goes on', async (_name, harm, error) => {
  const [agent, url] = [await newAgent(), stage.a.page('<p>Here')];
  await agent.open(url);
  await withTab(url, harm);
  await expect.poll(() => agent.observe(), { timeout: 60_000 }).toMatch(error);
  await agent.call('target.close');
  expect(await agent.open(url)).toContain('Here');
});

test('a page that is too busy to make way for the next is blamed, and not the site', async () => {
  const [agent, url, next] = [await newAgent(), stage.a.page('<p>Here'), stage.a.page('<p>Next')];
  await agent.open(url);
  await withTab(url, FREEZE);
  expect(await agent.open(next, { timeoutMs: 2000 })).toMatch(
    /^DEADLINE: The page in tab1 is frozen[^]*target\.close/,
  );
  await agent.call('target.close');
  expect(await agent.open(next)).toContain('Next');
});

test('a tab that Chrome has frozen to save power is woken', async () => {
  const [agent, url] = [await newAgent(), stage.a.page('<input>')];
  await agent.open(url);
  await stage.press('Stop');
  await expect.poll(() => stage.isAttached(url)).toBe(false);
  await withTab(
    url,
    `await chrome.debugger.attach({ tabId: id }, '1.3'),
    await chrome.debugger.sendCommand({ tabId: id }, 'Page.setWebLifecycleState', { state: 'frozen' }),
    await chrome.debugger.detach({ tabId: id })`,
  );
  await stage.press('Resume');
  await stage.panel.locator('.session').getByText('Running').waitFor();
  expect(await agent.act({ type: 'fill', selector: 'input', value: 'a' })).toContain('verified');
});

test('too many calls, or too large a one, are refused at once', async () => {
  const connection = new AgentConnection({ pairing: async () => stage.home.pairing });
  thisTest.defer(() => connection.close());
  const call = wireSession(connection);
  expect((await call('tab.open', { url: 'x'.repeat(40e6) })).code).toBe('LIMIT_EXCEEDED');
  const calls = Array.from({ length: 51 }, () => call('tab.open', { url: 'http://c.test' }));
  expect((await Promise.race(calls)).message).toBe('50 calls of this session are pending.');
  await stage.answered(Promise.all(calls), 'Deny');
});

test("among 50 tabs of the person's, none is attached or woken", async () => {
  const [agent, own] = [await newAgent(), await stage.newSite()];
  const ids = await stage.chrome.inWorker(
    `Promise.all(Array.from({ length: 50 }, () => chrome.tabs.create({ url: '${own.origin}', active: false }).then(({ id }) => id)))`,
  );
  const owned = (more) =>
    stage.chrome.inWorker(
      `chrome.tabs.query({ url: '${own.origin}/', ${more} }).then((tabs) => tabs.length)`,
    );
  await expect.poll(() => owned("status: 'complete'"), { timeout: 60_000 }).toBe(50);
  await stage.chrome.inWorker(
    `Promise.all([${ids.slice(25)}].map((id) => chrome.tabs.discard(id)))`,
  );
  await agent.open(stage.a.origin);
  expect(await agent.call('target.list')).not.toContain('b.test');
  expect([await owned('discarded: true'), own.requests.length]).toEqual([25, 50]);
  expect(await stage.isAttached(`${own.origin}/`)).toBe(false);
  await stage.chrome.inWorker(
    `chrome.tabs.query({ url: '${own.origin}/' }).then((tabs) => chrome.tabs.remove(tabs.map(({ id }) => id)))`,
  );
});

test('a damaged store grants nothing, and is kept for recovery', async () => {
  const { chrome, home } = await chromeWithAgent(thisTest);
  const access = {
    format: 1,
    mode: 'autonomous',
    rules: [{ site: stage.a.origin, level: 'act' }, 7],
  };
  await chrome.inWorker(`chrome.storage.local.set(${JSON.stringify({ access })})`);
  await chrome.close();
  const again = await OwnChrome.start(thisTest, home, { profile: chrome.profile });
  expect(await (await again.panel()).getByRole('alert').innerText()).toContain('set aside');
  expect(await (await startAgent(thisTest, { env: home.env })).call('runtime.status')).toContain(
    'Mode: read-only',
  );
  const stored = await again.inWorker('chrome.storage.local.get(null)');
  expect(stored.access.rules).toEqual([]);
  expect(Object.values(stored)).toContainEqual(access);
});
