import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { violationsIn } from '../support/axe.ts';
import { addRule, answerCard, cardsIn, showView } from '../support/chrome.ts';
import { cli } from '../support/processes.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { EACH_ORDER, serveShop } from '../support/shop.ts';
import { serveSite } from '../support/site.ts';

const stage = recipesInChrome();
const titles = (count) => Array.from({ length: count }, (_each, at) => `Note ${at + 1}`);

test('a table goes on after a pause, a stopped worker and a killed Chrome, with no row twice and none lost', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  await own.add(shop.noteRecipe('Notes'), { title: 'Trial' });
  const rows = [
    ['Notes for March'],
    [],
    ['Subject', 'Owner'],
    ...titles(9).map((title) => [title, 'Ann']),
  ];
  await own.chooseTable('notes.xlsx', await writeXlsx({ sheets: [{ name: 'March', rows }] }));
  await own.view
    .getByRole('form', { name: 'notes.xlsx' })
    .getByLabel('title')
    .selectOption('Subject');
  await own.view.getByText('Rows checked: 9').waitFor();
  expect(await own.view.innerText()).toContain('not used: Owner');
  expect(await violationsIn(own.panel)).toEqual([]);

  shop.onNote = (title) => title === 'Note 2' && own.press('Pause');
  expect(await own.outcomeOf(() => own.button('Run rows (9)').dblclick())).toContain(
    'Paused · 2 of 9 rows',
  );

  shop.onNote = (title) => title === 'Note 4' && own.chrome.stopWorker();
  expect(await own.outcomeOf(() => own.press('Go on with the rest (7)'))).toMatch(
    /Cut off · 3 of 9[^]*Line 7 was begun/,
  );
  expect(await violationsIn(own.panel)).toEqual([]);
  await own.press('It was done');

  // This time the row has not reached the site.
  const killed = Promise.withResolvers();
  const { routes } = shop;
  shop.onNote = (title) => {
    if (title === 'Note 6') routes['/note'] = () => killed.resolve();
  };
  await own.press('Go on with the rest (5)');
  await killed.promise;
  await own.restart({ isKilled: true });
  delete routes['/note'];
  await own.open('Notes');
  await own.view.getByText('Line 10 was begun').waitFor();
  expect(shop.notes).toEqual(titles(6));
  await own.press('It was not done');
  await own.button('Go on with the rest (3)').waitFor();
  expect(await own.outcomeOf(() => own.press('Go on with the rest (3)'))).toContain(
    'Done · 9 of 9 rows',
  );
  expect(shop.notes).toEqual(titles(9));
  expect(await own.saved(own.button('Save as CSV'))).toMatch(
    /^\ufeffLine,State,title\r\n4,Done,Note 1\r\n[^]*12,Done,Note 9\r\n$/,
  );
  expect(await cardsIn(own.panel).count()).toBe(0);
});

test('a table that is saved anew, renamed or in another encoding repeats no row, and a faulty one runs none', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  await own.add(shop.noteRecipe('Codes'), { title: 'Trial' });
  const form = own.view.locator('form.box');
  const choose = async (...file) => {
    if (await form.isVisible()) await own.press('Cancel');
    await own.chooseTable(...file);
  };
  await choose('codes.csv', 'title,other\n007,a\n,b\n');
  await form.getByText(/line 3: The input title is missing/).waitFor();
  expect(await own.button(/^Run rows/).isDisabled()).toBe(true);

  await choose('codes.csv', Buffer.from('Title\r\n007\r\nJos\xe9\r\n', 'latin1'));
  await form.getByLabel(/encoding/).selectOption('windows-1252');
  await own.outcomeOf(() => own.press('Run rows (2)'));

  await choose('codes (1).csv', 'title\n=new\nJosé\n7\n');
  await form.getByText('match none of these: 1').waitFor();
  await form.getByLabel(/on which lines/).fill('4');
  await own.press('Go on. Rows that I took out: 0');
  expect(await own.outcomeOf(() => own.press('Run rows (1)'))).toContain('3 of 3 rows');
  expect(shop.notes).toEqual(['007', 'José', '=new']);
  expect(await own.saved(own.button('Save as CSV'))).toContain("2,Done,'=new");
});

