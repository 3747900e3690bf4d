import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { violationsIn } from '../support/axe.ts';
import {
  addRule,
  answerCard,
  cardsIn,
  eventually,
  OwnChrome,
  setMode,
  showView,
} from '../support/chrome.ts';
import { pairedHome } from '../support/home.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { personsChrome } from '../support/person.ts';
import { cli } from '../support/processes.ts';
import { thisTest } from '../support/scope.ts';
import { COUNTER_PAGE } from '../support/site.ts';

const stage = personsChrome();
const { newAgent, newSite, press } = stage;
beforeEach(() => showView(stage.panel, 'Tasks'));
const PAYMENT = '<form method="post"><input name="to" aria-label="To"><button>Pay</button></form>';

async function exported(button, name) {
  await button.click();
  return eventually(() => readFile(join(stage.chrome.downloads, name), 'utf8'));
}

async function enterSetting(panel, label, text) {
  await showView(panel, 'Settings');
  await panel.getByLabel(label).fill(text);
  await panel.getByLabel(label).press('Enter');
}

test('with every kind of card up, each view shows them in one place and has no axe violation', async () => {
  const { a, panel } = stage;
  const asks = [
    async (agent) => agent.open((await newSite()).origin + '/inbox'),
    (agent) =>
      agent
        .open(a.page(PAYMENT))
        .then(() =>
          agent.act(
            { type: 'fill', selector: 'input', value: 'Kim' },
            { type: 'click', selector: 'button' },
          ),
        ),
    (agent) => agent.call('runtime.request_access', { sites: ['c.test'], reason: 'Why' }),
    (agent) => agent.call('target.request_tab', { reason: 'Why' }),
    (agent) => agent.open(a.origin).then(() => agent.call('target.handover', { reason: 'Why' })),
  ];
  const calls = asks.map(async (ask) => ask(await newAgent()));
  await expect.poll(() => cardsIn(panel).count()).toBe(asks.length);
  const firstPlace = await cardsIn(panel).first().boundingBox();
  for (const view of ['Chat', 'Recipes', 'Settings', 'Sites', 'Tasks']) {
    await showView(panel, view);
    if (view === 'Sites') await press(`More settings for ${a.origin}`);
    if (view === 'Tasks') await panel.locator('.task > summary').first().click();
    expect([view, await violationsIn(panel)]).toEqual([view, []]);
    expect(await cardsIn(panel).first().boundingBox()).toMatchObject({ y: firstPlace.y });
  }
  for (let left = asks.length; left > 0; left -= 1) await answerCard(panel, /^(Deny|Decline)$/);
  for (const text of await Promise.all(calls)) expect(text).toMatch(/^USER_DENIED/);
});

test('a card takes no focus and no early yes, and can be answered by keyboard', async () => {
  const { panel } = stage;
  const [agent, b] = [await newAgent(), await newSite()];
  const firstLook = panel.evaluate(`new Promise((resolve) => new MutationObserver(() => {
    const card = document.querySelector('article');
    if (card) resolve([card.contains(document.activeElement), [...card.querySelectorAll('button:enabled')].map((each) => each.textContent)]);
  }).observe(document.body, { subtree: true, childList: true }))`);
  const pending = agent.open(b.origin);
  expect(await firstLook).toEqual([false, ['Deny', 'Block']]);
  await panel.locator('article .primary:enabled').waitFor();
  await panel.getByRole('tab', { selected: true }).click();
  for (const key of ['Enter', 'Tab', 'Enter', 'Tab']) await panel.keyboard.press(key);
  expect(b.requests).toEqual([]);
  await panel.keyboard.press('Enter');
  expect(await pending).toContain('Received');
});

