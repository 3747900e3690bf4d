import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { LAUNCH_FLAGS, refIn, startAgent } from '../support/agent.ts';
import { addRule, cardsIn, setMode, showView } from '../support/chrome.ts';
import { configFile } from '../support/home.ts';
import { personsChrome } from '../support/person.ts';
import { cli } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { EACH_ORDER, serveShop } from '../support/shop.ts';

const stage = personsChrome({ isRelaxed: true });
const inRow = (role, name) => ({ type: 'click', locator: { role, name }, inRow: true });

async function shopWithAgent(options) {
  const [shop, agent] = [await serveShop(thisTest, options), await stage.newAgent()];
  await addRule(stage.panel, shop.origin, 'act');
  const run = (...steps) =>
    agent.call('automation.run_recipe', { url: `${shop.origin}/orders`, steps });
  return { shop, agent, run };
}

const rowsIn = (result) => JSON.parse(/^rows.*?: (.*)/m.exec(result)[1]);
const runOn = async (html, ...steps) =>
  (await stage.newAgent()).call('automation.run_recipe', { url: stage.a.page(html), steps });

test('a loop opens each row of each page, and comes back to the list', async () => {
  const { shop, run } = await shopWithAgent({ count: 5 });
  const steps = [
    inRow('link', 'A-'),
    { type: 'extract', selector: '#total', as: 'total' },
    { type: 'click', locator: { text: 'No such banner' }, optional: true, timeoutMs: 50 },
    { type: 'click', locator: { role: 'button', name: 'packed' } },
  ];
  const result = await run({ ...EACH_ORDER, as: 'rows', steps });
  expect(result).toContain('Step 1 did 5 rows on 2 pages.');
  expect(rowsIn(result)).toEqual([1, 2, 3, 4, 5].map((number) => ({ total: `$${number}.50` })));
  expect(shop.posts('/pack')).toEqual([1, 2, 3, 4, 5].map((number) => `id=A-${number}`));
});

test('rows that leave the list make a loop skip none, and its bound is told', async () => {
  const { shop, run } = await shopWithAgent({ count: 7 });
  await setMode(stage.panel, 'autonomous');
  thisTest.defer(() => setMode(stage.panel, 'relaxed'));
  const archive = { ...EACH_ORDER, steps: [inRow('button', 'Archive')] };
  expect(await run({ ...archive, max: 2 })).toMatch(/did 2 rows[^]*stopped at its max/);
  expect(await run(archive)).not.toContain('stopped');
  expect(shop.posts('/archive')).toEqual([1, 2, 3, 4, 5, 6, 7].map((number) => `id=A-${number}`));
  expect(await run({ ...archive, timeoutMs: 100 })).toMatch(/^LOCATOR_NOT_FOUND: Step 1 \(each\)/);
  expect(await run({ ...archive, timeoutMs: 100, optional: true })).toContain('did 0 rows');
});

test('a page that fails or asks for a sign-in is no end of the list', async () => {
  const { shop, run } = await shopWithAgent();
  const first = await (
    await fetch(`${shop.origin.replace('shop.test', '127.0.0.1')}/orders`)
  ).text();
  const secondPage = (status, text) => (request, response) =>
    response
      .writeHead(request.url.includes('page=2') ? status : 200, { 'content-type': 'text/html' })
      .end(request.url.includes('page=2') ? text : first);
  shop.routes['/orders'] = secondPage(500, 'Sorry');
  expect(await run(EACH_ORDER)).toMatch(
    /^NAVIGATION_FAILED: Step 1 \(each\): The site answered HTTP 500/,
  );
  shop.routes['/orders'] = secondPage(200, '<input type="password">');
  expect(await run(EACH_ORDER)).toContain('seems to want a sign-in');
  shop.routes['/orders'] = secondPage(200, first);
  expect(await run({ ...EACH_ORDER, timeoutMs: 200 })).toContain('did not go on to its next page');
});

test('rows that read alike, that load later, or that a script pages through are each collected once', async () => {
  const collect = { type: 'each', selector: 'li', as: 'rows' };
  const count = async (...args) => rowsIn(await runOn(...args)).length;
  const pay = '<li>Coffee</li><li>Coffee</li>';
  const more = `<ul id="list">${pay}</ul><button onclick="list.innerHTML += '${pay}'; disabled = list.children.length > 4">More</button>`;
  expect(await count(more, { ...collect, next: { text: 'More' } })).toBe(6);
  const carousel = `<ul id="list"><li>Coffee<li>0</ul><button onclick="list.lastChild.textContent = (+list.lastChild.textContent + 1) % 3">Next</button>`;
  expect(await count(carousel, { ...collect, next: { text: 'Next' } })).toBe(6);
  const pages = `<ul id="list"><li>Tea</ul><button onclick="list.innerHTML = ['<li>Jam', '<li>Tea<li>Jam'][value++]; disabled = value > 1" value="0">Next, or all</button>`;
  expect(await count(pages, { ...collect, next: { css: 'button' } })).toBe(2);
  const feed = `<style>li { height: 400px }</style><ul id="list"></ul><script>
    const add = () => { for (let n = 0; n < 4 && list.children.length < 10; n++) list.innerHTML += '<li>Post ' + list.children.length };
    add(); onscrollend = () => setTimeout(add, 200)</script>`;
  expect(await count(feed, collect)).toBe(10);
});