test('a table repeats no row that any earlier table has run, and a paused one none that has run since', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  await own.add(shop.noteRecipe('Months'), { title: 'Trial' });
  const run = async (name, rows, due) => {
    await own.chooseTable(name, ['title', ...rows].join('\n'));
    return own.outcomeOf(() => own.press(`Run rows (${due})`));
  };
  await run('jan.csv', ['Jan'], 1);
  await run('feb.csv', ['Feb'], 1);
  expect(await run('all.csv', ['Jan', 'Feb', 'Mar'], 1)).toContain('3 of 3 rows');

  shop.onNote = (title) => title === 'Apr' && own.press('Pause');
  await run('spring.csv', ['Apr', 'May', 'Jun'], 3);
  await run('may.csv', ['May'], 1);
  await own.open('Months');
  const paused = own.view.locator('.run', { hasText: 'spring.csv' });
  await paused.locator('summary').first().click();
  await own.outcomeOf(() => own.press('Go on with the rest (2)'));
  expect(await paused.innerText()).toContain('3 of 3 rows');
  expect(shop.notes).toEqual(['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun']);
});

test('what a sensitive site has shown to a run is not stored to be read, and is gone with Chrome', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  const steps = [{ type: 'extract', selector: '#total', as: 'balance' }];
  await own.add({ name: 'Balance', url: `${shop.origin}/order?id={{id}}`, steps }, { id: 'A-1' });
  const stored = async () => JSON.stringify(await own.stored(''));
  shop.orders[1].price = 'canary before';
  shop.orders[2].price = 'canary after';
  await own.run({ id: 'A-2' });
  expect(await stored()).toContain('canary before');
  await addRule(own.panel, shop.origin, 'act');
  await showView(own.panel, 'Sites');
  await own.panel.getByRole('button', { name: `More settings for ${shop.origin}` }).click();
  await own.panel.getByText('Sensitive', { exact: true }).click();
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

test("each row uploads the file that it names, and a table's secrets are not stored", async () => {
  const { own } = stage;
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<form method="post" action="/got" enctype="multipart/form-data"><input type="file" name="f"><input type="password" name="pin"><button>Hand in</button></form>',
  });
  const file = (name) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(`Text of ${name}`) });
  const steps = [
    { type: 'upload', selector: '[type=file]', files: ['{{paper}}'] },
    { type: 'fill', selector: '[type=password]', value: '{{pin}}' },
    { type: 'click', selector: 'button' },
  ];
  const inputSchema = [
    { name: 'paper', type: 'file' },
    { name: 'pin', secret: true },
  ];
  await own.add(
    { name: 'Papers', url: site.origin, inputSchema, steps },
    { paper: file('trial.txt'), pin: 'canary0' },
  );
  await own.chooseTable('papers.csv', 'paper,pin\nC:\\docs\\a.txt,canary1\nb.txt,canary2\n');
  await own.view
    .getByLabel('Still missing (2): a.txt, b.txt')
    .setInputFiles([file('a.txt'), file('b.txt')]);
  expect(await own.view.innerText()).not.toContain('canary');
  await own.outcomeOf(() => own.press('Run rows (2)'));
  expect(site.posts('/got')).toEqual([
    expect.stringMatching(/Text of a.txt[^]*canary1/),
    expect.stringMatching(/Text of b.txt[^]*canary2/),
  ]);
  expect(JSON.stringify(await own.stored(''))).not.toContain('canary');
});

test('a schedule collects five pages, and tells only of a changed row, a sign-in or a failure', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 14 })];
  const front = await own.begin(`${shop.origin}/orders`);
  await own.point('A list', front.getByText('Customer 2'));
  await own.finish();
  await own.activate('Watch');
  await own.schedule(async (form) => {
    await form.getByLabel('Repeat').selectOption('month');
    await form.getByLabel('Day of the month').fill('31');
    expect(await own.button('Save the schedule').isDisabled()).toBe(true);
    expect(await violationsIn(own.panel)).toEqual([]);
  });
  const [{ nextAt }] = await own.stored('schedule:');
  expect(await own.panel.evaluate("chrome.alarms.get('schedule')")).toMatchObject({
    scheduledTime: nextAt,
  });

  const told = await own.watchNotifications();
  const runNow = () => own.outcomeOf(() => own.press('Run it now'));
  expect(await runNow()).toContain('Rows: 14. Pages: 5.');
  expect((await own.saved(own.button('Save as CSV'))).trim().split('\r\n')).toHaveLength(15);
  await runNow();
  expect(await told()).toEqual([]);
  shop.orders[12].price = '$9.99';
  expect(await runNow()).toContain('Something has changed');
  expect(await told()).toEqual(['A-13 · Price: $13.50 → $9.99']);

  shop.isSignedIn = false;
  expect(await runNow()).toContain('Needs a sign-in');
  await runNow();
  expect(await told()).toEqual(['The site wants you to sign in.']);
  expect(await front.evaluate('document.visibilityState')).toBe('visible');
  await front.close();
  expect(await own.tabsOn(shop.origin)).toBe(0);

  // Chrome has been closed for three months.
  shop.isSignedIn = true;
  await own.stored('schedule:', (schedule) => ({
    ...schedule,
    nextAt: Date.now() - 95 * 86_400_000,
  }));
  shop.requests.length = 0;
  await own.restart();
  await own.open('Watch');
  await expect.poll(() => own.view.locator('.run').allInnerTexts()).toHaveLength(6);
  await own.lastRun().getByText('Rows: 14').waitFor();
  expect(await own.stored('schedule:')).toMatchObject([{ nextAt }]);
  expect(shop.requests).toHaveLength(5);
  await own.view.locator('.schedule').getByRole('button', { name: 'Delete' }).click();
  await own.view.locator('.schedule').getByRole('button', { name: 'Delete' }).click();
  await expect.poll(() => own.panel.evaluate("chrome.alarms.get('schedule')")).toBeUndefined();
});

