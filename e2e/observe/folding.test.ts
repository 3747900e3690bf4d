import { beforeAll, expect, test } from 'vitest';
import { launchAgent, refIn } from '../support/agent.ts';
import { configFile } from '../support/home.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { cli } from '../support/processes.ts';
import { linesOf } from '../support/reading.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { MENU, serveSite } from '../support/site.ts';

const shared = sharedScope();
let site;
let other;
let agent;
let chrome;
let home;

beforeAll(async () => {
  site = await serveSite(shared, 'a.test', {}, `${MENU}<main><h1>A section</h1></main>`);
  other = await serveSite(shared, 'b.test');
  ({ agent, chrome, home } = await chromeWithAgent(shared, [site, other], [], { isRelaxed: true }));
});

const page = (main = '', bar = '') => site.page(`${MENU}${bar}<main><h1>Page</h1>${main}</main>`);
const click = (view, role, name) => ({ type: 'click', ref: refIn(view, role, name) });
const stateIn = (view) => /stateId: (\S+)/.exec(view)[1];
const visits = () => site.requests.splice(0).map(({ method, url }) => `${method} ${url}`);

/** In a new tab, so that no earlier test's views are held. */
async function begin(url = page()) {
  const view = await agent.open(url, { newTab: true });
  expect(view).toContain('mode: full');
  return view;
}

test('the old refs of the menu work after a call that shows only what find has matched', async () => {
  const first = await begin();
  expect(await agent.open(page('<p>Second'), { find: 'Second' })).toContain('1 matching line');
  visits();
  expect(await agent.act(click(first, 'link', 'Customers'))).toContain(`from ${stateIn(first)}`);
  expect(visits()).toEqual(['GET /customers']);
});

test('the menu is one line on the next page, and its old refs work there', async () => {
  const first = await begin();
  const second = await agent.open(page('<p>Second'));
  const [from, to] = ['Overview', 'Preferences'].map((name) => refIn(first, 'link', name));
  expect(second).toContain('mode: folded');
  expect(linesOf(second)).toEqual([
    `» Not repeated from ${stateIn(first)}, refs still work: [${from}] "Overview" to [${to}] "Preferences"`,
    '# Page',
    'Second',
  ]);
  const recalled = await agent.call('evidence.recall', { observationId: stateIn(second) });
  expect(recalled).toContain('link "Customers"');
  expect(await agent.observe()).toContain('mode: nochange');
  visits();
  expect(await agent.act(click(first, 'link', 'Customers'))).toContain(`from ${stateIn(first)}`);
  expect(visits()).toEqual(['GET /customers']);
  expect(linesOf(await agent.observe({ full: true }))[0]).toBe(linesOf(first)[0]);
});

test('what has changed is shown, and its old ref is stale', async () => {
  const bar = (count, cart) =>
    `<nav><a href="/mail">Mail ${count}</a> <a href="${cart}">Cart</a></nav>`;
  const first = await begin(page('', bar(3, '/cart/1')));
  const current = MENU.replace('href="/preferences"', '$& aria-current="page"');
  const second = await agent.open(site.page(current + bar(4, '/cart/2')));
  expect(second).toMatch(/folded[^]*link "Preferences" current[^]*link "Mail 4"[^]*link "Cart"/);
  visits();
  for (const name of ['Preferences', 'Mail 3', 'Cart']) {
    expect(await agent.act(click(first, 'link', name))).toMatch(/^TARGET_STALE/);
  }
  expect(visits()).toEqual([]);
});

test('of the buttons in a header, only one that sends the very same keeps its ref', async () => {
  const record = (id) => {
    site.routes[`/records/${id}/`] = `${MENU}<header>
      <form method="post" action="/theme"><input type="hidden" name="to" value="dark"><button>Dark</button></form>
      <form method="post" action="/flag"><input type="hidden" name="id" value="${id}"><button>Flag</button></form>
      <form method="post"><button>Pin</button></form>
      <form method="post" action="/any"><button formaction="hide">Hide</button></form>
      <form method="post" action="/current"><button>Edit</button></form>
      <form method="post" action="/note"><input aria-label="Note"><button>Go</button></form>
      <button onclick="fetch(location, { method: 'POST' })">Snooze</button>
      <a href="#" onclick="fetch(location, { method: 'POST' })">Mute</a>
      <a href="/records" data-record="${id}">Copy</a> <a href="/current">Delete</a>
      </header><main><h1>Record</h1><a href="/a">First</a> <a href="/b">Second</a> <a href="/c">Third</a></main>`;
    return `${site.origin}/records/${id}/`;
  };
  const first = await begin(record(1));
  const second = await agent.open(record(2));
  visits();
  const own = {
    button: ['Flag', 'Pin', 'Hide', 'Edit', 'Go', 'Snooze'],
    link: ['Mute', 'Copy', 'Delete', 'Second'],
    textbox: ['Note'],
  };
  for (const [role, names] of Object.entries(own)) {
    for (const name of names) {
      expect(refIn(second, role, name), name).not.toBe(refIn(first, role, name));
      expect(await agent.act(click(first, role, name)), name).toMatch(/^TARGET_STALE/);
    }
  }
  expect(visits()).toEqual([]);
  await agent.act(click(first, 'button', 'Dark'));
  expect(site.posts('/theme')).toEqual(['to=dark']);
});

