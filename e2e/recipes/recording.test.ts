import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { violationsIn } from '../support/axe.ts';
import { cardsIn } from '../support/chrome.ts';
import { pickFiles, recipesInChrome } from '../support/recipe-panel.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveShop } from '../support/shop.ts';
import { serveSite } from '../support/site.ts';

const stage = recipesInChrome();
const fieldsOf = (body) => Object.fromEntries(new URLSearchParams(body));

const FORM = `<title>Sign up</title><h1>Welcome</h1><p>Some words to click on.</p><time id="clock"></time>
  <script>setInterval(() => (clock.textContent = Date.now()), 50)</script>
  <form method="post" action="/joined">
    <label>Email <input name="email"></label><label>Email again <input name="again"></label>
    <label>City <input name="city"></label><label>Nickname <input name="nick"></label>
    <label>Password <input type="password" name="word"></label>
    <label>Plan <select name="plan"><option>Free<option>Pro<option>Team</select></label>
    <label><input type="checkbox" name="news"> Newsletter</label>
    <label><input type="checkbox" name="terms"> Terms</label>
    <button>Join</button></form>`;

test('a form is recorded without its slips and its secret, rehearsed with nothing sent, and run with other inputs', async () => {
  const { own } = stage;
  const site = await serveSite(thisTest, 'a.test', {
    '/': FORM,
    '/joined': (_request, response, body) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(
          `<p>Member ${site.posts('/joined').length}0 has joined as <b>${fieldsOf(body).email}</b>`,
        ),
  });
  const page = await own.begin(site.origin);
  await page.getByText('Some words').click();
  await page.getByLabel('Email', { exact: true }).click();
  await page.keyboard.type('ann@a.tset');
  await page.getByLabel('Email again').click();
  await page.keyboard.type('ann@a.test');
  await page.getByLabel('Email', { exact: true }).dblclick();
  await page.keyboard.press('End');
  for (const key of ['Backspace', 'Backspace', 'Backspace', 'e', 's', 't']) {
    await page.keyboard.press(key);
  }
  await page.getByLabel('City').click();
  const ime = await own.context.newCDPSession(page);
  for (const text of ['bei', 'beijing']) {
    await ime.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  }
  await ime.send('Input.insertText', { text: '北京' });
  await page.keyboard.press('Tab');
  await page.keyboard.type('x');
  await page.keyboard.press('Backspace');
  await page.keyboard.press('Tab');
  await page.keyboard.type('canary-1');
  await page.keyboard.press('Tab');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowUp']) await page.keyboard.press(key);
  for (const name of ['Newsletter', 'Terms', 'Newsletter']) await page.getByText(name).click();
  const startOfWorker = () =>
    own.chrome.inWorker('chrome.runtime.onMessage.hasListeners() ? performance.timeOrigin : 0');
  const firstStart = await startOfWorker();
  await own.chrome.stopWorker();
  // A worker that is going away never answers.
  await expect
    .poll(() => Promise.race([startOfWorker(), sleep(1000, 0)]))
    .toBeGreaterThan(firstStart);
  await expect.poll(own.steps).toHaveLength(7);
  await page.getByRole('button').click();
  await page.getByText('has joined').waitFor();
  await sleep(300);
  await own.press('Finish');
  await own.view.getByText('This job changes something').waitFor();
  expect(await violationsIn(own.panel)).toEqual([]);
  await page.getByText('ann@a.test').click();
  await own.finish();
  await page.close();

  expect((await own.steps()).slice(1)).toEqual([
    'Enter {email} in “Email”',
    'Enter {email} in “Email again”',
    'Enter {city} in “City”',
    'Enter {password} in “Password”',
    'Choose “Pro” in “Plan”',
    'Tick “Terms”',
    'Click “Join”',
    'Check that the page shows “Member … has joined as {email}”',
  ]);
  expect(await own.button('Activate').count()).toBe(0);
  await own.step('Choose').getByLabel('Input').check();
  await own.step('“City”').getByLabel('Name of the input').fill('Home town');
  await own.panel.keyboard.press('Tab');
  const rehearsed = await own.rehearse({ password: 'canary-2' });
  expect(rehearsed).toMatch(/as far as step 7[^]*POST .*\/joined[^]*Email\s+ann@a.test[^]*北京/);
  expect(await violationsIn(own.panel)).toEqual([]);
  await own.activate('Join');
  expect(site.posts('/joined')).toHaveLength(1);

  expect(
    await own.run({ email: 'bo@b.test', home_town: 'Köln', password: 'canary-3', plan: 'Team' }),
  ).toContain('Done');
  expect(fieldsOf(site.posts('/joined')[1])).toEqual({
    ...{ email: 'bo@b.test', again: 'bo@b.test', city: 'Köln', nick: '' },
    ...{ word: 'canary-3', plan: 'Team', terms: 'on' },
  });
  await own.lastRun().getByText('Receipt').click();
  await expect
    .poll(() => own.lastRun().innerText())
    .toMatch(/POST \/joined[^]*HTTP 200[^]*approved recipe/);
  expect(await violationsIn(own.panel)).toEqual([]);
  expect(await own.view.innerText()).toContain('cannot be scheduled');
  expect(
    JSON.stringify([
      await own.stored(''),
      await own.panel.evaluate('chrome.storage.local.get(null)'),
    ]),
  ).not.toContain('canary');
  expect(await own.tabsOn(site.origin)).toBe(0);
});