test('a schedule asks nobody, sends no new kind of change, and pauses after a run that may have had an effect', async () => {
  const { own } = stage;
  const page = (more) =>
    `<button onclick="fetch('/log', { method: 'POST' }).then(() => { ${more}; this.after('Logged') })">Clock in</button>`;
  const site = await serveSite(thisTest, 'a.test', { '/': page('') });
  const steps = [
    { type: 'click', selector: 'button' },
    { type: 'assert', text: 'Logged' },
  ];
  await own.add({ name: 'Clock', url: site.origin, steps });
  await own.schedule();
  const told = await own.watchNotifications();
  const runNow = () => own.outcomeOf(() => own.press('Run it now'));
  expect(await runNow()).toContain('Done');

  site.routes['/'] = page("fetch('/subscribe', { method: 'POST' })");
  expect(await runNow()).toMatch(/Failed[^]*may have been sent/);
  await own.view.getByText('Paused, since a run did not end well').waitFor();
  expect(await told()).toEqual([expect.stringContaining('may have sent a change')]);
  expect(await cardsIn(own.panel).count()).toBe(0);

  await own.press('Resume');
  site.routes['/'] = page('');
  site.routes['/log'] = (_request, response) => own.chrome.stopWorker().then(() => response.end());
  expect(await runNow()).toContain('Cut off');
  await own.view.getByText('Paused, since a run did not end well').waitFor();
  expect(site.changes().map(({ path }) => path)).toEqual(['/log', '/log', '/log']);
  expect(await own.tabsOn(site.origin)).toBe(0);
});

test('a changed site stops a run at its step, and the fork that the person approves takes over the schedule', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  const recipe = shop.noteRecipe('Daily note');
  await own.add(recipe, { title: 'Trial' });
  await own.schedule((form) => own.fillIn(form, { title: 'Daily' }));
  shop.saveLabel = 'Keep';
  const failed = await own.outcomeOf(() => own.press('Run it now'));
  expect(failed).toMatch(
    /It stopped at step 2: Click “Save”[^]*not found on the page[^]*Ask the agent to fix it/,
  );
  await own.view.getByText('Paused, since a run stopped part-way').waitFor();

  const agent = await startAgent(thisTest, { env: own.home.env });
  const develop = (action, args) => agent.call('automation.develop', { action, ...args });
  expect(await develop('get', { id: 'daily-note' })).toMatch(/kept in Chrome[^]*"name":"Save"/);
  const steps = recipe.steps.with(1, { type: 'click', locator: { role: 'button', name: 'Keep' } });
  await develop('fork', { id: 'daily-note', steps });
  expect(await develop('rehearse', { id: 'daily-note-2', inputs: { title: 'x' } })).toMatch(
    /sent nothing[^]*The user activates it/,
  );
  expect(await own.stored('schedule:')).toContainEqual(
    expect.objectContaining({ family: 'daily-note', pausedBy: 'partWay' }),
  );

  await own.showList();
  const fork = own.view.locator('.recipe', { hasText: 'tested' });
  await fork.locator('summary').click();
  expect([await fork.locator('del').innerText(), await fork.locator('ins').innerText()]).toEqual([
    expect.stringContaining('Click “Save”'),
    expect.stringContaining('Click “Keep”'),
  ]);
  expect(await fork.innerText()).toContain('The schedule moves over');
  expect(await violationsIn(own.panel)).toEqual([]);
  await fork.getByRole('button', { name: 'Activate' }).click();
  await own.view.getByText('archived').waitFor();
  await own.open('Daily note');
  expect(await own.outcomeOf(() => own.press('Run it now'))).toContain('Done');
  expect(shop.notes).toEqual(['Daily']);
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
