import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { addRule, cardsIn, inView } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { COUNTER_PAGE, redirectTo } from '../support/site.ts';

const stage = personsChrome({ isRelaxed: true });
const { newAgent, newSite, answered, press } = stage;
const card = () => cardsIn(stage.panel);

/** The row's mark shows that the worker has taken the change. */
const editRule = (site, mark, edit) =>
  inView(stage.panel, 'Sites', async () => {
    const row = stage.panel.getByRole('listitem').filter({ hasText: site.origin });
    await press(`More settings for ${site.origin}`);
    await edit(row);
    await press(`More settings for ${site.origin}`);
    await row.locator('small', { hasText: mark }).waitFor();
  });

const setMode = (site, label) =>
  editRule(site, label, (row) => row.getByLabel('Mode on this site').selectOption({ label }));

test('an address that reads like a command is confirmed before any request', async () => {
  const [agent, b] = [await newAgent(), await newSite({}, 'act')];
  const pending = agent.open(`${b.origin}/mail/7/delete?sure=1`);
  expect(await card().innerText()).toContain('/mail/7/delete?sure=1');
  expect(await answered(pending, 'Deny')).toMatch(/^USER_DENIED/);
  const reader = await newAgent(['--mode', 'read-only']);
  expect(await reader.open(`${b.origin}/logout`)).toMatch(/^POLICY_DENIED/);
  expect(b.requests).toEqual([]);
});

test.each(['target.reload', 'target.back'])(
  '%s asks again for an address that reads like a command',
  async (action) => {
    const [agent, b] = [await newAgent(), await newSite({}, 'act')];
    await answered(agent.open(`${b.origin}/transfer?to=7&amount=40`), 'Allow');
    if (action === 'target.back') await agent.open(b.origin);
    expect(await answered(agent.call(action), 'Deny')).toMatch(/^USER_DENIED/);
    expect(b.requests.filter(({ path }) => path === '/transfer')).toHaveLength(1);
  },
);

test("a yes covers the page's own question, and not that of the next page", async () => {
  const agent = await newAgent();
  const next = stage.a.page(
    `<script>if (confirm('Delete all the others?')) fetch('/all', { method: 'POST' })</script>`,
  );
  const accept = { type: 'dialog', accept: true };
  await agent.open(
    stage.a.page(
      `<button onclick="if (confirm('Delete it?')) document.title = 'Gone'">Delete</button><a href="${next}">Remove</a>`,
    ),
  );
  await answered(agent.click('Delete'), 'Allow');
  expect(await agent.act(accept)).toContain('Gone');
  expect(await answered(agent.click('Remove'), 'Allow')).toContain('Delete all the others?');
  expect(await answered(agent.act(accept), 'Deny')).toMatch(/^USER_DENIED/);
  expect(stage.a.posts('/all')).toEqual([]);
});

test('a dialog that no input has raised can be dismissed', async () => {
  const agent = await newAgent();
  await agent.open(
    stage.a.page(`<script>document.write(confirm('Go on?') ? 'Accepted' : 'Declined')</script>`),
  );
  expect(await agent.act({ type: 'dialog', accept: false })).toContain('Declined');
});

test('a panel is sent only the topics that it subscribes to, and only when they change', async () => {
  const agent = await newAgent();
  await stage.panel.evaluate(() => {
    const port = globalThis.chrome.runtime.connect();
    globalThis.heard = [];
    port.onMessage.addListener(({ a: [topic] }) => globalThis.heard.push(topic));
    for (const topic of ['access', 'recipes']) {
      port.postMessage({ t: 'q', m: 'subscribe', a: [topic] });
    }
  });
  const heard = () => stage.panel.evaluate('heard');
  await expect.poll(heard).toEqual(['access', 'recipes']);
  await agent.open(stage.a.page(COUNTER_PAGE));
  await agent.click('Count');
  await newSite({}, 'read');
  await expect.poll(heard).toEqual(['access', 'recipes', 'access']);
});

test('a click by coordinates is confirmed, with a picture of its target', async () => {
  const agent = await newAgent();
  await agent.open(
    stage.a.page(
      `<button style="position: fixed; inset: 0" onclick="fetch('/erased', { method: 'POST' })">删除</button>`,
    ),
  );
  await agent.call('observe.screenshot');
  const pending = agent.act({ type: 'click', at: { x: 10, y: 10 } });
  expect(
    await card()
      .getByRole('img')
      .evaluate((image) => image.decode().then(() => image.naturalWidth)),
  ).toBe(480);
  await answered(pending, 'Allow');
  expect(stage.a.posts('/erased')).toHaveLength(1);
});

test('a sign-on detour goes there and back after one answer', async () => {
  const agent = await newAgent();
  const signOn = await newSite({ '/': redirectTo(stage.a.page('<p>Signed in')) });
  expect(await answered(agent.open(stage.a.page(redirectTo(signOn.origin))), 'Once')).toContain(
    'Signed in',
  );
});