test('sites are imported, searched and exported, and a bad list adds none', async () => {
  const { panel } = stage;
  const importText = (text) =>
    panel
      .locator('#view-sites [type=file]')
      .setInputFiles({ name: 'sites.txt', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await showView(panel, 'Sites');
  await addRule(panel, 'https://shop5.example', 'blocked');
  await importText('good.example\r\n*.co.uk');
  await panel
    .getByRole('alert')
    .filter({ hasText: /^Line 2: .*public suffix/ })
    .waitFor();
  await importText(`\ufeff${[1, 2, 3, 4, 5].map((n) => `Shop${n}.example=act`).join('\r\n\r\n')}`);
  expect(await panel.locator('.preview').innerText()).toMatch(
    /shop4.example\s+No rule → Act[^]*shop5.example\s+Stays blocked/,
  );
  expect(await panel.locator('.site', { hasText: 'shop1' }).count()).toBe(0);
  expect(await violationsIn(panel)).toEqual([]);
  await press('Apply');
  await panel.getByRole('searchbox').fill('SHOP3');
  await expect
    .poll(() => panel.locator('.site > span').allInnerTexts())
    .toEqual(['https://shop3.example']);
  await panel.getByRole('searchbox').fill('');
  const { rules } = JSON.parse(
    await exported(panel.getByRole('button', { name: 'Export' }), 'agent-sites.json'),
  );
  expect(rules.filter(({ site }) => site.endsWith('.example')).map(({ level }) => level)).toEqual([
    'blocked',
    'act',
    'act',
    'act',
    'act',
  ]);
});

test('a site is found by a pasted address, crossed with a few keys, and changed only on purpose', async () => {
  const { panel } = stage;
  const { keyboard } = panel;
  const storedLevel = async () => {
    const { access } = await panel.evaluate("chrome.storage.local.get('access')");
    return access.rules.find(({ site }) => site === 'https://*.keys.test')?.level;
  };
  await showView(panel, 'Sites');
  const many = Array.from({ length: 60 }, (_, at) => `site${at}.many.test`);
  const buffer = Buffer.from(['*.keys.test=act', ...many].join('\n'));
  await panel
    .locator('#view-sites [type=file]')
    .setInputFiles({ name: 'sites.txt', mimeType: 'text/plain', buffer });
  await press('Apply');
  await expect.poll(() => panel.locator('.site').count()).toBeGreaterThan(60);
  const stops = await panel
    .locator('#view-sites ul *')
    .evaluateAll((all) => all.filter(({ tabIndex }) => tabIndex === 0).length);
  expect(stops).toBe(4);
  await panel.getByRole('searchbox').fill('many');
  for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'Tab']) await keyboard.press(key);
  expect(await panel.evaluate('document.activeElement.ariaLabel')).toBe(
    'Level of https://site10.many.test',
  );

  await panel.getByRole('searchbox').fill('https://mail.keys.test/inbox?page=2');
  await expect
    .poll(() => panel.locator('.site > span').allInnerTexts())
    .toEqual(['https://*.keys.test']);
  // On macOS an arrow key opens the list, and a letter moves in it everywhere.
  for (const key of ['Tab', 'Tab', 's']) await keyboard.press(key);
  await panel.getByRole('button', { name: 'Apply' }).waitFor();
  await keyboard.press('Escape');
  await expect.poll(() => panel.getByLabel('Level of').inputValue()).toBe('act');
  for (const key of ['ArrowDown', 'ArrowDown']) await keyboard.press(key);
  expect(await storedLevel()).toBe('act');
  await keyboard.press('Enter');
  await expect.poll(storedLevel).toBe('blocked');

  for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key);
  await panel.getByText('Removed https://*.keys.test').waitFor();
  await expect.poll(storedLevel).toBe(undefined);
  expect(await violationsIn(panel)).toEqual([]);
  for (const key of ['Tab', 'Enter']) await keyboard.press(key);
  await expect.poll(storedLevel).toBe('blocked');
  await panel.getByRole('searchbox').fill('');

  await showView(panel, 'Settings');
  await panel.getByRole('radio', { name: /^Standard/ }).focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await keyboard.press(key);
  await panel.getByText('Mode: Read-only').waitFor();
  await setMode(panel, 'standard');
  await showView(panel, 'Tasks');
  await panel.locator('.decisions > summary').click();
  await expect
    .poll(async () => (await panel.locator('.decisions li > span').allInnerTexts()).slice(0, 5))
    .toEqual([
      'Mode set to Standard',
      'Mode set to Read-only',
      'Rule set to Blocked\n*.keys.test',
      'Rule removed *.keys.test',
      'Rule set to Blocked\n*.keys.test',
    ]);
  await panel.locator('.decisions > summary').click();
});

test('a first run is welcomed, in Chinese too', async () => {
  // A browser's own language cannot be chosen on every system, so this copy gets Chinese as its only one.
  const home = await pairedHome(thisTest);
  const locale = (name) => join(home.extension, '_locales', name, 'messages.json');
  await copyFile(locale('zh_CN'), locale('en'));
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  expect(await panel.locator(':lang(zh).welcome').innerText()).toContain('由你做主');
  expect(await violationsIn(panel)).toEqual([]);
});

test('a profile is picked by the name that its person gave it, after a restart too', async () => {
  const { agent, home, chrome: first } = await chromeWithAgent(thisTest);
  await agent.call('target.list');
  const second = await OwnChrome.start(thisTest, home);
  await enterSetting(await second.panel(), 'Name of this Chrome profile', ' Work ');
  await expect.poll(() => agent.call('runtime.status')).toContain('Also connected: Work');
  await second.close();
  await OwnChrome.start(thisTest, home, { profile: second.profile });
  const named = (name) =>
    startAgent(thisTest, { env: home.env, flags: ['--chrome-profile', name] });
  await expect
    .poll(async () => (await named('work')).call('runtime.status'))
    .toContain('connected as Work');
  expect(await (await named('Home')).open('a.test')).toMatch(/^NOT_CONNECTED: .*"Home".*"Work"/);
  expect(await first.targets('page')).toHaveLength(2);
});

