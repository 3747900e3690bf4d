import { beforeAll, describe, expect, test } from 'vitest';
import { answerCard, cardsIn, showView } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';

const stage = personsChrome();
const { newAgent, newSite, answered, press } = stage;
const card = () => cardsIn(stage.panel);
const buttonsOnCard = () => card().getByRole('button').allInnerTexts();
beforeAll(() => showView(stage.panel, 'Sites'));
const rowOf = (site) => stage.panel.locator('li.site', { hasText: site.origin });

async function opened(html, flags = []) {
  const [agent, site] = [await newAgent(flags), await newSite({}, 'act')];
  const url = site.page(html);
  await agent.open(url);
  return { agent, site, url };
}

const fill = (label, value) => ({ type: 'fill', locator: { label }, value });
const click = (text) => ({ type: 'click', locator: { text } });
const post = (path, body = '{}') =>
  `fetch('${path}', { method: 'POST', body: JSON.stringify(${body}) })`;

describe('a card shows what is sent', () => {
  test('with the changed fields first, the hidden ones next, and none left out', async () => {
    const filler = Array.from(
      { length: 40 },
      (_, index) => `<label>Line ${index}<input name="l${index}" value="v${index}"></label>`,
    );
    const { agent, site } =
      await opened(`<form method="post" action="/review?via=Evil+Ltd">${filler.join('')}
      <input type="hidden" name="csrf_token" value="t0k3n"><input type="hidden" name="payee" value="DE89 3704"><input type="hidden" name="amount" value="4900.00">
      <label>Memo<input name="m"></label><label>PIN<input type="password" name="p"></label>
      <p>Repeat every month?</p><label><input type="radio" name="r" value="1">Yes</label><label><input type="radio" name="r" value="0" checked>No</label>
      <button>Continue</button></form>`);
    const pending = agent.act(
      fill('Memo', 'rent'),
      fill('PIN', '73915'),
      { type: 'check', locator: { label: 'Yes' } },
      click('Continue'),
    );
    const text = await card().innerText();
    expect(text).toMatch(
      /may pay[^]*\/review\s+Memo changed\s+rent\s+PIN changed\s+••••\s+Repeat every month\? changed\s+Yes\s+payee hidden\s+DE89 3704\s+amount hidden\s+4900.00\s+via hidden\s+Evil Ltd\s+Line 0/,
    );
    expect(text).not.toContain('Line 39');
    await card().getByText('Everything else that is sent (33)').click();
    expect(await card().innerText()).toMatch(/Line 39\s+v39/);
    expect(await card().innerText()).not.toMatch(/73915|t0k3n/);
    expect(await buttonsOnCard()).toEqual(['Allow', 'Deny']);
    expect(await answered(pending, 'Deny')).toMatch(/^USER_DENIED/);
    expect(site.changes()).toEqual([]);
  });

  test("by the page's labels, when a script sends it", async () => {
    const { agent } =
      await opened(`<label>Nickname<input id="nick"></label><label>Passcode<input id="code" type="password"></label>
      <label>Size<select id="size"><option value="1">Small<option value="2">Large</select></label>
      <button onclick="${post('/u/7', "{ user: { n: nick.value, x: code.value, size: size.value, team: '<b>Ops</b>' } }")}">Done</button>`);
    const pending = agent.act(
      fill('Nickname', 'Kimmy'),
      fill('Passcode', 'hunter22'),
      { type: 'select', selector: 'select', value: 'Large' },
      click('Done'),
    );
    const text = await card().innerText();
    expect(text).toMatch(
      /waits to send this to b.test:\d+\/u\/7\s+Nickname changed\s+Kimmy\s+Passcode changed\s+••••\s+Size changed\s+Large\s+user.team\s+<b>Ops<\/b>/,
    );
    expect(await card().textContent()).not.toContain('hunter22');
    await answered(pending, 'Deny');
  });

  test.each([
    ['a field', '<input id="sum" value="49.00">', "sum.value = '4900.00'"],
    ['a text', '<p id="sum">Total: €49.00</p>', "sum.textContent = 'Total: €4900.00'"],
  ])('and is void if an amount in %s beside its button changes', async (_what, html, change) => {
    const { agent, site, url } = await opened(
      `${html}<div><button onclick="${post('/x')}">Pay now</button></div>`,
    );
    const pending = agent.click('Pay now');
    expect(await card().innerText()).toContain('49.00');
    await stage.chrome.inPage(url, change);
    expect(await answered(pending, 'Allow')).toMatch(
      /^NOT_ACTIONABLE: .*changed while the user was being asked/,
    );
    expect(site.changes()).toEqual([]);
  });

  test('and a form that changes as it is sent is shown again', async () => {
    const { agent, site } = await opened(
      `<form method="post" onsubmit="this.seats.value = 40"><input name="seats" value="4"><button>Save</button></form>`,
    );
    const pending = agent.click('Save');
    await answerCard(stage.panel, 'Allow');
    expect(await card().innerText()).toMatch(/seats changed\s+40/);
    await answered(pending, 'Deny');
    expect(site.changes()).toEqual([]);
  });
});