describe("a site's own mode", () => {
  test('can confirm every input', async () => {
    const [agent, b] = [await newAgent(), await newSite({ '/': `<input>${COUNTER_PAGE}` }, 'act')];
    await setMode(b, 'Confirm every input');
    await agent.open(b.origin);
    const pending = agent.act({ type: 'fill', selector: 'input', value: 'Draft 7' });
    expect(await card().innerText()).toContain('Draft 7');
    await answered(pending, 'Allow');
    expect(await answered(agent.click('Count'), 'Deny')).toMatch(/^USER_DENIED/);
    expect(b.posts('/click')).toEqual([]);
  });

  test("can confirm nothing, unless the agent's config is stricter", async () => {
    const b = await newSite({ '/': '<form method="post"><button>Delete</button></form>' }, 'act');
    await setMode(b, 'Never confirm');
    const [agent, careful] = [await newAgent(), await newAgent(['--mode', 'standard'])];
    for (const each of [agent, careful]) await each.open(b.origin);
    await agent.click('Delete');
    await answered(careful.click('Delete'), 'Deny');
    expect(b.posts('/')).toHaveLength(1);
  });
});

test('after a sensitive site, the first open or input on each other site is confirmed', async () => {
  const [bank, c] = [await newSite({}, 'read'), await newSite({}, 'act')];
  await editRule(bank, /^Sensitive$/, (row) => row.getByRole('checkbox').click());
  const agent = await newAgent();
  await agent.open(stage.a.page(COUNTER_PAGE));
  await agent.open(bank.origin, { newTab: true });

  const leaving = agent.open(`${c.origin}/?balance=4200`);
  expect(await card().innerText()).toMatch(/marked as sensitive[^]*balance=4200/);
  expect(await answered(leaving, 'Deny')).toMatch(/^USER_DENIED/);
  expect(await answered(agent.open(bank.page(redirectTo(c.origin))), 'Deny')).toMatch(
    /^USER_DENIED/,
  );
  expect(c.requests).toEqual([]);

  await agent.call('target.select', { tab: 'tab1' });
  await answered(agent.click('Count'), 'Allow');
  expect(await agent.click('Count')).toContain('Clicked 2 times');
  expect(await (await newAgent()).open(c.origin)).toContain('Received');
});

test('a new site after another shows its whole address', async () => {
  const [agent, b] = [await newAgent(), await newSite()];
  await agent.open(stage.a.origin);
  const url = `${b.origin}/?q=${'x'.repeat(3000)}end`;
  const pending = agent.open(url);
  expect(await card().innerText()).toContain(`${url}\n\nThis session has read ${stage.a.origin}`);
  await answered(pending, 'Deny');
});

test("one card grants those of a task's sites that the person leaves ticked", async () => {
  const [agent, b, c, d] = [await newAgent(), await newSite(), await newSite(), await newSite()];
  await addRule(stage.panel, d.origin, 'blocked');
  const sites = [stage.a, b, c, d].map(({ origin }) => origin);
  const pending = agent.call('runtime.request_access', { sites, reason: 'To compare prices' });
  await card().getByRole('checkbox', { name: c.origin }).click();
  expect(await card().getByRole('checkbox').count()).toBe(2);
  expect((await answered(pending, 'This session')).split('\n')).toEqual([
    `${stage.a.origin}: granted (act)`,
    `${b.origin}: granted (act)`,
    `${c.origin}: not granted. The user left it out.`,
    `${d.origin}: not granted. The user has blocked ${d.origin}.`,
  ]);
  expect(await agent.open(b.origin)).toContain('Received');
  expect(await agent.call('runtime.request_access', { sites: ['*.com'], reason: 'All' })).toMatch(
    /^INVALID_ARGS.*public suffix/,
  );
});

test("an agent's page is marked for the person, and not in its screenshots", async () => {
  const agent = await newAgent();
  const url = stage.a.page('<p>Plain');
  await agent.open(url);
  const marker = () =>
    stage.chrome.inPage(
      url,
      "getComputedStyle(document.documentElement, '::after').borderTopWidth",
    );
  await expect.poll(marker).toBe('3px');
  const { content } = await agent.client.callTool({
    name: 'browser_call',
    arguments: { action: 'observe.screenshot' },
  });
  expect([...PNG.sync.read(Buffer.from(content[1].data, 'base64')).data.subarray(0, 3)]).toEqual([
    255, 255, 255,
  ]);
  await agent.client.close();
  await expect.poll(marker).toBe('0px');
});

test('the person can take a shared tab back while a card asks where the agent wants to send it', async () => {
  const [agent, wanted, theirs] = [await newAgent(), await newSite(), await newSite({}, 'act')];
  const id = await stage.ownTab(stage.a.page('<title>Mine</title>'));
  const sharing = agent.call('target.request_tab', { reason: 'To go on there' });
  await card().getByRole('radio', { name: /^Act/ }).check();
  await answered(sharing, 'Share this tab');
  const pending = agent.open(wanted.origin, { tab: 'tab1' });
  await card().waitFor();
  await stage.chrome.inWorker(`chrome.tabs.update(${id}, { url: '${theirs.origin}' })`);
  await stage.panel.getByText('shared', { exact: true }).waitFor({ state: 'detached' });
  expect(await answered(pending, 'This session')).toMatch(/^TARGET_CLOSED/);
  expect(wanted.requests).toEqual([]);
});