test('no ref passes to the same page loaded again, to another site, or to another tab', async () => {
  const first = await begin();
  const reloaded = await agent.call('target.reload');
  expect(reloaded).toContain('mode: full');
  expect(await agent.act(click(first, 'link', 'Orders'))).toMatch(/^TARGET_STALE/);
  const away = await agent.open(other.page(`<base href="${site.origin}">${MENU}`));
  expect(away).toContain('mode: full');
  expect(await agent.act(click(reloaded, 'link', 'Orders'))).toMatch(/^TARGET_STALE/);

  const inOne = await begin();
  await agent.open(page());
  await begin();
  visits();
  expect(await agent.act(click(inOne, 'link', 'Orders'))).toMatch(/^TARGET_STALE: .* is from tab/);
  expect(visits()).toEqual([]);
});

test('a step after a navigation in the same batch finds an old ref stale', async () => {
  const first = await begin();
  visits();
  const result = await agent.act(click(first, 'link', 'Orders'), click(first, 'link', 'Reports'));
  expect(result).toMatch(/^TARGET_STALE[^]*Stopped at step 2/);
  expect(visits()).toEqual(['GET /orders']);
});

test('the refs work after Back, after a reading of the new page, and after the worker has stopped', async () => {
  const first = await begin(page('<button onclick="fetch(`/counted`)">Count</button>'));
  await agent.open(page());
  const back = await agent.call('target.back');
  expect(back).toContain('mode: folded');
  visits();
  await agent.act(click(back, 'button', 'Count'), click(first, 'link', 'Invoices'));
  expect(visits()).toEqual(['GET /counted', 'GET /invoices']);

  await chrome.inPage(`${site.origin}/invoices`, `location = '/elsewhere'`);
  await expect.poll(() => agent.observe({ find: 'A section' })).toContain('/elsewhere');
  expect(await agent.observe()).toContain('mode: folded');
  await chrome.stopWorker();
  visits();
  const afterStop = await agent.act(click(first, 'link', 'Reports'));
  expect(visits()).toEqual(['GET /reports']);
  expect(afterStop).toMatch(/mode: full[^]*link "Customers"/);
});

test('a change to a folded line is a diff of that whole line', async () => {
  const first = await begin();
  const mark = `document.querySelector('[href$=orders]').ariaCurrent = 'page'`;
  const second = await agent.open(
    page(`<button onclick="${mark}">Mark</button>${'<p>Some words'.repeat(20)}`),
  );
  const [menu] = linesOf(first);
  expect(linesOf(await agent.act(click(second, 'button', 'Mark')))).toEqual([
    `-| ${menu}`,
    `+| ${menu.replace('"Orders"', '$& current')}`,
  ]);
});

test('a move within one document is folded too', async () => {
  const move = `history.pushState(0, '', '/next'); this.parentNode.innerHTML = '<p>New words'.repeat(30)`;
  const first = await begin(
    page(`<button onclick="${move}">On</button>${'<p>Old words'.repeat(30)}`),
  );
  expect(await agent.act(click(first, 'button', 'On'))).toContain('mode: folded');
  visits();
  await agent.act(click(first, 'link', 'Orders'));
  expect(visits()).toEqual(['GET /orders']);
});

test("an editor's toolbar is folded with no refs, and a locator finds its buttons", async () => {
  const tools = 'Bold Italic Quote Code Link List Table Picture Rule Task Emoji Heading'.split(' ');
  const editor = (id) =>
    page(
      tools.map((name) => `<button onclick="fetch('/${name}/${id}')">${name}</button>`).join(''),
    );
  const first = await begin(editor(1));
  expect(await agent.open(editor(2))).toContain('not the old refs: buttons "Bold" to "Heading"');
  visits();
  expect(await agent.act(click(first, 'button', 'Quote'))).toMatch(/^TARGET_STALE/);
  await agent.act({ type: 'click', locator: { role: 'button', name: 'Quote' } });
  expect(visits()).toEqual(['GET /Quote/2']);
});

test('a program gets every line from call --json', async () => {
  const call = (...args) => cli(['call', ...args], home.env).finished;
  thisTest.defer(() => call('--end'));
  const open = (...flags) => call('target.open', JSON.stringify({ url: page() }), ...flags);
  const first = (await open()).stdout;
  const { observation } = JSON.parse((await open('--json')).stdout).result;
  expect(observation).toMatchObject({ mode: 'full', lines: linesOf(first) });
  expect((await open()).stdout).toContain('mode: folded');
});

test.each([
  [2, 'full folded folded full folded'],
  [0, 'full full full full full'],
])('with maxContextDeltas at %i, the views are %s', async (maxContextDeltas, modes) => {
  const own = await launchAgent(
    thisTest,
    [site],
    ['--config', await configFile({ maxContextDeltas })],
  );
  const views = [];
  while (views.length < 5) views.push(await own.open(page()));
  expect(views.map((view) => /mode: (\w+)/.exec(view)[1]).join(' ')).toBe(modes);
});
