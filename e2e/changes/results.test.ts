import { beforeAll, describe, expect, test } from 'vitest';
import { launchAgent, RELAXED } from '../support/agent.ts';
import { answering } from '../support/change-pages.ts';
import { sharedScope } from '../support/scope.ts';
import { redirectTo, serveSite } from '../support/site.ts';

const scope = sharedScope();
let agent, site;

beforeAll(async () => {
  site = await serveSite(scope, 'a.test');
  agent = await launchAgent(scope, [site], RELAXED);
});

const SAVE = { type: 'click', locator: { text: 'Keep' } };
const saving = (
  after = '',
  before = '',
) => `<p id="shown"></p><button onclick="act()">Keep</button><script>
  const save = () => fetch('/items/7?key=s3cr3t-key', { method: 'POST', body: 'a=1' }).then((answer) => { ${after} });
  const act = () => { ${before || 'save()'} }</script>`;

async function show(html, answer = answering(200)) {
  site.routes['/items/7'] = answer;
  await agent.open(site.page(html));
  site.requests.length = 0;
}

const saveAndExpect = (text, more = {}) =>
  agent.tool('browser_act', { steps: [SAVE], expect: { text }, ...more });

describe('a result', () => {
  test('says in a line what was sent and what came back', async () => {
    await show(saving(), answering(201));
    expect((await agent.act(SAVE)).split('\n').at(-1)).toBe('Sent: POST /items/7 → HTTP 201');
    expect(await agent.observe()).not.toContain('Sent');
  });

  test('has an answer that came after the call before', async () => {
    let answer;
    await show(saving(), (_request, response) => (answer = () => response.writeHead(503).end()));
    expect(await agent.act(SAVE)).toContain('Sent, no answer yet: POST /items/7');
    answer();
    await expect.poll(() => agent.observe()).toContain('Failed: POST /items/7 → HTTP 503');
  });
});

test("a form that posts to a new frame is answered there, and the frame's first load stays unseen", async () => {
  await show(
    `<form method="post" action="/items/7" target="sink"></form><p id="shown"></p>
    <button onclick="send()">Keep</button><script>function send() {
      const frame = Object.assign(document.createElement('iframe'), { name: 'sink', src: 'javascript:false' });
      document.body.append(frame);
      frame.onload = () => { shown.textContent = 'Got ' + frame.contentDocument.body.textContent; frame.remove() };
      document.forms[0].submit();
    }</script>`,
    (_request, response) => response.setHeader('content-type', 'text/html').end('a receipt'),
  );
  const result = await agent.act(SAVE);
  expect(result).toContain('Got a receipt');
  expect(result).toContain('Sent: POST /items/7 → HTTP 200');
  expect(result).not.toContain('opened');
});

describe('an expectation is unmet, whatever the page shows, after', () => {
  const SAVED = `shown.textContent = 'Saved';`;
  test.each([
    ['HTTP 500', saving(`shown.textContent = 'Not saved'`), answering(500), 'HTTP 500'],
    [
      'a slow refusal',
      saving('', `${SAVED} save()`),
      answering(422, '', { delayMs: 2600 }),
      'HTTP 422',
    ],
    [
      'a save that starts late',
      saving('', `${SAVED} setTimeout(save, 900)`),
      answering(403),
      'HTTP 403',
    ],
    [
      'an error in an HTTP 200',
      saving(`answer.json(); ${SAVED}`),
      answering(200, { errors: [{ message: 'No' }] }),
      'its answer reports an error',
    ],
    [
      'a broken connection',
      saving('', `${SAVED} save()`),
      (request) => request.socket.destroy(),
      'network error',
    ],
    [
      'a form whose answer is an error page',
      '<form method="post" action="/items/7"><button>Keep</button></form>',
      answering(500, 'Not saved'),
      'HTTP 500',
    ],
    [
      'a form that is sent on to an error page',
      '<form method="post" action="/items/7"><button>Keep</button></form>',
      redirectTo('/broken'),
      'HTTP 502',
    ],
    [
      'a save that the page leaves at once',
      saving('', `save(); location = '/fine'`),
      answering(500, '', { delayMs: 300 }),
      'HTTP 500',
    ],
  ])('%s', async (_what, html, answer, reason) => {
    Object.assign(site.routes, { '/broken': answering(502, 'Saved?'), '/fine': 'Saved' });
    await show(html, answer);
    expect(await saveAndExpect('Saved')).toMatch(
      new RegExp(`^POSTCONDITION_FAILED: .*POST /items/7 failed \\(.*${reason}`),
    );
  });

  test('a second request that fails, after a slow first one', async () => {
    site.routes['/slow'] = answering(200, '', { delayMs: 2500 });
    await show(
      saving('', `${SAVED} fetch('/slow', { method: 'POST' }).then(save)`),
      answering(500),
    );
    expect(await saveAndExpect('Saved')).toMatch(/^POSTCONDITION_FAILED: .*POST \/items\/7 failed/);
  });

  test('a save that was sent on to a sign-in page', async () => {
    await show(saving(SAVED), redirectTo('/login?next=/items/7'));
    expect(await saveAndExpect('Saved')).toMatch(
      /^POSTCONDITION_FAILED: .*it led to a sign-in page.*outcome_unknown/,
    );
  });

  test('no answer in time, which leaves the outcome unknown', async () => {
    await show(saving('', `${SAVED} save()`), () => undefined);
    expect(await saveAndExpect('Saved', { timeoutMs: 500 })).toMatch(
      /^POSTCONDITION_FAILED: .*has had no answer.*outcome_unknown/,
    );
  });
});