test.each([
  // Chrome may or may not get the click to a worker that is starting.
  ['while the worker is stopped', true, /^Click “Join”$|^A step may be missing here/],
  ['just before Finish', false, /^Click “Join”$/],
])('a change that is sent %s is known, and a check is asked for', async (_, stops, step) => {
  const { own } = stage;
  const sent = Promise.withResolvers();
  const site = await serveSite(thisTest, 'a.test', {
    '/': FORM,
    '/joined': (_request, response) => {
      sent.resolve();
      response.writeHead(200, { 'content-type': 'text/html' }).end('<p>You have joined');
    },
  });
  const page = await own.begin(site.origin);
  await page.getByText('Terms').click();
  await expect.poll(own.steps).toHaveLength(2);
  const finish = await own.button('Finish').elementHandle();
  await page.getByRole('button').hover();
  if (stops) await own.chrome.stopWorker();
  await page.mouse.down();
  await Promise.all([
    page.mouse.up(),
    sent.promise.then(async () => {
      if (stops) await expect.poll(own.steps).toHaveLength(3);
      await finish.evaluate((button) => button.click());
    }),
  ]);
  await own.view.getByText('This job changes something').waitFor();
  await page.getByText('You have joined').click();
  await own.finish();
  await page.close();
  expect((await own.steps()).slice(2)).toEqual([
    expect.stringMatching(step),
    'Check that the page shows “You have joined”',
  ]);
});

test('frames, a new tab, a reload, a dialog, a menu under the pointer, an upload and a download become steps', async () => {
  const { own } = stage;
  const folder = await tempFolder(thisTest);
  writeFileSync(join(folder, 'first.txt'), 'First');
  const tell = (path, body) => `fetch('${path}', { method: 'POST', body: ${body} })`;
  const site = await serveSite(thisTest, 'a.test', {
    '/wrong': '<h1>Wrong turn</h1>',
    '/help': `<button onclick="${tell('/read', "'help'")}.then(() => window.close())">Understood</button>`,
    '/file': (_request, response) =>
      response
        .writeHead(200, { 'content-disposition': 'attachment; filename=report.txt' })
        .end('Report'),
  });
  const other = await serveSite(thisTest, 'b.test', {
    '/': `<input aria-label="Note" onkeydown="event.key === 'Enter' && ${tell('/noted', 'value')}">`,
  });
  site.routes['/'] =
    `<style>li ul { display: none; position: absolute } li:hover ul { display: block }</style>
    <input aria-label="Note"><iframe name="side" src="${other.origin}/"></iframe>
    <a href="/wrong">Elsewhere</a> <a href="/help" target="_blank" rel="opener">Help</a> <canvas width="60" height="60"></canvas>
    <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file' });
      input.onchange = () => input.files[0].text().then((text) => ${tell('/uploaded', 'text')}); input.click()">Attach</button>
    <button onclick="const why = prompt('Why?'); why && ${tell('/reason', 'why')}.then(() => this.after('All stored'))">Explain</button>
    <ul><li><span>Reports</span><ul><li><a href="/file">Monthly</a></ul></ul>`;

  const page = await own.begin(site.origin);
  await page.getByText('Elsewhere').click();
  await sleep(400);
  await page.goBack({ waitUntil: 'commit' });
  await sleep(1600);
  await page.reload();
  await sleep(400);
  await page.frameLocator('iframe').getByLabel('Note').click();
  await page.keyboard.type('Hello');
  await page.keyboard.press('Enter');
  const opening = own.context.waitForEvent('page');
  await page.getByText('Help').click();
  const help = await opening;
  await sleep(400);
  await Promise.all([help.waitForEvent('close'), help.getByText('Understood').click()]);
  await page.locator('canvas').click();
  await own.view.getByText('Input on a drawing cannot be recorded.').waitFor();
  await pickFiles(page, page.getByText('Attach'), [join(folder, 'first.txt')]);
  await page.getByText('Reports').hover();
  await page.getByText('Monthly').click();
  await own.view.getByText('Save the file').waitFor();
  page.once('dialog', (dialog) => dialog.accept('Because'));
  await page.getByText('Explain').click();
  await page.getByText('All stored').waitFor();
  await own.finish({ hasCheck: false });
  await page.close();

  expect((await own.steps()).slice(1)).toEqual([
    'Reload',
    'Enter {note} in “Note”',
    'Press Enter in “Note”',
    'Click “Help”',
    'Go to the new tab',
    'Click “Understood”',
    'Go back to the tab before',
    'Input on a drawing cannot be recorded.',
    'Upload {file} to “Attach”',
    'Point at “Reports”',
    'Click “Monthly”',
    'Save the file that it downloads',
    'Click “Explain”',
    'Answer the page’s question with {why}',
  ]);
  expect(await own.button('Rehearse').isDisabled()).toBe(true);
  await own.view.getByRole('listitem').filter({ hasText: 'drawing' }).getByRole('button').click();
  const file = { name: 'second.txt', mimeType: 'text/plain', buffer: Buffer.from('Second') };
  await own.activate('Round', { file });
  expect(await own.run({ note: 'Again', file, why: 'Why not' })).toMatch(/Done[^]*report.*\.txt/);
  expect([
    other.posts('/noted'),
    site.posts('/read'),
    site.posts('/uploaded'),
    site.posts('/reason'),
  ]).toEqual([
    ['Hello', 'Again'],
    ['help', 'help'],
    ['First', 'Second'],
    ['Because', 'Why not'],
  ]);
  expect(await cardsIn(own.panel).count()).toBe(0);
});