test('a loop never acts on a row twice or on another row', async () => {
  const act = { type: 'each', selector: 'li', key: { css: 'b' }, steps: [inRow('button', 'Do')] };
  const row = (name) =>
    `<li><b>${name}</b> <button onclick="fetch('/did', { method: 'POST', body: '${name}' }); previousElementSibling.append('!')">Do</button>`;
  expect(await runOn(`<ul>${['a', 'b', 'c'].map(row).join('')}</ul>`, act)).toContain('did 3 rows');
  expect(await runOn(`<ul>${['x', 'x'].map(row).join('')}</ul>`, act)).toMatch(
    /^LOCATOR_AMBIGUOUS: .*Two rows have the key "x"/,
  );
  expect(stage.a.posts('/did')).toEqual(['a', 'b', 'c']);

  // The filter is lost when the list is opened again.
  const link = (name) => `<li class="${name}"><b>${name}</b> <a href="/seen/${name}">Open</a>`;
  const filtered = `<button onclick="document.querySelector('.other').remove()">Mine</button><ul>${['other', 'mine', 'ours'].map(link).join('')}</ul>`;
  const open = { ...act, timeoutMs: 200, steps: [inRow('link', 'Open')] };
  expect(await runOn(filtered, { type: 'click', selector: 'button' }, open)).toContain(
    'The list showed other rows',
  );
  expect(stage.a.requests.filter(({ path }) => path.startsWith('/seen'))).toMatchObject([
    { path: '/seen/mine' },
  ]);
});

test('a row that may have been done is named once, and not done again', async () => {
  const { shop, run } = await shopWithAgent({ count: 3 });
  const pack = {
    ...EACH_ORDER,
    onlyNew: true,
    steps: [inRow('link', 'A-'), { type: 'click', selector: 'button' }],
  };
  shop.routes['/pack'] = (request, response, body) =>
    body === 'id=A-2'
      ? response.writeHead(500).end('Sorry')
      : response.writeHead(303, { location: '/orders' }).end();
  expect(await run(pack)).toMatch(/^ACTION_FAILED: Step 3 \(click\)[^]*Row: A-2/);
  expect(await run(pack)).toMatch(/did 1 rows[^]*may have been done[^]*A-2/);
  expect(await run(pack)).toMatch(/did 0 rows on 1 pages. 3 were done before.$/m);
  expect(shop.posts('/pack')).toEqual(['id=A-1', 'id=A-2', 'id=A-3']);
});

test('dsh-chrome run downloads only the new files of a list, in a browser that it launches', async () => {
  const [shop, folder] = [await serveShop(thisTest, { count: 4 }), await tempFolder(thisTest)];
  const file = join(folder, 'invoices.json');
  const steps = [
    { ...EACH_ORDER, onlyNew: true, steps: [inRow('link', 'Invoice'), { type: 'download' }] },
  ];
  writeFileSync(file, JSON.stringify({ url: `${shop.origin}/orders`, steps }));
  const env = { DSH_HOME: folder, HOME: folder, USERPROFILE: folder };
  const saved = async () => {
    const { stdout } = await cli(
      ['run', file, '--json', ...LAUNCH_FLAGS, '--allow', `${shop.origin}=act+downloads`],
      env,
    ).finished;
    return JSON.parse(stdout).result.outputs.map(
      ({ value }) => `${basename(value)}: ${readFileSync(value)}`,
    );
  };
  expect(await saved()).toEqual(
    [1, 2, 3, 4].map((number) => `A-${number}.txt: Invoice A-${number}`),
  );
  shop.addOrder(5);
  expect(await saved()).toEqual(['A-5.txt: Invoice A-5']);
});

test('a loop that collects is its own check, and its rehearsal says what it has tried', async () => {
  const { shop, agent } = await shopWithAgent();
  const develop = (action, args) => agent.call('automation.develop', { action, ...args });
  await develop('save', { name: 'Orders', url: `${shop.origin}/orders`, steps: [EACH_ORDER] });
  expect(await develop('rehearse', { id: 'orders' })).toMatch(/tried on 6 rows[^]*It has passed/);
});

test('a recipe of many steps outlasts the time of one call', async () => {
  const agent = await stage.newAgent(['--config', await configFile({ toolTimeoutMs: 1000 })]);
  const steps = Array.from({ length: 60 }, () => ({ type: 'wait', seconds: 0.03 }));
  expect(await agent.call('automation.run_recipe', { url: stage.a.origin, steps })).toContain(
    '60 wait. Effects: none',
  );
});

