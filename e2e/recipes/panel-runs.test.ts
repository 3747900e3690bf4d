import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { addRule, answerCard, showView } from '../support/chrome.ts';
import { cli } from '../support/processes.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { EACH_ORDER, serveShop } from '../support/shop.ts';
import { serveSite } from '../support/site.ts';

const stage = recipesInChrome();
const titles = (count) => Array.from({ length: count }, (_each, at) => `Note ${at + 1}`);

async function markSensitive(panel, origin, level) {
  await addRule(panel, origin, level);
  await showView(panel, 'Sites');
  await panel.getByRole('button', { name: `More settings for ${origin}` }).click();
  await panel.locator('strong', { hasText: /^Sensitive$/ }).click();
}

test('what a sensitive site has shown to a run is not stored to be read, and is gone with Chrome', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  const steps = [{ type: 'extract', selector: '#total', as: 'balance' }];
  await own.add({ name: 'Balance', url: `${shop.origin}/order?id={{id}}`, steps }, { id: 'A-1' });
  const stored = async () => JSON.stringify(await own.stored(''));
  shop.orders[1].price = 'canary before';
  shop.orders[2].price = 'canary after';
  await own.run({ id: 'A-2' });
  expect(await stored()).toContain('canary before');
  await markSensitive(own.panel, shop.origin, 'act');
  await own.open('Balance');
  await expect.poll(stored).not.toContain('canary');
  await own.run({ id: 'A-3' });
  await own.chooseTable('ids.csv', 'id\nA-3');
  await own.outcomeOf(() => own.press('Run rows (1)'));
  expect(await stored()).not.toContain('canary');

  await own.chrome.stopWorker();
  await own.open('Balance');
  await own.lastRun().getByText('canary after').waitFor();
  await own.restart();
  await own.open('Balance');
  await own.lastRun().getByText('was not kept').waitFor();
  // The rows are fetched after that notice is drawn.
  await own.lastRun().getByRole('table').waitFor();
  expect(await own.lastRun().innerText()).toMatch(/^(?![^]*canary)[^]*Done\s+A-3/);
});

test('a rehearsal shows all of a long form, less its secret inputs', async () => {
  const { own } = stage;
  const fields = titles(12).map((name) => `<input name="${name}" value="As it was">`);
  const site = await serveSite(thisTest, 'a.test', {
    '/': `<form method="post"><input name="word">${fields.join('')}<button>Keep</button></form>`,
  });
  const steps = [
    { type: 'fill', selector: '[name=word]', value: '{{word}}' },
    { type: 'click', selector: 'button' },
  ];
  await own.importFile({ url: site.origin, inputSchema: [{ name: 'word', secret: true }], steps });
  expect(await own.rehearse({ word: 'canary' })).toContain('Note 12');
  expect(JSON.stringify(await own.stored(''))).not.toContain('canary');
  await own.activate('Long form');
});

test('the new rows of a watched list are not lost when the worker stops half-way', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  const steps = [{ ...EACH_ORDER, onlyNew: true }];
  await own.add({ name: 'News', url: `${shop.origin}/orders`, steps });
  const first = await (
    await fetch(`${shop.origin.replace('shop.test', '127.0.0.1')}/orders`)
  ).text();
  shop.routes['/orders'] = (request, response) =>
    request.url.includes('page=2')
      ? own.chrome.stopWorker().then(() => response.end())
      : response.writeHead(200, { 'content-type': 'text/html' }).end(first);
  expect(await own.run()).toContain('Cut off');
  delete shop.routes['/orders'];
  expect(await own.run()).toContain('Rows: 6.');
  expect(await own.run()).toContain('Rows: 0.');
});

test("a recipe of the panel's runs for an agent and from the command line, and its file is a draft", async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 4 })];
  await own.importFile('{ "steps": [], "postcondition": 1 ', 'broken.json');
  await own.view.getByText(/broken.json: it is not JSON/).waitFor();
  await own.add(shop.noteRecipe('Shared note'), { title: 'Trial' });
  const front = await own.context.newPage();
  thisTest.defer(() => front.close());
  await front.goto(`${shop.origin}/orders`);
  await own.showList();
  await expect.poll(() => own.view.locator('.recipe').first().innerText()).toContain('Shared note');

  const agent = await startAgent(thisTest, { env: own.home.env });
  expect(await agent.call('automation.search', { query: 'shared' })).toContain(
    'shared-note {…} · active',
  );
  const reading = agent.call('automation.develop', { action: 'get', id: 'shared-note' });
  await answerCard(own.panel, 'Deny');
  expect(await reading).toMatch(/^USER_DENIED/);
  await addRule(own.panel, shop.origin, 'act');
  expect(await agent.call('automation.search', { query: 'shared' })).toContain('{title}');
  // The person's own Run lets its changes pass. An agent's run does not.
  const running = agent.call('automation.run', {
    id: 'shared-note',
    inputs: { title: 'By agent' },
  });
  await answerCard(own.panel, 'Allow');
  expect(await running).toContain('Checks: passed');

  const card = own.view.locator('.recipe', { hasText: 'Shared note' });
  await card.locator('summary').click();
  await card.getByText('Run unattended').click();
  await card.getByText('active, unattended').waitFor();
  const table = join(await tempFolder(thisTest), 'rows.csv');
  writeFileSync(table, 'title\nBy shell\n');
  expect(await cli(['run', 'shared-note', '--inputs', table], own.home.env).finished).toMatchObject(
    { code: 0 },
  );
  expect(shop.notes).toEqual(['By agent', 'By shell']);

  const exported = JSON.parse(
    await own.saved(card.getByRole('button', { name: 'Export as a file' })),
  );
  expect(exported).toMatchObject({ name: 'Shared note', url: `${shop.origin}/note` });
  await own.importFile({ ...exported, name: 'Copy', steps: [EACH_ORDER, ...exported.steps] });
  await own.showList();
  expect(await own.view.locator('.draft').innerText()).toMatch(/Copy\s+Draft/);
  expect(await agent.call('automation.search', { query: 'copy', status: 'all' })).toMatch(
    /^0 of 0/,
  );
});