describe('a yes', () => {
  test("covers its step's further changes, unless one grades higher", async () => {
    const { agent, site } = await opened(
      `<button onclick="${post('/a')}.then(() => ${post('/b')}).then(() => fetch('/c', { method: 'DELETE' }))">Done</button>`,
    );
    const pending = agent.click('Done');
    await answerCard(stage.panel, 'Allow');
    expect(await card().innerText()).toContain('may delete');
    await answered(pending, 'Deny');
    expect(site.changes().map(({ path }) => path)).toEqual(['/a', '/b']);
  });

  test('to a form covers another form that follows it, and not one that is sent in its place', async () => {
    const forms = (script) =>
      `<form method="post" action="/note" onsubmit="event.preventDefault(); ${script}"><input name="n" value="1"><button>Save</button></form>
      <form id="next" method="post" action="/next"><input type="hidden" name="to" value="2"></form>`;
    const first = await opened(
      forms(
        "fetch('/note', { method: 'POST', body: new FormData(this) }).then(() => next.submit())",
      ),
    );
    await answered(first.agent.click('Save'), 'Allow');
    expect(first.site.changes().map(({ path }) => path)).toEqual(['/note', '/next']);

    const second = await opened(forms('next.submit()'));
    const pending = second.agent.click('Save');
    await answerCard(stage.panel, 'Allow');
    await answered(pending, 'Deny');
    expect(second.site.changes()).toEqual([]);
  });

  test('to a risky control covers what it sends, and is asked for each time', async () => {
    const { agent, site } = await opened(`<button onclick="${post('/a')}">Löschen</button>`);
    await answered(agent.click('Löschen'), 'Allow');
    await answered(agent.click('Löschen'), 'Deny');
    expect(site.changes()).toHaveLength(1);
  });

  test.each([
    ['a link', '<a id="it" href="/items/7/delete">×</a>', { type: 'click', selector: '#it' }],
    [
      'Enter in a chat box in a form',
      `<form onsubmit="event.preventDefault(); ${post('/a')}"><input id="it" aria-label="Message"></form>`,
      { type: 'press', key: 'Enter', selector: '#it' },
    ],
    [
      'a button in a language that its page does not declare',
      '<form method="post"><button id="it">削除</button></form>',
      { type: 'click', selector: '#it' },
    ],
  ])('is asked for before %s, also in the relaxed mode', async (_what, html, step) => {
    const { agent, site } = await opened(html);
    await press(`More settings for ${site.origin}`);
    await rowOf(site).getByLabel('Mode on this site').selectOption({ label: 'Relaxed' });
    const pending = agent.act(step);
    expect(await card().innerText()).not.toContain('waits to');
    await answered(pending, 'Allow');
    await expect.poll(site.changes).toHaveLength(1);
  });
});

