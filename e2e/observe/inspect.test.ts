import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { launchAgent } from '../support/agent.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = actingAgent(['--mode', 'unrestricted']);
const { show } = stage;
const requests = (args) => stage.agent.call('inspect.requests', args);
const messages = (args) => stage.agent.call('inspect.console', args);
const json =
  (value, status = 200, headers = {}) =>
  (_request, response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify(value));

test('the answer to a search is read as JSON, whether it came before the call or after', async () => {
  let answerLate;
  stage.site.routes['/api/now'] = json({ hits: ['lamp'] });
  stage.site.routes['/api/late'] = (...exchange) =>
    (answerLate = () => json({ hits: ['desk'] })(...exchange));
  await show(`<button onclick="fetch('/api/now?q=l'); fetch('/api/late')">Search</button>`);
  await stage.agent.click('Search');
  expect(await requests({ urlContains: '/api/now', waitTimeoutMs: 5000 })).toContain(
    '{"hits":["lamp"]}',
  );
  const waiting = requests({ urlContains: '/api/late', waitTimeoutMs: 20_000 });
  answerLate();
  expect(await waiting).toContain('{"hits":["desk"]}');
  expect(await requests({ urlContains: '/api/now', waitTimeoutMs: 50 })).toMatch(/^DEADLINE/);
});

test('an action tells of the exception and the 500 that it caused, and both can be found', async () => {
  stage.site.routes['/api/save'] = json({ error: 'disk full' }, 500);
  await show(`<script>console.log('ready %s', 'now', { n: 1 });
    function save() { fetch('/api/save', { method: 'POST', body: 'x=1' }); Promise.reject(new RangeError('late')); null.total; }</script>
    <button onclick="save()">Keep</button>`);
  expect(await stage.agent.click('Keep')).toMatch(/errors: 2 .* failed requests: 1/);
  const errors = await messages({ level: 'error' });
  expect(errors).toMatch(/Uncaught TypeError: .*'total'[^]*\/page\d+:\d+:\d+/);
  expect(errors).toContain('Uncaught (in promise) RangeError: late');
  const rest = await messages({ onlyNew: true, clear: true });
  expect(rest).toContain('ready now {n: 1}');
  expect(rest).not.toContain('TypeError');
  expect(await messages()).not.toContain('ready');
  const failures = await requests({ status: '5xx', method: 'post' });
  const id = Number(/(\d+)\D+(500 )?POST/.exec(failures)[1]);
  expect(await requests({ id })).toMatch(/x=1[^]*disk full/);
  expect(await requests({ failed: true })).not.toContain('/page');
});

test('an error that every load of a site has is told once', async () => {
  const page = '<script>missingLibrary()</script><input aria-label="A"><p>Time: <input name="t_1">';
  expect(await show(page)).toMatch(/textbox "Time:"[^]*console errors: 1/);
  expect(await show(page)).not.toContain('console errors');
});

test("a cross-site frame's first request and message are captured", async () => {
  const inner = stage.other.page(
    `<script>fetch('/early'); console.warn('from the frame')</script>`,
  );
  await show(`<iframe src="${inner}"></iframe>`);
  expect(await requests({ urlContains: '/early', waitTimeoutMs: 20_000 })).toContain(
    stage.other.origin,
  );
  expect(await messages()).toContain('from the frame');
});

test('a password and a session cookie are in no output, the HAR included', async () => {
  const [password, cookie, bearer] = ['c@nary pass/1', 'canary-cookie-8842', 'canary-bearer-1717'];
  stage.site.routes['/start'] = json({}, 200, { 'set-cookie': `sid=${cookie}; Path=/` });
  stage.site.routes['/echo'] = (request, response, body) =>
    json({ got: body, from: request.headers.cookie.split('=')[1] })(request, response);
  await show(`<input type="password" aria-label="Word" id="word"><button onclick="go()">Try</button>
    <script>async function go() {
      await fetch('/start');
      console.log('typed', word.value, document.cookie);
      await fetch('/echo?w=' + encodeURIComponent(word.value) + '&access_token=canary-token', {
        method: 'POST', headers: { authorization: 'Bearer ${bearer}' }, body: new URLSearchParams({ w: word.value }) });
    }</script>`);
  await stage.act(
    { type: 'fill', locator: { label: 'Word' }, value: password },
    { type: 'click', locator: { text: 'Try' } },
  );
  const detail = await requests({ urlContains: '/echo', waitTimeoutMs: 20_000 });
  const har = readFileSync(
    /\/.*\.har|[A-Z]:\\.*\.har/.exec(await requests({ har: true, bodies: true }))[0],
    'utf8',
  );
  expect(detail).toContain('"got"');
  expect(JSON.parse(har).log.entries.at(-1).response.content.text).toContain('"got"');
  expect([detail, har, await requests(), await messages()].join()).not.toMatch(/nary/);
});