test('a recipe on a sensitive site is not listed for an agent that has no grant there', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  await own.add(shop.noteRecipe('Bank note'), { title: 'Trial' });
  const agent = await startAgent(thisTest, { env: own.home.env });
  const search = () => agent.call('automation.search', { query: 'bank' });
  expect(await search()).toContain('bank-note');
  await markSensitive(own.panel, shop.origin, 'ask');
  await expect.poll(search).toMatch(/^0 of 0/);
});

test('a fork with one more input knows the rows that are done', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 2 })];
  const inRow = { type: 'click', locator: { role: 'link', name: 'Invoice' }, inRow: true };
  const loop = { ...EACH_ORDER, onlyNew: true, steps: [inRow, { type: 'download' }] };
  await own.add({ name: 'Bills', url: `${shop.origin}/orders`, steps: [loop] });
  expect(await own.run()).toContain('Rows: 2.');
  await addRule(own.panel, shop.origin, 'act');
  const agent = await startAgent(thisTest, { env: own.home.env });
  const develop = (action, args) => agent.call('automation.develop', { action, ...args });
  const inputSchema = [{ name: 'heading', required: false }];
  await develop('fork', {
    id: 'bills',
    inputSchema,
    steps: [{ type: 'assert', text: '{{heading}}' }, loop],
    postconditions: [{ text: 'Orders' }],
  });
  const rehearsing = develop('rehearse', { id: 'bills-2' });
  await Promise.race([rehearsing, answerCard(own.panel, 'Allow').catch(() => undefined)]);
  await rehearsing;
  await own.showList();
  const fork = own.view.locator('.recipe', { hasText: 'tested' });
  await fork.locator('summary').click();
  await fork.getByRole('button', { name: 'Activate' }).click();
  await own.view.getByText('archived').waitFor();
  await own.open('Bills');
  shop.addOrder(3);
  expect(await own.run()).toMatch(/Rows: 1\..*done before: 2/);
});

test('a later rehearsal adds nothing to what an active recipe may send', async () => {
  const { own } = stage;
  const page = (path) => `<button onclick="fetch('${path}', { method: 'POST' })">Keep</button>`;
  const site = await serveSite(thisTest, 'a.test', { '/': page('/first') });
  const steps = [{ type: 'click', selector: 'button' }];
  await own.add({ name: 'Keeper', url: site.origin, steps, postconditions: [{ text: 'Keep' }] });
  await addRule(own.panel, site.origin, 'act');
  site.routes['/'] = page('/second');
  const agent = await startAgent(thisTest, { env: own.home.env });
  const develop = (action, id) => agent.call('automation.develop', { action, id });
  expect(await develop('rehearse', 'keeper')).toContain('Fork it');
  await develop('fork', 'keeper');
  expect(await develop('rehearse', 'keeper-2')).toContain('/second');
  const { recipes } = await own.panel.evaluate("chrome.storage.local.get('recipes')");
  expect(recipes.entries.find(({ id }) => id === 'keeper').changes).toMatchObject([
    { path: '/first' },
  ]);
});

test('a command in an address that gets no answer may have had its effect', async () => {
  const { own } = stage;
  const site = await serveSite(thisTest, 'a.test', { '/': 'Items' });
  const steps = [{ type: 'goto', url: `${site.origin}/items/7/delete`, timeoutMs: 1000 }];
  site.routes['/items/7/delete'] = () => undefined;
  await own.add({ name: 'Remover', url: site.origin, steps });
  expect(await own.run()).toContain('may have been sent');
});

test('a row that was cut off is not clicked again, although its recipe lists no change', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 2 })];
  const open = { type: 'click', locator: { role: 'link', name: 'A-' }, inRow: true };
  const steps = [{ ...EACH_ORDER, onlyNew: true, steps: [open] }];
  await own.add({ name: 'Opener', url: `${shop.origin}/orders`, steps });
  shop.routes['/order'] = (_request, response) =>
    own.chrome.stopWorker().then(() => response.end());
  expect(await own.run()).toContain('Cut off');
  delete shop.routes['/order'];
  expect(await own.run()).toMatch(/Rows: 1\.[^]*A-1/);
});
