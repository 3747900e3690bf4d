import { beforeAll, expect, test } from 'vitest';
import { refIn } from '../support/agent.ts';
import { OFFLINE_ARGS } from '../support/chrome.ts';
import { call, installPlugin, runTask, startWeb } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, MENU, serveSite } from '../support/site.ts';

const shared = sharedScope();
let home;
let site;
let config;

beforeAll(async () => {
  home = await pairedHome(shared);
  await installPlugin(home, 'headless');
  await installPlugin(home, 'web');
  site = await serveSite(shared, 'a.test');
  config = { browser: 'launched', headless: true, args: OFFLINE_ARGS, allow: [site.origin] };
});

const open = (url) => ({ name: 'browser_open', args: { url } });
const stateIn = (text) => /stateId: (\S+)/.exec(text)[1];
const wordy = (name) =>
  site.page(
    `${COUNTER_PAGE}<h1>${name}</h1>${`<div>${`${name} is here. `.repeat(10)}</div>`.repeat(25)}`,
  );
const fact = (name, observationId, query) =>
  call('evidence.record_facts', {
    records: [{ recordId: 'lamp', fields: [{ name, sourceRef: { observationId, query } }] }],
  });
const model = (more) => ({
  id: 'llm-deepseek',
  config: { maxTokens: 500, models: [{ id: 'deepseek-v4-flash', ...more }] },
});

test('after compaction in mid-task, the next view is a whole one', async () => {
  const seen = [];
  function* live() {
    const page = yield open(wordy('First'));
    for (const name of ['Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh']) {
      yield { name: 'browser_open', args: { url: wordy(name), newTab: true } };
    }
    seen.push(yield call('act.click', { tab: 'tab1', ref: refIn(page, 'button', 'Count') }));
    seen.push(yield call('act.click', { tab: 'tab1', ref: refIn(page, 'button', 'Count') }));
  }
  const rows = [model({ contextWindow: 16_000 })];
  const { requests } = await runTask(thisTest, home, { live: live(), config, rows });
  expect(JSON.stringify(requests.at(-1))).toContain('compacted-summary');
  expect(seen[0]).toMatch(/mode: full[^]*Clicked 1 times[^]*First is here/);
  expect(seen[1]).toContain('Clicked 2 times');
});

test('no folded view is left in the conversation without the view that it names', async () => {
  function* live() {
    for (let page = 1; page <= 7; page += 1) {
      yield open(site.page(MENU + `<div>${`Page ${page} is here. `.repeat(9)}</div>`.repeat(25)));
    }
  }
  const { requests } = await runTask(thisTest, home, {
    live: live(),
    config: { ...config, contextBudgetTokens: 4000 },
  });
  const sent = requests.map((request) => JSON.stringify(request));
  expect(sent.join()).toContain('Set aside');
  expect(sent.join()).toContain('mode: folded');
  for (const text of sent) {
    for (const [, stateId] of text.matchAll(/Not repeated from (\S+),/g)) {
      expect(text).toContain(`stateId: ${stateId} `);
    }
  }
});

test('old views become stubs in a batch, and are recalled after a restart by that session alone', async () => {
  const seen = {};
  function* before() {
    for (const name of ['Apple', '香蕉的价格', 'Cherry', 'Date']) yield open(wordy(name));
  }
  const first = await startWeb(thisTest, home, {
    live: before(),
    config: { ...config, contextBudgetTokens: 4000 },
  });
  const sessionId = await first.prompt();
  await expect.poll(first.results).toHaveLength(4);
  const [stub] = first.results();
  expect(stub).toBe('Counter · Set aside. evidence.recall reopens tab1-dom1.1.');
  expect(first.results()[3]).toContain('Date is here');
  await first.running.stop();

  function* after() {
    seen.recalled = yield call('evidence.recall', { observationId: 'tab1-dom1.1' });
    seen.found = yield call('evidence.recall', { query: '香蕉价格' });
    seen.opened = yield open(wordy('Elder'));
    yield 'Done.';
    seen.stranger = yield call('evidence.recall', { observationId: 'tab1-dom1.1' });
  }
  const second = await startWeb(thisTest, home, { live: after(), config });
  await second.prompt(sessionId);
  await expect.poll(() => seen.opened).toMatch(/^tab2 /);
  expect(second.results()[0]).toBe(stub);
  // The browser is a new one, and must give no ref a second meaning.
  expect(refIn(seen.opened, 'button', 'Count')).toBe(
    refIn(first.results()[3], 'button', 'Count') + 1,
  );
  expect(seen.recalled).toContain('Apple is here');
  expect(seen.found).toMatch(/In tab1-dom2\.1 .*香蕉的价格/);
  await second.prompt();
  await expect.poll(() => seen.stranger).toMatch(/^NOT_FOUND/);
});

test('a made-up quote is refused, and a missing field is caught at the end of the turn', async () => {
  const seen = [];
  function* live() {
    yield call('evidence.define_task', { objective: 'A lamp', requiredFields: ['name', 'price'] });
    const id = stateIn(yield open(site.page('<p>Desk lamp, $19.50')));
    seen.push(yield fact('price', id, '$9.99'));
    yield fact('name', id, 'Desk lamp');
    seen.push(yield 'It is a desk lamp.');
    seen.push(yield fact('price', id, '$19.50'));
    return 'It costs $19.50.';
  }
  const { stdout } = await runTask(thisTest, home, { live: live(), config });
  expect(seen).toEqual([
    expect.stringMatching(/^NOT_FOUND: .* does not hold the text "\$9.99"/),
    expect.stringContaining('"price" of "lamp" is not recorded'),
    expect.stringContaining('Coverage is complete'),
  ]);
  expect(stdout).toContain('It costs $19.50.');
});

test('a turn is sent back three times at most, and the next is not held', async () => {
  const reminders = [];
  function* live() {
    yield call('evidence.define_task', { objective: 'A lamp', requiredFields: ['price'] });
    for (;;) reminders.push(yield 'No.');
  }
  const web = await startWeb(thisTest, home, { live: live(), config });
  const sessionId = await web.prompt();
  await expect.poll(() => reminders.at(-1)).toContain('the last reminder');
  await web.prompt(sessionId);
  await web.prompt(sessionId);
  await expect.poll(() => reminders.length).toBeGreaterThanOrEqual(5);
  expect(reminders.map((text) => text.includes('has gaps'))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test.each([
  [['text'], false],
  [['text', 'image'], true],
])('a model that takes %j gets a screenshot as it can', async (inputModalities, isShown) => {
  function* live() {
    yield open(site.page('<p>Picture'));
    yield call('observe.screenshot');
    yield { name: 'skill', args: { name: 'chrome-agent' } };
  }
  const prompts = { tools: { browser_open: 'Mine.' }, skill: { append: 'Be brief.' } };
  const { code, requests, results } = await runTask(thisTest, home, {
    live: live(),
    config: { ...config, prompts },
    rows: [model({ inputModalities })],
  });
  expect(code).toBe(0);
  expect(JSON.stringify(requests.at(-1)).includes('data:image/')).toBe(isShown);
  expect(JSON.stringify(results[1]).includes('No image can be shown')).toBe(!isShown);
  expect(results[2]).toMatch(/Spend few calls[^]*Be brief/);
  expect(requests[0].tools.map((tool) => tool.function.description)).toContain('Mine.');
});