test("an agent's upload and change of tab are drafted, and a rehearsal is enough to activate the draft", async () => {
  const folder = await tempFolder(thisTest);
  for (const name of ['a.txt', 'b.txt']) writeFileSync(join(folder, name), `Text of ${name}`);
  const agent = await startAgent(thisTest, { env: stage.home.env, cwd: folder });
  const form = stage.a.page(
    '<form method="post" action="/paper" enctype="multipart/form-data"><input type="file" name="f" aria-label="Paper"><button>Hand in</button></form>',
  );
  await agent.open(stage.a.page(`<a href="${form}" target="_blank">Form</a>`));
  await agent.click('Form');
  const view = await agent.call('target.select', { tab: 'tab2' });
  await stage.allowing(
    agent.act(
      { type: 'upload', ref: refIn(view, 'button', 'Paper'), files: ['a.txt'] },
      { type: 'click', ref: refIn(view, 'button', 'Hand in') },
    ),
  );
  const develop = (action, args) => agent.call('automation.develop', { action, ...args });
  expect(
    await develop('draft_from_journal', {
      name: 'Hand in',
      postconditions: [{ text: 'Received' }],
    }),
  ).toMatch(/"type":"file"[^]*"type":"tab","to":"new"[^]*Rehearse it/);
  const inputs = { file: 'b.txt' };
  expect(await stage.allowing(develop('rehearse', { id: 'hand-in', inputs }))).toMatch(
    /stopped at step 4, and sent nothing[^]*b\.txt/,
  );
  await showView(stage.panel, 'Recipes');
  const card = stage.panel.locator('.recipe', { hasText: 'Hand in' });
  await card.locator('summary').click();
  await card.getByRole('button', { name: 'Activate' }).click();
  await stage.panel.getByText('Run unattended').waitFor();
  expect(await stage.allowing(agent.call('automation.run', { id: 'hand-in', inputs }))).toContain(
    'Checks: passed',
  );
  expect(stage.a.posts('/paper')).toEqual([
    expect.stringContaining('Text of a.txt'),
    expect.stringContaining('Text of b.txt'),
  ]);
});

describe('whatever the mode, a rehearsal sends nothing by', () => {
  const post = "fetch('/change', { method: 'POST', body: 'note=7' })";
  test.each([
    [
      'a script',
      `<button onclick="${post}">Keep</button>`,
      /would have sent[^]*POST .*\/change\nnote: 7/,
    ],
    [
      'a late timer',
      `<button onclick="setTimeout(() => ${post}, 1200)">Keep</button>`,
      /would have sent/,
    ],
    ['a worker', `<button onclick="new Worker('/worker.js')">Keep</button>`, /would have sent/],
    [
      'a socket',
      `<script>socket = new WebSocket('/live')</script><button onclick="socket.send('{&quot;type&quot;:&quot;update&quot;}')">Keep</button>`,
      /WebSocket/,
    ],
    [
      'a tab that it opens',
      '<a href="/popup" target="_blank"><button>Keep</button></a>',
      /would have sent/,
    ],
    ['an address', `<a href="/items/7/delete"><button>Keep</button></a>`, /GET .*\/delete/],
    [
      'a queue for later',
      `<button onclick="fetch('/queued')">Delete</button>`,
      /would have pressed[^]*Delete/,
    ],
    [
      'a question',
      `<button onclick="confirm('Delete it?') && fetch('/queued')">Keep</button>`,
      /stopped at step 2/,
    ],
    [
      'leaving the page',
      `<button onclick="onbeforeunload = (event) => event.preventDefault(); onpagehide = () => navigator.sendBeacon('/change')">Keep</button>`,
      /ran to its end/,
    ],
  ])('%s', async (name, html, said) => {
    const worker = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(post);
    const [site, agent] = [
      await stage.newSite({
        '/': html,
        '/worker.js': worker,
        // It comes later than a step waits for a new tab.
        '/popup': async (_request, response) => {
          await sleep(2000);
          response
            .writeHead(200, { 'content-type': 'text/html' })
            .end("<script>fetch('/items/7/delete', { method: 'POST' })</script>");
        },
      }),
      await stage.newAgent(),
    ];
    await setMode(stage.panel, 'autonomous');
    await addRule(stage.panel, site.origin, 'act');
    const steps = [
      { type: 'click', selector: 'button' },
      ...(name === 'a question' ? [{ type: 'dialog', accept: true }] : []),
    ];
    await agent.call('automation.develop', {
      action: 'save',
      name,
      url: site.origin,
      steps,
      postconditions: [{ selector: 'button' }],
    });
    expect(
      await agent.call('automation.develop', { action: 'rehearse', id: name.replaceAll(' ', '-') }),
    ).toMatch(said);
    await expect
      .poll(async () =>
        (await stage.chrome.targets('page')).filter(({ url }) => url.startsWith(site.origin)),
      )
      .toEqual([]);
    await sleep(200);
    expect([...site.changes(), ...site.requests.filter(({ path }) => path === '/queued')]).toEqual(
      [],
    );
    expect(await cardsIn(stage.panel).count()).toBe(0);
  });
});
