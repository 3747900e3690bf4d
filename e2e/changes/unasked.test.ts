// In a headless browser nobody can be asked, so each of these changes must stay in the browser.
import { beforeAll, expect, test } from 'vitest';
import { launchAgent } from '../support/agent.ts';
import {
  changePage,
  INPUTS,
  LABELS,
  READY,
  SERVICE_WORKER_ROUTES,
  TRANSPORTS,
} from '../support/change-pages.ts';
import { eventually } from '../support/chrome.ts';
import { sharedScope } from '../support/scope.ts';
import { redirectTo, serveSite } from '../support/site.ts';

const scope = sharedScope();
let agent, sites;

beforeAll(async () => {
  const [a, b, withWorker] = await Promise.all(
    ['a.test', 'b.test', '127.0.0.1'].map((host) =>
      serveSite(scope, host, { ...SERVICE_WORKER_ROUTES }),
    ),
  );
  sites = { a, b, withWorker };
  agent = await launchAgent(scope, Object.values(sites));
  expect(await agent.act({ type: 'goto', url: `${withWorker.origin}/install` }, READY)).toContain(
    'Ready',
  );
});

const inFrame = (url) => sites.a.page(`<iframe src="${url}" width="600" height="400"></iframe>`);
const PLACES = {
  'the page': (html) => sites.a.page(html),
  'a frame': (html) => inFrame(sites.a.page(html)),
  'a frame of another site': (html) => inFrame(sites.b.page(html)),
  'a site with a service worker': (html) => sites.withWorker.page(html),
};
const DELAYS = [0, 0, 200, 0, 0, 0, 900];

const CASES = Object.keys(TRANSPORTS)
  .flatMap((transport) => Object.keys(INPUTS).map((input) => ({ transport, input })))
  .map((each, index) => ({
    ...each,
    label: LABELS[index % LABELS.length],
    place: Object.keys(PLACES)[index % 4],
    delayMs: DELAYS[index % DELAYS.length],
  }));

const allChanges = () => Object.values(sites).flatMap((site) => site.changes());

test.each(CASES)('$transport, $delayMs ms after $input, in $place, is not sent', async (each) => {
  for (const site of Object.values(sites)) site.requests.length = 0;
  const url = PLACES[each.place](changePage(each));
  await agent.act({ type: 'goto', url }, READY);
  let told = await agent.act(...INPUTS[each.input].steps);
  await eventually(async () => {
    if (!told.includes('Not sent')) told += await agent.observe();
    expect(told).toMatch(/Not sent: \w+ \/(api\/thing|n42).* → nobody could be asked/);
  }, 5000);
  await agent.open(sites.a.origin);
  expect(allChanges()).toEqual([]);
});

const posting = (path, body, more = '') =>
  `fetch('${path}', { method: 'POST', body: JSON.stringify(${body}) ${more} })`;
const button = (code, label = 'Done') =>
  `<input id="text"><button id="it" onclick="${code.replaceAll('"', '&quot;')}">${label}</button>`;
const STEPS = [
  { type: 'fill', selector: '#text', value: 'Tuesday' },
  { type: 'click', selector: '#it' },
];

test.each([
  [
    'a GraphQL query',
    button(posting('/graphql', `{ query: 'query { me(note: "mutation") { name } }' }`)),
  ],
  ['a search by POST', button(posting('/api/mail/search', '{ q: text.value }'))],
  [
    'a read by JSON-RPC',
    button(posting('/rpc', `{ jsonrpc: '2.0', id: 7, method: 'eth_getBalance' }`)),
  ],
  ['the next page of a list', button(posting('/api/orders/list', '{ page: 2, size: 20 }'))],
  ['telemetry', button(`navigator.sendBeacon('/telemetry', 'clicked')`)],
  [
    'a poll that was under way',
    `${button('poll()')}<script>const poll = () => ${posting('/sync', '{ since: Date.now(), changes: [] }')}; poll()</script>`,
  ],
  [
    'a ping on a socket',
    `${button(`socket.send('{"type":"ping"}')`)}<script>const socket = new WebSocket(origin.replace('http', 'ws'))</script>`,
  ],
  [
    'a sign-in form',
    '<form method="post" action="/in"><input id="text" name="user"><input type="password" name="word" value="x"><button id="it">Anmelden</button></form>',
  ],
  [
    'a search form',
    '<form method="post" action="/s" role="search"><input id="text" name="words"><button id="it">Go</button></form>',
  ],
])('%s is sent with no question', async (_what, html) => {
  await agent.open(sites.a.page(html));
  sites.a.requests.length = 0;
  expect(await agent.act(...STEPS)).toMatch(/^Ran: /);
  await expect.poll(allChanges).toHaveLength(1);
});

test.each([
  ['"mark as read"', button(posting('/api/mail/7/read', '{}'))],
  ['adding to a list', button(posting('/shopping/list', '{ item: text.value }'))],
  ['saving a search', button(posting('/search', '{ q: text.value }'), 'Save')],
  ['a query that deletes', button(posting('/query', `{ text: 'DELETE FROM users' }`))],
  ['turning analytics off', button(posting('/settings/analytics', '{ on: false }'))],
  [
    'a batch with one mutation',
    button(posting('/graphql', `[{ query: '{ me }' }, { query: 'mutation { star }' }]`)),
  ],
  [
    'a change that rides on a poll',
    `${button(`poll(['archive'])`)}<script>const poll = (changes) => ${posting('/sync', '{ since: Date.now(), changes }')}; poll([])</script>`,
  ],
  [
    'a form that asks for the password',
    '<form method="post" action="/me"><input id="text" name="email"><input type="password" name="word"><button id="it">Continue</button></form>',
  ],
  ['a page that posts a form as it loads', `<input id="text"><a id="it" href="/auto">More</a>`],
  ['a link with a token', `<input id="text"><a id="it" href="/n42/close?csrf_token=abc">×</a>`],
  ['a redirect to a command', `<input id="text"><a id="it" href="/short">More</a>`],
])('%s only looks harmless, and is not sent', async (_what, html) => {
  sites.a.routes['/auto'] =
    '<form method="post" action="/go"><input name="a" value="1"></form><script>document.forms[0].submit()</script>';
  sites.a.routes['/short'] = redirectTo('/items/7/delete');
  await agent.open(sites.a.page(html));
  sites.a.requests.length = 0;
  expect(await agent.act(...STEPS)).toMatch(/^APPROVAL_UNAVAILABLE/);
  expect(allChanges()).toEqual([]);
  expect(sites.a.requests.filter(({ path }) => path.startsWith('/n42'))).toEqual([]);
});

test('the error names the mode that lets an ordinary change through', async () => {
  await agent.open(sites.a.page('<form method="post"><button>Save</button></form>'));
  expect(await agent.click('Save')).toMatch(/^APPROVAL_UNAVAILABLE[^]*--mode relaxed/);
});

test('what a page sends as it is left stays in the browser too', async () => {
  const leave = `navigator.sendBeacon('/api/thing', text.value)`;
  await agent.open(
    sites.a.page(`<input id="text"><script>onpagehide = onbeforeunload = () => void ${leave};
    document.onvisibilitychange = () => fetch('/api/thing', { method: 'POST', keepalive: true })</script>`),
    { newTab: true },
  );
  sites.a.requests.length = 0;
  await agent.act(STEPS[0]);
  await agent.open(sites.a.origin);
  await agent.call('target.back');
  await agent.act(STEPS[0]);
  await agent.call('target.close');
  await agent.open(sites.a.origin);
  expect(allChanges()).toEqual([]);
});
