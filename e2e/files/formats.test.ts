// Each folder of `e2e/formats` is what a real run stored: `1` is from f8a6046. Add a folder for each new format, and change none.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPairing } from '../../bridge/pairing.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { parseSiteList } from '../../extension/panel/sites/site-list.ts';
import { LAUNCH_FLAGS, startAgent } from '../support/agent.ts';
import { eventually, OwnChrome, showView } from '../support/chrome.ts';
import { configFile, pairedHome } from '../support/home.ts';
import { cli } from '../support/processes.ts';
import { RecipePanel } from '../support/recipe-panel.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveShop } from '../support/shop.ts';
import { serveSite } from '../support/site.ts';

const SAMPLES = join(import.meta.dirname, '..', 'formats', '1');
const sample = (...path) => JSON.parse(readFileSync(join(SAMPLES, ...path), 'utf8'));
/** The samples name their sites with no port. */
const onUsualPort = (site) => [
  `--host-resolver-rules=MAP *.test 127.0.0.1:${new URL(site.origin).port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
];
const html = (text) => (_request, response) =>
  response.writeHead(200, { 'content-type': 'text/html' }).end(text);

test('all that format 1 stored opens whole', async () => {
  const site = await serveSite(thisTest, 'shop.test', {
    '/note':
      '<form method="post" action="/sent"><label>Note <input name="note"></label><label>Password <input type="password" name="word"></label><button>Send it</button></form>',
    '/move':
      '<form method="post" action="/moved"><input name="from"><input name="to"><button>Send</button></form>',
    '/moved': html('Moved'),
  });
  const home = await pairedHome(thisTest);
  const [state, work] = [stateDirectory(home.path), await tempFolder(thisTest)];
  expect(await readPairing(join(SAMPLES, 'state', 'extension'))).toEqual(
    sample('state', 'extension', 'pairing.json'),
  );
  // Its port may be taken on this machine, so the home keeps its own pairing.
  cpSync(join(SAMPLES, 'state'), state, { recursive: true, force: false });
  cpSync(join(SAMPLES, 'table'), work, { recursive: true });

  const storage = sample('extension-storage.json');
  const args = onUsualPort(site);

  const old = await OwnChrome.start(thisTest, home, { args });
  await eventually(async () =>
    expect(await old.inWorker('chrome.storage.local.get("profile")')).toHaveProperty('profile'),
  );
  await old.inWorker(`chrome.storage.local.set(${JSON.stringify(storage)})`);
  await old.close();
  const chrome = await OwnChrome.start(thisTest, home, { args, profile: old.profile });
  const panel = await chrome.panel();

  expect(await panel.getByRole('alert').count()).toBe(0);
  expect(await panel.getByRole('status').innerText()).toContain(storage.profile.name);
  await showView(panel, 'Sites');
  for (const { site: name, level } of storage.access.rules) {
    expect(await panel.getByLabel(`Level of ${name}`, { exact: true }).inputValue()).toBe(level);
  }
  expect(await panel.locator('.site', { hasText: 'bank.test' }).innerText()).toContain(
    'Sensitive · Confirm every input',
  );
  expect(parseSiteList(readFileSync(join(SAMPLES, 'agent-sites.json'), 'utf8'), 'read')).toEqual(
    storage.access.rules,
  );
  // Each entry of the old log is now a step of a receipt, or one of the person's decisions.
  await showView(panel, 'Tasks');
  await panel.locator('.task').first().waitFor();
  for (const summary of await panel.locator('.task > summary, .decisions > summary').all()) {
    await summary.click();
  }
  await expect.poll(() => panel.locator('.log li').count()).toBe(storage.activity.entries.length);
  expect(await panel.locator('.decisions').textContent()).toContain(
    'You approved unattended runs of',
  );
  await showView(panel, 'Recipes');
  await panel.locator('.recipe').first().waitFor();
  expect(await panel.locator('.recipe summary').allInnerTexts()).toEqual([
    'Send a note revision 1 · archived',
    'Mended note revision 1 · active, unattended',
    'Move revision 1 · active, unattended',
    'Checked move revision 2 · active, unattended',
    // Its caller chooses the page, so it asks again.
    'Any page revision 1 · active',
    'Title revision 1 · tested',
  ]);

  const config = await configFile({
    evidenceMaxDays: 100_000,
    authProfiles: { old: { storageStatePath: '~/old.json', allowedDomains: ['shop.test'] } },
    automationAssets: { retrievalTopK: 10 },
  });
  const agent = await startAgent(thisTest, {
    env: home.env,
    flags: ['--session', 'kept', '--config', config],
  });
  expect(await agent.call('evidence.check_coverage')).toBe('Coverage is complete, with 2 records.');
  expect(await agent.call('evidence.recall', { query: 'desk' })).toMatch(
    /desk · price: "\$240"[^]*In tab1-dom1.1/,
  );
  const shot = await agent.client.callTool({
    name: 'browser_call',
    arguments: { action: 'evidence.recall', args: { observationId: 'tab1-shot2' } },
  });
  expect(shot.content[1].type).toBe('image');
  expect(JSON.parse(await agent.call('inspect.policy'))).toMatchObject({
    authProfiles: [{ id: 'work' }],
    usagePolicy: { burst: 1 },
    audit: sample('state', 'policy.json').audit,
  });
  expect(await agent.call('automation.search', { status: 'all' })).toMatch(
    /^6 of 6[^]*any-page .*active[^]*checked-move .*active[^]*mended-note .*active[^]*move .*active[^]*send-a-note .*archived[^]*title .*draft/,
  );
  expect(await agent.call('automation.develop', { action: 'get', id: 'title' })).toContain(
    'passed',
  );

  // No card is answered, so these run by their stored approvals alone.
  await agent.call('automation.run', { id: 'move', inputs: { from: 'a', to: 'b' } });
  await agent.call('automation.run', {
    id: 'mended-note',
    inputs: { note: 'n', password: 'word' },
  });
  expect(await panel.locator('.recipe', { hasText: /^Move/ }).textContent()).toContain(
    'It sends these changes:POST /moved',
  );
  const run = (id, table) =>
    cli(['run', id, '--inputs', join(work, table), '--json'], home.env).finished;
  const moves = JSON.parse((await run('checked-move', 'moves.csv')).stdout);
  expect(moves.rows.map((row) => row.state)).toEqual(['done', 'done', 'doubtful', 'done']);
  expect(await run('mended-note', 'notes.csv')).toMatchObject({ code: 0 });
  expect(site.posts('/moved')).toEqual(['from=a&to=b', 'from=Fay&to=Gus']);
  expect(site.posts('/sent')).toEqual(['note=n&word=word']);

  const held = (...more) => cli(['call', '--session', 'kept-launched', ...more], home.env).finished;
  thisTest.defer(() => held('--end'));
  expect((await held('runtime.status')).stdout).toContain('a launched browser');
  await agent.client.close();
  for (const kept of ['downloads/invoice.txt', 'output/prices.csv', 'auth/work.json']) {
    expect(readFileSync(join(state, kept))).toEqual(readFileSync(join(SAMPLES, 'state', kept)));
  }
});

test("the person's standing answers, in their first format, still let the same changes through", async () => {
  const site = await serveSite(thisTest, 'shop.test', {
    '/': `<button onclick="fetch('/items/9/star', { method: 'POST' })">Star</button>
      <button onclick="fetch('/items/9/flag', { method: 'POST' })">Flag</button>`,
  });
  const [home, args] = [await pairedHome(thisTest), onUsualPort(site)];
  const old = await OwnChrome.start(thisTest, home, { args });
  await eventually(async () =>
    expect(await old.inWorker('chrome.storage.local.get("profile")')).toHaveProperty('profile'),
  );
  const storage = sample('..', 'kinds-1', 'extension-storage.json');
  await old.inWorker(`chrome.storage.local.set(${JSON.stringify(storage)})`);
  await old.close();
  const chrome = await OwnChrome.start(thisTest, home, { args, profile: old.profile });
  const agent = await startAgent(thisTest, { env: home.env });

  await agent.open('http://notes.test/');
  await agent.click('Flag');
  await agent.open('http://shop.test/');
  await agent.click('Star');
  await Promise.all([agent.click('Flag'), chrome.answerInPanel('Deny')]);
  expect(site.changes().map(({ path }) => path)).toEqual(['/items/9/flag', '/items/9/star']);
});

test('receipts in their first format open whole', async () => {
  const home = await pairedHome(thisTest);
  const storage = sample('..', 'tasks-1', 'extension-storage.json');
  const old = await OwnChrome.start(thisTest, home);
  await eventually(() => old.inWorker(`chrome.storage.local.set(${JSON.stringify(storage)})`));
  await old.close();
  const chrome = await OwnChrome.start(thisTest, home, { profile: old.profile });
  const panel = await chrome.panel();
  await panel.locator('.task').first().waitFor();
  for (const task of await panel.locator('.task').all()) {
    await task.locator('> summary').click();
    await task.getByText(/^Steps/).click();
  }
  const steps = Object.values(storage).flatMap((task) => task.steps);
  await expect.poll(() => panel.locator('.receipt .log li').count()).toBe(steps.length);
  expect(await panel.locator('.receipt').first().innerText()).toMatch(
    /shop\.test[^]*“Place order”[^]*POST \/order[^]*HTTP 200[^]*You allowed it on a card/,
  );
});

test('runs, schedules, drafts and done rows in their first format open whole, and nothing is done again', async () => {
  const [home, shop] = [await pairedHome(thisTest), await serveShop(thisTest)];
  const own = await RecipePanel.start(thisTest, home, { args: onUsualPort(shop) });
  await own.panel.evaluate(`(async () => {
    await chrome.storage.local.set(${JSON.stringify(sample('..', 'runs-1', 'extension-storage.json'))});
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const writing = (await done(indexedDB.open('dsh-chrome-agent'))).transaction('records', 'readwrite');
    for (const [key, value] of Object.entries(${JSON.stringify(sample('..', 'runs-1', 'database.json'))})) {
      writing.objectStore('records').put(key.startsWith('schedule:') ? { ...value, nextAt: 0 } : value, key);
    }
    await new Promise((resolve) => (writing.oncomplete = resolve));
  })()`);
  shop.addOrder(7);
  await own.restart();

  await own.open('News');
  await own.lastRun().getByText('Rows: 1. Pages: 3. Rows that were done before: 6.').waitFor();
  expect(await own.view.locator('.run').count()).toBe(2);
  await own.open('Notes');
  await own.press('It was done');
  expect(await own.outcomeOf(() => own.press('Go on with the rest (1)'))).toContain('3 of 3 rows');
  expect(shop.notes).toEqual(['Three']);
  await own.showList();
  await own.view
    .locator('.draft')
    .getByRole('button', { name: /Review/ })
    .click();
  await expect.poll(own.steps).toContain('Click an element in the row');
  expect(await own.panel.getByRole('alert').count()).toBe(0);
});

test('the rows that a launched browser has done, in their first format, are not done again', async () => {
  const [home, shop] = [await tempFolder(thisTest), await serveShop(thisTest, { count: 3 })];
  const sample = join(import.meta.dirname, '..', 'formats', 'done-rows-1');
  const state = stateDirectory(home);
  cpSync(join(sample, 'state'), state, { recursive: true });
  shop.addOrder(4);
  const flags = onUsualPort(shop).map((arg) => `--browser-arg=${arg}`);
  const { stdout } = await cli(
    [
      'run',
      join(sample, 'recipe.json'),
      '--json',
      ...LAUNCH_FLAGS,
      ...flags,
      '--allow',
      'http://shop.test=act',
    ],
    { DSH_HOME: home },
  ).finished;
  expect(JSON.parse(stdout).result.outputs[0].value).toMatchObject([{ Order: 'A-4' }]);
});

test('one unreadable recipe costs no other its approval, and is named', async () => {
  const home = await pairedHome(thisTest);
  const { recipes } = sample('extension-storage.json');
  recipes.entries[0].recipe = 'damaged';
  const old = await OwnChrome.start(thisTest, home);
  await eventually(() =>
    old.inWorker(
      `chrome.storage.local.set(${JSON.stringify({ recipes, activity: { format: 99 } })})`,
    ),
  );
  await old.close();
  const chrome = await OwnChrome.start(thisTest, home, { profile: old.profile });
  const panel = await chrome.panel();
  await showView(panel, 'Recipes');
  await expect.poll(() => panel.locator('.recipe').count()).toBe(recipes.entries.length - 1);
  expect(await panel.getByRole('alert').innerText()).toMatch(
    /(?=[^]*Recipes: .*set aside)(?=[^]*rules and modes: .*set aside)/,
  );
  const kept = Object.values(await chrome.inWorker('chrome.storage.local.get(null)'));
  expect(kept).toEqual(expect.arrayContaining([[recipes.entries[0]], { format: 99 }]));
});