test('a button in the row of what was typed follows the input, and a deleted or optional step is passed over', async () => {
  const { own } = stage;
  const rows = ['Ann', 'Ann Lee', 'Bob'].map(
    (name) =>
      `<tr><td>${name}<td>open<td><button onclick="fetch('/pinned', { method: 'POST', body: '${name}' }).then(() => (said.textContent = 'Pinned'))">Pin ${name}</button>`,
  );
  const page = (
    banner,
  ) => `${banner}<input aria-label="Customer"><button onclick="fetch('/extra', { method: 'POST' })">Extra</button>
    <table><thead><tr><th>Name<th>State<th><tbody>${rows.join('')}</table><p id="said"></p>`;
  const site = await serveSite(thisTest, 'a.test', {
    '/': page('<button onclick="remove()">Accept cookies</button>'),
  });
  await own.record(site.origin, async (tab) => {
    await tab.getByText('Accept cookies').click();
    await tab.getByText('Extra').click();
    await tab.getByLabel('Customer').pressSequentially('bob');
    await tab.getByText('Pin Bob').click();
    await own.point('Success text', tab.getByText('Pinned'));
  });
  await own.step('Accept cookies').getByLabel('Optional').check();
  await own.step('Extra').getByRole('button', { name: 'Delete this step' }).click();
  site.routes['/'] = page('');
  expect(await own.activate('Pin')).toMatch(/would have sent POST .*\/pinned/);
  expect(await own.view.innerText()).not.toContain('/extra');
  expect(await own.run({ customer: 'Ann' })).toContain('Done');
  expect(site.changes().map(({ path, body }) => `${path} ${body}`)).toEqual([
    '/extra ',
    '/pinned Bob',
    '/pinned Ann',
  ]);
});

test('what was done for one row is repeated for the new rows of every page', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 5 })];
  await own.record(`${shop.origin}/orders`, async (page) => {
    await page.getByText('Invoice').nth(1).click();
    await own.view.getByText('Save the file').waitFor();
  });
  await own.step('Invoice').getByLabel('Repeat for every row').check();
  expect(await own.view.innerText()).toContain('the part that reads “A-2”');
  await own.activate('Invoices');
  shop.requests.length = 0;
  expect(await own.run()).toMatch(/Rows: 5\. Pages: 2\.[^]*A-1\.txt[^]*A-5\.txt/);
  shop.addOrder(6);
  shop.orders[3].state = 'paid';
  expect(await own.run()).toMatch(/Rows: 1\..*done before: 5/);
  expect(shop.invoices()).toEqual(['A-1', 'A-2', 'A-3', 'A-4', 'A-5', 'A-6']);
  const kept = await own.panel.evaluate(
    "chrome.downloads.search({ filenameRegex: 'A-6.txt', exists: true })",
  );
  expect(kept).toHaveLength(1);
});

test('a value is collected by where it stands, from the row that the input names', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  await own.record(`${shop.origin}/orders`, async (page) => {
    await page.getByText('A-1').click();
    await own.point('A value', page.getByText('$1.50'));
  });
  await own.step('A-1').getByLabel('Input').check();
  await own.activate('Total');
  expect(await own.run({ row: 'A-3' })).toMatch(/total\s+\$3\.50/);
});
