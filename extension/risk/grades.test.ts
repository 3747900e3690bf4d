import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RISKS } from '../messages/changes.ts';
import { learn } from './background.ts';
import { endpointOf, readChange } from './change.ts';
import { gradeOf } from './grades.ts';

const SITE = 'https://app.example.com';

/** `line` is a method and an address. */
function changeOf(line, body = undefined) {
  const [method, address] = line.split(' ');
  return readChange({
    transport: method === 'WebSocket' ? 'socket' : 'request',
    method,
    url: new URL(address, SITE).href,
    body:
      body === undefined
        ? undefined
        : { text: typeof body === 'string' ? body : JSON.stringify(body) },
  });
}

const graded = (change, more = {}) =>
  gradeOf(change, { site: SITE, sender: SITE, control: {}, entries: [], background: [], ...more });

test.each([
  ['POST /items/7', { title: 'A' }, 'ordinary'],
  ['POST /admin/posts/7/comments', { text: 'A' }, 'ordinary'],
  ['PUT /users/7', { name: 'A', mail: 'B', age: 3, city: 'C', role: 'user' }, 'ordinary'],
  ['POST /mail/7/read', undefined, 'ordinary'],
  ['POST /rpc', { method: 'getOrCreateUser' }, 'ordinary'],
  ['POST /graphql', { operationName: 'StarRepo', extensions: {} }, 'ordinary'],
  ['POST /meetings/sessions', { title: 'A' }, 'ordinary'],
  ['WebSocket /ws', '42["move",{"id":7}]', 'ordinary'],
  ['POST /account/2fa/disable', undefined, 'stop'],
  ['POST /admin/users/7/login', { user: 7 }, 'ordinary'],
  ['POST /api/integrations', { name: 'A', refresh_token: 'b' }, 'ordinary'],
  ...[
    '/expenses/7/validate',
    '/api/poll',
    '/contact-query',
    '/saved-search',
    '/search-replace',
    '/list-item',
    '/api/track/like',
    '/invoices/in_1Abc/collect',
    'https://x.my.salesforce.com/case',
  ].map((path) => [`POST ${path}`, {}, 'ordinary']),
  ['POST /api/query', { sql: '-- fix\nDELETE FROM users' }, 'run'],
  ['POST /api/alerts', { name: 'A', query: '{app="web"}' }, 'ordinary'],
  ['WebSocket /ws', '42["chat","hello"]', 'ordinary'],
  ['WebSocket /ws', { action: 'unsubscribe', list: 7 }, 'delete'],
  ['DELETE https://sentry.io/api/0/projects/a/', undefined, 'delete'],
  ['DELETE /items/7', undefined, 'delete'],
  ['POST /items/7', '_method=delete', 'delete'],
  ['PATCH /items/7', { deleted: true }, 'delete'],
  ['POST /search/delete', undefined, 'delete'],
  ['POST /graphql', { query: 'mutation GetIt { x: deleteRepo(id: 7) }' }, 'delete'],
  ['POST /x', { iban: 'DE89', amount: 49 }, 'pay'],
  ['POST /v1/transfers', {}, 'pay'],
  ['POST /x', { to: ['a@b.c'], subject: 'Hi' }, 'send'],
  ['PATCH /posts/7', { status: 'published' }, 'publish'],
  ['PATCH /users/7', { isAdmin: true }, 'access'],
  ['PUT /repos/7/collaborators', {}, 'access'],
  ['POST /api/shutdown', undefined, 'stop'],
  ['WebSocket /ws', { header: { msg_type: 'execute_request' } }, 'run'],
  ['POST /graphql', { query: '{ payments(note: "mutation {") { id } }' }, 'harmless'],
  ['POST /graphql', { operationName: 'InboxQuery', extensions: {} }, 'harmless'],
  ['POST /api/getPayments', {}, 'harmless'],
  ['POST /api/login', { user: 'a', password: 'b' }, 'harmless'],
  ['POST /oauth/token', 'grant_type=refresh_token&refresh_token=a', 'harmless'],
  ['POST https://www.google-analytics.com/g/collect', 'en=purchase', 'harmless'],
  ['POST https://o1.ingest.sentry.io/api/7/envelope/', 'x', 'harmless'],
  ['WebSocket /ws', '3', 'harmless'],
  ['WebSocket /ws', { type: 'subscribe', channel: 'news' }, 'harmless'],
  ['WebSocket /ws', [null, '5', 'phoenix', 'heartbeat', {}], 'harmless'],
])('%s with %j is %s', async (line, body, grade) => {
  expect(graded(await changeOf(line, body))).toBe(grade);
});

test("an analytics company's hosts are no telemetry on its own site, or when they are sent what was typed", async () => {
  const change = await changeOf('POST https://api.segment.io/v1/sources', { name: 'My shop' });
  const [site, entries] = [
    'https://app.segment.com',
    [{ label: 'Name', name: 'n', value: 'My shop' }],
  ];
  expect([{}, { site, sender: site }, { entries }].map((more) => graded(change, more))).toEqual([
    'harmless',
    'ordinary',
    'ordinary',
  ]);
});