test('a Chrome that cannot see the state directory is paired by a code', async () => {
  const [home, elsewhere] = [await pairedHome(thisTest), await pairedHome(thisTest)];
  const panel = await (await OwnChrome.start(thisTest, elsewhere)).panel();
  const { stdout } = await cli(['setup', '--no-plugin', '--code', '--wait', '0'], home.env)
    .finished;
  const [code] = /dsh1\S+/.exec(stdout);
  await enterSetting(panel, 'Pairing code', code.slice(0, -9));
  expect(await panel.getByRole('alert').innerText()).toContain('not a whole pairing code');
  await enterSetting(panel, 'Pairing code', code);
  expect(await (await startAgent(thisTest, { env: home.env })).call('target.list')).toBe(
    'No tab is open.',
  );
});

test('Add shows what it would lower or widen, and lifts no block', async () => {
  const { panel } = stage;
  await showView(panel, 'Sites');
  const levelOf = (site) => panel.getByLabel(`Level of ${site}`).inputValue();
  const add = async (site, level) => {
    const form = panel.getByRole('form', { name: 'Add a site' });
    await form.getByRole('textbox').fill(site);
    await form.getByRole('combobox').selectOption(level);
    await form.getByRole('button').click();
    const shown = await panel.locator('.preview').innerText();
    await press('Cancel');
    return shown;
  };
  await addRule(panel, 'https://bank.add.test', 'blocked');
  await addRule(panel, 'https://*.wide.test', 'read');
  expect(await add('bank.add.test', 'act')).toMatch(/No rule would change[^]*Stays blocked/);
  expect(await add('*.wide.test', 'script')).toContain('Read → Script');
  expect(await add('mail.wide.test', 'act')).toContain('Read → Act');
  expect([await levelOf('https://bank.add.test'), await levelOf('https://*.wide.test')]).toEqual([
    'blocked',
    'read',
  ]);
});

test.each([1, 2])('a second click, counted as %i, goes to no other control', async (clickCount) => {
  const { panel } = stage;
  const twice = async (name) => {
    const button = panel.getByRole('button', { name, exact: true });
    await button.hover();
    const { x, y, width, height } = await button.boundingBox();
    // Both go down and up by themselves, with time between them for the panel to change.
    await panel.mouse.click(x + width / 2, y + height / 2);
    await panel.waitForTimeout(150);
    await panel.mouse.down({ clickCount });
    await panel.mouse.up({ clickCount });
    await panel.waitForTimeout(600);
  };
  const sites = ['a', 'b'].map((name) => `https://0${clickCount}${name}.test`);
  for (const site of sites) await addRule(panel, site, 'blocked');
  await showView(panel, 'Sites');
  await twice(`Remove ${sites[0]}`);
  expect(
    await panel.locator('.site > span', { hasText: `//0${clickCount}` }).allInnerTexts(),
  ).toEqual([sites[1]]);
  await showView(panel, 'Tasks');

  const agent = await newAgent();
  await agent.open(stage.a.origin);
  await expect.poll(() => panel.locator('.session').count()).toBe(1);
  await twice('Stop');
  expect(await agent.observe()).toMatch(/^STOPPED_BY_USER/);
  await press('Resume');
});

test('a command that is given while the worker is down takes effect, and one that fails says so', async () => {
  const { chrome, panel } = stage;
  const agent = await newAgent();
  await agent.open(stage.a.origin);
  await expect.poll(() => panel.locator('.session').count()).toBe(1);
  // At the moment that the panel's port is known to be down.
  await panel.evaluate(() => {
    const stop = [...globalThis.document.querySelectorAll('button')].find(
      (each) => each.textContent === 'Stop',
    );
    globalThis.chrome.runtime
      .connect()
      .onDisconnect.addListener(() => setTimeout(() => stop.click()));
  });
  await chrome.stopWorker();
  await expect.poll(() => agent.observe()).toMatch(/^STOPPED_BY_USER/);
  await press('Resume');
  await expect.poll(() => agent.observe({ full: true })).toContain('Received');

  await agent.open(stage.a.page(COUNTER_PAGE));
  await chrome.inWorker(
    "globalThis.realSet = chrome.storage.local.set; chrome.storage.local.set = () => { throw new Error('Disk full'); }; 0",
  );
  thisTest.defer(() => chrome.inWorker('chrome.storage.local.set = realSet; 0'));
  expect(await stage.allowing(agent.click('Count'))).toMatch(/^Ran: click[^]*Clicked 1 times/);
  await panel.getByText('Chrome could not store').click();
  expect(await panel.getByRole('alert').innerText()).toContain('Disk full');
});