describe('a kind of change', () => {
  const ROWS = `<table>${['Ann Lee', 'Bob Ray']
    .map(
      (
        name,
        id,
      ) => `<tr><td>${name}<td><button aria-label="Star ${name}" onclick="${post(`/people/${id}`)}.then(() => ${post('/stars')})">☆</button>
      <button aria-label="Nudge ${name}" onclick="${post(`/people/${id}`, 'window.body ?? {}')}">!</button>`,
    )
    .join('')}</table>`;
  const clickOn = (agent, name) => agent.act({ type: 'click', locator: { role: 'button', name } });

  test('that is allowed for the session passes in every row, and not for another control or session', async () => {
    const { agent, site, url } = await opened(ROWS);
    await answered(clickOn(agent, 'Star Ann Lee'), 'This session');
    expect(await clickOn(agent, 'Star Bob Ray')).toContain('Sent: POST /people/1 → HTTP 200');
    await answered(clickOn(agent, 'Nudge Bob Ray'), 'Deny');
    const other = await newAgent();
    await other.open(url);
    await answered(clickOn(other, 'Star Bob Ray'), 'Deny');
    expect(site.changes().map(({ path }) => path)).toEqual([
      '/people/0',
      '/stars',
      '/people/1',
      '/stars',
    ]);
  });

  test('that is always allowed is asked again when it grades higher, or once it is taken back', async () => {
    const { agent, site, url } = await opened(ROWS);
    await answered(clickOn(agent, 'Nudge Ann Lee'), 'Always');
    await agent.client.close();
    const later = await newAgent();
    await later.open(`${url}?again`);
    expect(await clickOn(later, 'Nudge Bob Ray')).toContain('Sent: POST');
    await stage.chrome.inPage(`${url}?again`, 'window.body = { is_admin: true }');
    const pending = clickOn(later, 'Nudge Bob Ray');
    expect(await card().innerText()).toContain('who has access');
    await answered(pending, 'Deny');

    await later.call('target.reload');
    await rowOf(site).getByText('Your answers (1)').click();
    await press('Take back Click “Nudge”, POST /people/*');
    await rowOf(site).getByText('Your answers').waitFor({ state: 'detached' });
    await answered(clickOn(later, 'Nudge Bob Ray'), 'Deny');
    expect(site.changes()).toHaveLength(2);
  });

  test('can be made to ask always, even where ordinary changes no longer do', async () => {
    const { agent, site } = await opened(ROWS);
    await answered(clickOn(agent, 'Nudge Ann Lee'), 'This session');
    await answered(
      clickOn(agent, 'Star Ann Lee'),
      'Stop asking about ordinary changes on this site',
    );
    await rowOf(site).getByText('Relaxed').waitFor();
    expect(await clickOn(agent, 'Star Bob Ray')).toContain('Sent: POST');
    await rowOf(site).getByText('Your answers (1)').click();
    await rowOf(site)
      .getByLabel(/^Answer to/)
      .selectOption({ label: 'Always ask' });
    await expect
      .poll(() => rowOf(site).getByRole('option', { name: 'This session' }).count())
      .toBe(0);
    const pending = clickOn(agent, 'Nudge Bob Ray');
    await card().waitFor();
    expect(await buttonsOnCard()).toEqual(['Allow', 'Deny']);
    await answered(pending, 'Deny');
    expect(site.changes()).toHaveLength(5);
  });

  test('of a posting form takes one card the first time, and none after', async () => {
    const { agent, site, url } = await opened(
      '<form method="post" action="/notes/1"><label>Note<input name="n"></label><button>Save</button></form>',
    );
    await answered(agent.act(fill('Note', 'one'), click('Save')), 'Always');
    await agent.act({ type: 'goto', url }, fill('Note', 'two'), click('Save'));
    expect(site.posts('/notes/1')).toEqual(['n=one', 'n=two']);
  });
});

describe('what a page sends later', () => {
  const DRAFT = `<label>Draft<input id="draft"></label><button id="own" onclick="${post('/own')}">Mine</button>
    <script>const save = () => ${post('/draft', '{ text: draft.value }')}.then(() => 'sent', () => 'failed')</script>`;

  async function personClicks(url, selector) {
    const page = (await stage.chrome.context()).pages().find((each) => each.url() === url);
    await page.click(selector);
  }

  test('is asked about between calls, and the next result tells of it', async () => {
    const { agent, site, url } = await opened(DRAFT);
    await agent.act(fill('Draft', 'Dear Ann'));
    const saving = stage.chrome.inPage(url, 'save()');
    expect(await card().innerText()).toMatch(/Draft changed\s+Dear Ann/);
    expect(await agent.observe()).toContain('Not sent yet, waits for the user');
    expect(await answered(saving, 'Allow')).toBe('sent');
    expect(await agent.call('target.list')).toContain('Sent: POST /draft → HTTP 200');
    expect(site.changes()).toHaveLength(1);
  });

  test('is refused after the session has ended, until the person touches the page', async () => {
    const { agent, site, url } = await opened(DRAFT);
    await agent.act(fill('Draft', 'Dear Ann'));
    await agent.client.close();
    await expect.poll(() => stage.isAttached(url)).toBe(false);
    expect(await stage.chrome.inPage(url, 'save()')).toBe('failed');
    await stage.chrome.inWorker(
      `chrome.tabs.query({ url: '${url}' }).then(([{ id }]) => chrome.tabs.update(id, { active: true }))`,
    );
    await personClicks(url, '#own');
    expect(await stage.chrome.inPage(url, 'save()')).toBe('sent');
    expect(site.changes().map(({ path }) => path)).toEqual(['/own', '/draft']);
  });

  test("in the person's own tab is held only from a step's input until they touch the page", async () => {
    const [agent, site] = [await newAgent(), await newSite({}, 'act')];
    const url = site.page(DRAFT);
    await stage.ownTab(url);
    const sharing = agent.call('target.request_tab', { reason: 'To write' });
    await card().getByRole('radio', { name: /^Act/ }).check();
    await answered(sharing, 'Share this tab');
    expect(await stage.chrome.inPage(url, 'save()')).toBe('sent');
    await agent.act(fill('Draft', 'Dear Ann'));
    expect(await answered(stage.chrome.inPage(url, 'save()'), 'Allow')).toBe('sent');
    await agent.act(fill('Draft', 'Dear Bob'));
    await personClicks(url, '#own');
    expect(await stage.chrome.inPage(url, 'save()')).toBe('sent');
    await agent.act(fill('Draft', 'Dear Cy'));
    expect(await answered(stage.chrome.inPage(url, 'save()'), 'Deny')).toBe('failed');
    expect(site.changes()).toHaveLength(4);
  });
});
