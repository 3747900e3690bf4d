import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { violationsIn } from '../support/axe.ts';
import { cardsIn } from '../support/chrome.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { thisTest } from '../support/scope.ts';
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

test('a row whose loop has left an item in doubt is not done, nor is that item done again', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 1 })];
  const open = { type: 'click', locator: { role: 'link', name: 'A-' }, inRow: true };
  const steps = [
    { type: 'assert', text: '{{heading}}' },
    { ...EACH_ORDER, onlyNew: true, steps: [open, { type: 'click', selector: 'button' }] },
  ];
  await own.add({ name: 'Packing', url: `${shop.origin}/orders`, steps }, { heading: 'Orders' });
  shop.routes['/pack'] = (_request, response) => response.writeHead(500).end('Sorry');
  expect(await own.run({ heading: 'Orders' })).toContain('Failed');
  await own.chooseTable('pages.csv', 'heading\nOrders');
  expect(await own.outcomeOf(() => own.press('Run rows (1)'))).toMatch(
    /0 of 1 rows[^]*Line 2 was begun/,
  );
  expect(shop.posts('/pack')).toEqual(['id=A-1']);
});