test('what a page was sending by itself is harmless, while its values stay its own', async () => {
  const background = [];
  for (const tick of [1, 2]) {
    learn(background, await changeOf('POST /sync', { tick, count: 1, done: false }));
  }
  const bodies = [{}, { count: 2 }, { done: true }, { more: 1 }].map((more) => ({
    tick: 9,
    count: 1,
    done: false,
    ...more,
  }));
  const changes = await Promise.all(bodies.map((body) => changeOf('POST /sync', body)));
  expect(changes.map((change) => graded(change, { background }))).toEqual([
    'harmless',
    'ordinary',
    'ordinary',
    'ordinary',
  ]);
});

test('the same request about another record is not what the page was sending', async () => {
  const background = [];
  for (const line of ['POST /mail/7/read', 'POST /workspaces/7/members']) {
    learn(background, await changeOf(line, { page: 1 }));
  }
  for (const id of [1, 2]) learn(background, await changeOf('POST /cart', { id }));
  const changes = await Promise.all([
    changeOf('POST /mail/9/read', { page: 1 }),
    changeOf('POST /workspaces/7/members', { user: 9 }),
    changeOf('POST /cart', { id: 3 }),
  ]);
  expect(changes.map((change) => graded(change, { background }))).not.toContain('harmless');
});

test('a page that a click has led to may not finish its work unasked', async () => {
  const changes = await Promise.all(
    ['POST /api/boot', 'POST /invitations/accept', 'POST /mail/7/send'].map((line) =>
      changeOf(line),
    ),
  );
  expect(
    changes.map((change) => graded(change, { control: undefined, followsInput: true })),
  ).toEqual(['harmless', 'ordinary', 'send']);
});

test("a socket's arguments are no part of its kind", async () => {
  expect(
    endpointOf(await changeOf('WebSocket /ws', '42["login","alice","hunter2"]')).operation,
  ).toBe('login');
});

test('a page that has had no input may send all but the gravest', async () => {
  const changes = await Promise.all(
    ['POST /api/boot', 'POST /api/send', 'POST /unsubscribe'].map((line) => changeOf(line)),
  );
  expect(changes.map((change) => graded(change, { control: undefined }))).toEqual([
    'harmless',
    'harmless',
    'delete',
  ]);
});

test.each([
  ['POST /repos/acme/issues/42/labels', '/repos/acme/issues/*/labels'],
  ['POST /k/0b9f7c1e-52aa-4d6e-9c1b-7d3a5e8f2b10/run', '/k/*/run'],
  ['PUT /files/notes.txt', '/files/*'],
  ['POST /v2/index.php', '/v2/index.php'],
  ['POST https://api.example.com/users/ann@example.com', 'api.example.com/users/*'],
])('the kind of %s has the path %s', async (line, path) => {
  expect(endpointOf(await changeOf(line), SITE).path).toBe(path);
});

test('a retry is the same change whatever its tokens, and other values make another', async () => {
  const bodies = [{}, { requestId: 'b', csrf: 'b' }, { sum: 2 }].map((more) => ({
    sum: 1,
    requestId: 'a',
    csrf: 'a',
    ...more,
  }));
  const [first, retry, other] = await Promise.all(bodies.map((body) => changeOf('POST /x', body)));
  expect([retry.digest === first.digest, other.digest === first.digest]).toEqual([true, false]);
});

const anyLine = fc
  .tuple(fc.constantFrom('POST', 'PUT', 'DELETE', 'WebSocket'), fc.webPath())
  .map(([method, path]) => `${method} /a${path}`);
const anyBody = fc.oneof(fc.json(), fc.string());

test("a control's words never lower a grade", async () => {
  await fc.assert(
    fc.asyncProperty(anyLine, anyBody, fc.constantFrom(...RISKS), async (line, body, risk) => {
      const change = await changeOf(line, body);
      const raised = graded(change, { control: { risk } });
      expect(raised === 'harmless' ? graded(change) : RISKS.includes(raised)).toBe(
        raised === 'harmless' ? 'harmless' : true,
      );
    }),
  );
});

test('a binary message is judged by the JSON that it frames, and is no other for having its size', async () => {
  const framed = (type) =>
    readChange({
      transport: 'socket',
      method: 'WebSocket',
      url: SITE,
      body: { bytes: 60, asText: `\u0005\u0000shell{"msg_type":"${type}"}{}{"code":"1"}` },
    });
  const [running, other] = await Promise.all(['execute_request', 'exercise_update'].map(framed));
  const background = [];
  learn(background, other);
  expect([running, other].map((change) => graded(change, { background }))).toEqual([
    'run',
    'harmless',
  ]);
});

test('a body that is nested without end, or huge, is still taken apart', async () => {
  const deep = await changeOf('POST /x', '['.repeat(3000) + ']'.repeat(3000));
  const wide = await changeOf(
    'POST /x',
    Array.from({ length: 100_000 }, () => 1),
  );
  expect([deep.fields.length, wide.isCut, graded(wide)]).toEqual([1, true, 'ordinary']);
});