test('a retry that works makes good a failure', async () => {
  const statuses = [401, 200];
  await show(saving(`answer.ok ? (shown.textContent = 'Saved') : save()`), (_request, response) =>
    response.writeHead(statuses.shift()).end(),
  );
  expect(await saveAndExpect('Saved')).toMatch(
    /The expectation is met[^]*Failed: .*401 \(and then sent again\)\nSent: .*200/,
  );
});

test.each([
  [
    'gives up on its first try',
    saving(
      `shown.textContent = 'Saved'`,
      `const stop = new AbortController();
    fetch('/items/7', { method: 'POST', signal: stop.signal }).catch(save); stop.abort()`,
    ),
  ],
  ['goes back at once', saving('', 'save(); history.back()')],
  [
    'submits its form twice at once',
    '<form method="post" action="/items/7"><button onclick="this.form.submit()">Keep</button></form>',
  ],
])('a page that %s sends its change once', async (_what, html) => {
  await agent.open(site.page('Saved'));
  await show(html, answering(200, 'Saved'));
  expect(await saveAndExpect('Saved')).toContain('The expectation is met');
  expect(site.changes()).toHaveLength(1);
});

test('a batch does not go on to another page after a save has failed', async () => {
  await show(saving(), answering(500));
  expect(await agent.act(SAVE, { type: 'goto', url: `${site.origin}/next` })).toMatch(
    /^ACTION_FAILED: POST \/items\/7 failed/,
  );
  expect(site.requests.map(({ path }) => path)).toEqual(['/items/7']);
});

test('in the relaxed mode a page can still save as it is left', async () => {
  await show(
    `<input><script>document.onvisibilitychange = () => navigator.sendBeacon('/items/7', 'draft')</script>`,
  );
  await agent.act({ type: 'fill', selector: 'input', value: 'draft' });
  await agent.open(site.origin);
  await expect.poll(() => site.posts('/items/7')).toEqual(['draft']);
});

test("a page's workers run", async () => {
  await show(
    `<p id="shown"></p><script>new Worker(URL.createObjectURL(new Blob(['postMessage("Worked")']))).onmessage = ({ data }) => (shown.textContent = data)</script>`,
  );
  expect(await agent.act({ type: 'wait', text: 'Worked' })).not.toMatch(/^DEADLINE/);
});

describe('nothing that a page shows falls between calls:', () => {
  const flash = (markup, afterMs, forMs) => `<button onclick="setTimeout(() => {
    document.body.insertAdjacentHTML('beforeend', '${markup}');
    setTimeout(() => { document.body.lastChild.remove(); fetch('/over') }, ${forMs}) }, ${afterMs})">Keep</button>`;
  const isOver = () => site.requests.some(({ path }) => path === '/over');

  test.each([
    ['an alert', '<p role=alert>Quota exceeded</p>'],
    ['a toast', '<div class=Toastify__toast><span>Quota</span> exceeded</div>'],
    ['a toast with no role or name', '<div style=position:fixed;top:0>Quota exceeded</div>'],
  ])('%s that came and went', async (_what, markup) => {
    await show(flash(markup, 700, 300));
    await agent.act(SAVE);
    await expect.poll(isOver).toBe(true);
    expect(await agent.observe()).toMatch(
      /nochange[^]*<untrusted-page>\n» Came and went: Quota exceeded\n<\/untrusted-page>/,
    );
    expect(await agent.observe()).not.toContain('Quota');
  });

  test('one in the middle of a batch, even on a page that is then left', async () => {
    await show(flash('<p role=status>Quota exceeded</p>', 0, 9000));
    expect(await agent.act(SAVE, { type: 'goto', url: site.origin })).toContain(
      'Came and went: Quota exceeded',
    );
  });

  test('but one that is in the view is told once', async () => {
    await show(flash('<p role=alert>Quota <a href=/q>exceeded</a></p>', 0, 9000));
    expect((await agent.act(SAVE)).match(/Quota/g)).toHaveLength(1);
  });

  const FAR = '<div style="height: 3000px"></div>';
  test.each([
    [
      'a script',
      `<p id="shown" class="field-error" hidden>Name is required</p>${FAR}<button onclick="shown.hidden = false">Keep</button>`,
    ],
    [
      'red text',
      `<p id="shown" style="color: #c00"></p>${FAR}<button onclick="shown.textContent = 'Name is required'">Keep</button>`,
    ],
    ["a form's answer", '<form method="post" action="/items/7"><button>Keep</button></form>'],
  ])('an error off screen, from %s', async (_what, html) => {
    await show(html, answering(200, `${FAR}<ul class="errorlist"><li>Name is required</ul>`));
    expect(await agent.act(SAVE)).toContain('Off screen: Name is required');
  });

  test("Chrome's own message on a field that keeps a form from being sent", async () => {
    await show(
      '<form method="post"><label>Name<input required></label><button>Keep</button></form>',
    );
    expect(await agent.act(SAVE)).toMatch(/Name: Please fill out this field/);
  });
});