describe('a flood says what was dropped', () => {
  test('of console lines and requests', async () => {
    await show(`<script>for (let n = 1; n <= 3000; n++) console.log('line', n);
      (async () => { for (let n = 1; n <= 110; n++) await Promise.all(Array.from({ length: 10 }, () => fetch('/r?' + Math.random()))); document.body.append('Over'); })()</script><p>`);
    await stage.act({ type: 'wait', text: 'Over', timeoutMs: 30_000 });
    expect(await messages({ limit: 1 })).toMatch(
      /\d+ older .* dropped[^]*line 3000|line 3000[^]*\d+ older .*dropped/,
    );
    expect(await requests({ limit: 1 })).toMatch(/\d+ older .*dropped/);
  });

  test('of one response', async () => {
    stage.site.routes['/huge'] = json('x'.repeat(50_000_000));
    await show(`<script>fetch('/huge').then((response) => response.text())</script>`);
    expect(await requests({ urlContains: '/huge', waitTimeoutMs: 30_000 })).toMatch(
      /dropped: it is over 2/,
    );
  });
});

test('without the script level there are no bodies, and an ungranted frame shows nothing', async () => {
  const [site, other] = [
    await serveSite(thisTest, 'a.test', { '/api': json('the body') }),
    await serveSite(thisTest, 'b.test'),
  ];
  const agent = await launchAgent(thisTest, [site]);
  const inner = other.page(`<script>console.log('private'); fetch('/private')</script>`);
  await agent.open(site.page(`<iframe src="${inner}"></iframe><script>fetch('/api')</script>`));
  await expect.poll(() => other.requests).toHaveLength(2);
  const detail = await agent.call('inspect.requests', {
    urlContains: '/api',
    waitTimeoutMs: 20_000,
  });
  expect(detail).toContain('bodies need the script level');
  expect(detail).not.toContain('the body');
  expect(
    (await agent.call('inspect.requests')) + (await agent.call('inspect.console')),
  ).not.toContain('private');
  expect(await agent.call('script.evaluate', { expression: '1' })).toMatch(/^APPROVAL_UNAVAILABLE/);
  expect(await agent.call('script.run_builtin', { scriptId: 'links' })).toMatch(/^Result/);
});

test("another site's answer shows only as far as the page could read it, and a password that the person sent stays masked", async () => {
  const answer = (headers) => (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/plain', 'x-mark': 'theirs', ...headers })
      .end('their text');
  const [site, other] = [
    await serveSite(thisTest, 'a.test'),
    await serveSite(thisTest, 'b.test', {
      '/shut': answer(),
      '/open': answer({ 'access-control-allow-origin': '*' }),
    }),
  ];
  const agent = await launchAgent(thisTest, [`${site.origin}=script`]);
  const release = Promise.withResolvers();
  site.routes['/gate'] = (_request, response) => release.promise.then(() => response.end());
  await agent.open(
    site.page(`<form onsubmit="fetch('/in', { method: 'POST', body: 'p=' + p.value }); this.remove(); return false"><input type="password" id="p"></form>
    <script>fetch('${other.origin}/shut', { mode: 'no-cors' }); fetch('${other.origin}/open');
    fetch('/gate').then(() => { p.value = 'canary-word'; p.form.requestSubmit(); })</script>`),
  );
  release.resolve();
  await expect.poll(() => site.posts('/in')).toEqual(['p=canary-word']);
  const detail = (urlContains) =>
    agent.call('inspect.requests', { urlContains, waitTimeoutMs: 20_000 });
  expect(await detail('/shut')).not.toMatch(/their/);
  expect(await detail('/open')).toContain('their text');
  expect(await detail('/in')).toContain('p=***');
});
