import { beforeAll, describe, expect, test } from 'vitest';
import { refIn, startAgent } from '../support/agent.ts';
import { addRule, answerCard, cardsIn, setMode, showView } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, redirectTo, serveSite } from '../support/site.ts';

const shared = sharedScope();
let a;
let agent;
let chrome;
let home;
let panel;

beforeAll(async () => {
  a = await serveSite(shared, 'a.test');
  ({ agent, chrome, home, panel } = await chromeWithAgent(shared, [a], [], { isRelaxed: true }));
});

const newSite = () => serveSite(thisTest, 'b.test', { '/': `${COUNTER_PAGE}<p>Private to B` });
const otherAgent = (flags = []) => startAgent(thisTest, { env: home.env, flags });

async function answered(pending, button) {
  await answerCard(panel, button);
  return pending;
}

describe('a site card', () => {
  test('Once lasts while the tab stays on the site', async () => {
    const b = await newSite();
    expect(await answered(agent.open(b.origin), 'Once')).toContain('Private to B');
    expect(await agent.click('Count')).toContain('Clicked 1 times');
    await agent.open(a.origin);
    expect(await answered(agent.open(b.origin), 'Deny')).toMatch(/^USER_DENIED/);
  });

  test('This session grants no other session', async () => {
    const b = await newSite();
    await answered(agent.open(b.origin), 'This session');
    await agent.open(a.origin);
    expect(await agent.open(b.origin)).toContain('Private to B');
    expect(await answered((await otherAgent()).open(b.origin), 'Deny')).toMatch(/^USER_DENIED/);
  });

  test('Block refuses from then on, and asks nobody', async () => {
    const b = await newSite();
    expect(await answered(agent.open(b.origin), 'Block')).toMatch(
      /^POLICY_DENIED: The user has blocked/,
    );
    expect(await agent.open(b.origin)).toMatch(/^POLICY_DENIED/);
    expect(b.requests).toEqual([]);
  });

  test('read is one click away, and then a click needs another card', async () => {
    const b = await newSite();
    const opening = agent.open(b.origin);
    await cardsIn(panel).getByRole('radio').first().check();
    await answered(opening, 'This session');
    expect(await answered(agent.click('Count'), 'Deny')).toMatch(
      /^USER_DENIED: The user refused acting on/,
    );
    expect(b.posts('/click')).toEqual([]);
  });

  test('five parallel calls share one', async () => {
    const b = await newSite();
    const calls = Array.from({ length: 5 }, () => agent.open(b.origin));
    for (const text of await answered(Promise.all(calls), 'This session')) {
      expect(text).toContain('Private to B');
    }
  });

  test('bad arguments are refused before any card', async () => {
    const b = await newSite();
    expect(await agent.open(b.origin, { newtab: true })).toContain(
      'INVALID_ARGS: target.open: Unrecognized key: "newtab". Nothing was done.\nNext: Call again with {url: string, newTab?: boolean',
    );
    expect(await agent.call('target.opne', { url: b.origin })).toMatch(
      /^UNKNOWN_ACTION: .*\nNext: Did you mean target.open\?/,
    );
    expect(await cardsIn(panel).count()).toBe(0);
  });

  test('a cancelled call takes its card down', async () => {
    const b = await newSite();
    const controller = new AbortController();
    const pending = agent.tool('browser_open', { url: b.origin }, { signal: controller.signal });
    await cardsIn(panel).waitFor();
    controller.abort();
    await expect(pending).rejects.toThrow();
    await cardsIn(panel).waitFor({ state: 'detached' });
    expect(b.requests).toEqual([]);
  });

  test.each(['file:///etc/hosts', 'chrome://settings', 'javascript:alert(1)', 'data:text/html,x'])(
    'is never offered for %s',
    async (url) => expect(await agent.open(url)).toMatch(/^POLICY_DENIED: Only http and https/),
  );
});

describe('a way from a granted site to another', () => {
  const routes = {
    link: (b) => `<a href="${b.origin}">Go</a>`,
    redirect: (b) => `<a href="${a.page(redirectTo(b.origin))}">Go</a>`,
    script: (b) => `<button onclick="location = '${b.origin}'">Go</button>`,
    form: (b) => `<form method="post" action="${b.origin}"><button>Go</button></form>`,
    'link to a new tab': (b) => `<a target="_blank" href="${b.origin}">Go</a>`,
  };

  test.each(Object.keys(routes))('by %s is held before the request leaves', async (route) => {
    const b = await newSite();
    await agent.open(a.page(`<p>Still on A</p>${routes[route](b)}`));
    expect(await answered(agent.click('Go'), 'Deny')).toMatch(/^USER_DENIED/);
    expect(b.requests).toEqual([]);
    expect(await agent.observe({ full: true })).toContain('Still on A');
  });

  test('goes on after a yes, in the same tab', async () => {
    const b = await newSite();
    const tab = (await agent.open(a.page(routes.redirect(b)))).split(' ')[0];
    expect(await answered(agent.click('Go'), 'Once')).toMatch(
      new RegExp(`${tab} · Counter[^]*Private to B`),
    );
  });

  test('by frame shows a placeholder until that site is granted', async () => {
    const b = await newSite();
    const hidden = await agent.open(a.page(`<iframe src="${b.origin}"></iframe>`));
    expect(hidden).toContain(`frame "${b.origin}" not granted`);
    for (const args of [
      { sections: ['content', 'controls'] },
      { find: 'Private' },
      { ref: Number(/\[(\d+)\] frame/.exec(hidden)[1]) },
    ]) {
      expect(await agent.observe(args)).not.toMatch(/Private to B|Count/);
    }
    expect(await agent.act({ type: 'click', locator: { text: 'Count' }, timeoutMs: 300 })).toMatch(
      /^LOCATOR_NOT_FOUND/,
    );

    await addRule(panel, b.origin, 'act');
    await agent.act({ type: 'click', ref: refIn(await agent.observe(), 'button', 'Count') });
    await expect.poll(() => b.posts('/click')).toHaveLength(1);
  });

  test("by a script's form is sent once and whole after a yes", async () => {
    const b = await newSite();
    await agent.open(
      a.page(`<form method="post" action="${b.origin}/in"><input name="submit" value="é & 1"></form>
      <button onclick="HTMLFormElement.prototype.submit.call(document.forms[0])">Go</button>`),
    );
    expect(await answered(agent.click('Go'), 'Once')).toContain('Received');
    expect(b.posts('/in')).toEqual(['submit=%C3%A9+%26+1']);
  });

  test('by a redirect after a form does not send the form again', async () => {
    const b = await newSite();
    a.routes['/onward'] = redirectTo(b.origin);
    await agent.open(a.page('<form method="post" action="/onward"><button>Go</button></form>'));
    expect(await answered(agent.click('Go'), 'Once')).toContain('Private to B');
    expect(a.posts('/onward')).toHaveLength(1);
  });
});

describe('a consequential action', () => {
  const payment = (path) =>
    a.page(`<form method="post" action="${path}"><label>Amount <input name="amount"></label>
      <label>PIN <input type="password" name="pin"></label><button>Pay now</button></form>`);
  const entry = [
    { type: 'fill', locator: { label: 'Amount' }, value: '<b>40</b>' },
    { type: 'fill', locator: { label: 'PIN' }, value: '9731' },
  ];

  test('waits for a yes on a card that shows what is sent, as text, without secrets', async () => {
    await agent.open(payment('/paid'));
    const pending = agent.act(...entry, { type: 'click', locator: { text: 'Pay now' } });
    const card = await cardsIn(panel).innerText();
    expect(card).toMatch(/Pay now[^]*<b>40<\/b>/);
    expect(card).not.toContain('9731');
    expect(a.posts('/paid')).toEqual([]);
    expect(await answered(pending, 'Allow')).not.toContain('9731');
    expect(a.posts('/paid')).toEqual(['amount=%3Cb%3E40%3C%2Fb%3E&pin=9731']);
  });

  test('is confirmed when Enter would do it too', async () => {
    await agent.open(payment('/by-key'));
    const refused = await answered(agent.act(...entry, { type: 'press', key: 'Enter' }), 'Deny');
    expect(refused).toMatch(/^USER_DENIED[^]*Stopped at step 3/);
    expect(a.posts('/by-key')).toEqual([]);
  });

  test('does not run if the form changed while the card was up', async () => {
    const url = payment('/changed');
    await agent.open(url);
    const pending = agent.act(...entry, { type: 'click', locator: { text: 'Pay now' } });
    await cardsIn(panel).waitFor();
    await chrome.inPage(url, 'document.forms[0].amount.value = 4000');
    expect(await answered(pending, 'Allow')).toMatch(
      /^NOT_ACTIONABLE: .*changed while the user was being asked/,
    );
    expect(a.posts('/changed')).toEqual([]);
  });

  test("is still confirmed when the agent's side asks for a looser mode", async () => {
    const eager = await otherAgent(['--mode', 'autonomous']);
    await eager.open(payment('/eager'));
    expect(await answered(eager.click('Pay now'), 'Deny')).toMatch(/^USER_DENIED/);
  });

  test('runs unasked once the person picks the autonomous mode', async () => {
    await setMode(panel, 'autonomous');
    thisTest.defer(() => setMode(panel, 'relaxed'));
    await expect.poll(() => agent.call('runtime.status')).toContain('Mode: autonomous');
    await agent.open(payment('/unasked'));
    await agent.click('Pay now');
    expect(a.posts('/unasked')).toHaveLength(1);
  });
});

test('a read-only agent reads and scrolls, and cannot click', async () => {
  const reader = await otherAgent(['--mode', 'read-only']);
  await reader.open(a.page(`${COUNTER_PAGE}<div style="height: 300vh"></div>`));
  expect(await reader.click('Count')).toMatch(/^POLICY_DENIED: The mode is read-only/);
  expect(await reader.act({ type: 'scroll', to: 'bottom' })).toMatch(/screen (\d) of \1/);
  expect(a.posts('/click')).toEqual([]);
});

test('Stop ends the call under way, and holds until Resume', async () => {
  const worker = await otherAgent();
  await worker.open(a.origin);
  const row = panel.getByRole('listitem').filter({ hasText: 'MCP' }).last();
  const waiting = worker.act({ type: 'wait', seconds: 100 });
  await row.getByRole('button', { name: 'Stop' }).click();
  expect(await waiting).toMatch(/^STOPPED_BY_USER/);
  expect(await worker.observe()).toMatch(/^STOPPED_BY_USER/);
  await row.getByRole('button', { name: 'Resume' }).click();
  await expect.poll(() => worker.observe({ full: true })).toContain('Received');
});

test("a session sees neither the person's tabs nor another session's", async () => {
  await agent.open(a.page('<title>First session</title>'));
  const stranger = await otherAgent();
  expect(await stranger.call('target.list')).toBe('No tab is open.');
  expect(await stranger.observe({ tab: 'tab1' })).toMatch(/^NOT_FOUND/);
});

test('the site list names the cause of a bad entry', async () => {
  await showView(panel, 'Sites');
  await panel.getByRole('form').getByRole('textbox').fill('*.co.uk');
  await panel.getByRole('form').getByRole('button').click();
  expect(await panel.getByRole('alert').innerText()).toContain('public suffix');
});

test('no page can fetch a file of the extension', async () => {
  const url = a.page('<p>Probe');
  await agent.open(url);
  for (const file of ['pairing.json', 'extension/content/index.js', 'icons/16.png']) {
    const address = new URL(`/${file}`, panel.url()).href;
    expect(
      await chrome.inPage(url, `fetch('${address}').then(() => 'read', () => 'refused')`),
    ).toBe('refused');
  }
});
