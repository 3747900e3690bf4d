import { chmod, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { refIn } from '../support/agent.ts';
import { addRule, answerCard, cardsIn, OwnChrome, setMode, showView } from '../support/chrome.ts';
import { call, calling, installPlugin, startWeb } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope, tempFolder, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

const TAKES_IMAGES = {
  id: 'llm-deepseek',
  config: { models: [{ id: 'deepseek-v4-flash', inputModalities: ['text', 'image'] }] },
};
const shared = sharedScope();
let home, viewer;

beforeAll(async () => {
  home = await pairedHome(shared);
  await installPlugin(home, 'web');
  viewer = await (await OwnChrome.start(shared, undefined)).context();
});

// Each test has its own chats and settings, and a Chrome that is to be the default.
beforeEach(async () => {
  const kept = ['settings.yaml', 'settings.yaml.imported', 'sessions', 'storages'].map((name) =>
    join(home.path, name),
  );
  for (const path of [...kept, join(stateDirectory(home.path), 'default-profile.json')]) {
    await rm(path, { recursive: true, force: true });
  }
});

async function pageOf(web) {
  const page = await viewer.newPage();
  thisTest.defer(() => page.close());
  await page.goto(web.origin);
  const notice = page.getByRole('button', { name: 'Continue' });
  await page.addLocatorHandler(notice, () => notice.click());
  return page;
}

async function showChat(page) {
  await page.getByRole('treeitem', { name: 'Ungrouped' }).click();
  await page.getByText('Browser task').first().click();
  return () =>
    page
      .locator('.chrome-agent-call')
      .allInnerTexts()
      .then((rows) => rows.map((row) => row.replace(/\n+/g, ' | ')));
}

async function command(page, line) {
  await page.getByRole('textbox').last().fill(line);
  await page.keyboard.press('Enter');
}

const isWhole = (locator) =>
  locator.evaluate(
    (box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight,
  );

test('the settings card shows the values in force, and a choice there holds at once', async () => {
  const site = await serveSite(thisTest, 'a.test');
  const click = { steps: [{ type: 'click', locator: { text: 'Count' } }] };
  const web = await startWeb(thisTest, home, {
    config: { evidenceMaxDays: 14, evidence: 'memory' },
    script: calling(['browser_open', { url: site.page(COUNTER_PAGE) }], ['browser_act', click]),
  });
  const page = await pageOf(web);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Plugins' }).click();
  const card = page.locator('.chrome-agent-card');
  const shown = () => card.locator('option:checked').allTextContents();
  await card.getByText('Chrome is not connected').waitFor();
  await addRule(await (await OwnChrome.start(thisTest, home)).panel(), site.origin, 'act');
  await card.getByText('Connected to your Chrome').waitFor();
  await expect
    .poll(shown)
    .toEqual(['Standard, as in Chrome', 'Never', 'In memory only', '14 days', 'On']);

  const mode = card.getByLabel('Mode', { exact: true });
  await mode.selectOption('Autonomous');
  await card.getByText('The mode in force is Standard').waitFor();
  await card.getByRole('button', { name: 'Reset “Mode”' }).click();
  await expect.poll(shown).toContain('Standard, as in Chrome');
  await mode.selectOption('Read only');
  await expect
    .poll(() => readFile(join(home.path, 'settings.yaml'), 'utf8'))
    .toContain('automationMode: read-only');
  await web.prompt();
  await expect.poll(() => web.results()[1]).toMatch(/^POLICY_DENIED: The mode is read-only/);

  await web.rpc('settings.update', { ns: 'locale', patch: { preference: 'zh' } });
  await card.getByText('已连接到你的 Chrome').waitFor();
  await page.keyboard.press('Escape');
  await page.getByRole('treeitem', { name: '未分组' }).click();
  await page.getByText('Browser task').first().click();
  await page.getByText(/^浏览器 · a.test:\d+ · 点击 "Count"$/).waitFor();
  await page.getByText('未获允许').waitFor();
});

test('a limit holds when a later DSH in the same home renames its file, and the card can still lift it', async () => {
  const file = join(home.path, 'settings.yaml');
  await writeFile(file, 'chrome-agent: {automationMode: read-only}');
  await rename(file, `${file}.imported`);
  const web = await startWeb(thisTest, home, { script: calling() });
  const values = async () =>
    (await (await fetch(`${web.origin}/chrome-agent/status`)).json()).values;
  expect(await values()).toMatchObject({ automationMode: 'read-only' });
  await expect.poll(() => readFile(file, 'utf8')).toContain('read-only');
  await web.rpc('settings.update', {
    ns: 'chrome-agent',
    patch: { automationMode: 'standard', evidence: 'memory' },
  });
  await expect.poll(values).toMatchObject({ automationMode: 'standard', evidence: 'memory' });

  await rename(file, `${file}.imported`);
  expect(await values()).toMatchObject({ automationMode: 'standard', evidence: 'memory' });
  // DSH's watcher overlooks a file that lived for under 100 ms. Any write makes it read the disk.
  await web.rpc('settings.update', { ns: 'locale', patch: { preference: 'en' } });
  await expect.poll(() => readFile(file, 'utf8')).toContain('evidence: memory');
  expect(await values()).toMatchObject({ automationMode: 'standard', evidence: 'memory' });
});

test('each row names its site and control, and says what waits and how it ended', async () => {
  const site = await serveSite(thisTest, 'shop.test', {
    '/': '<title>Shop</title><h1>Tea shop</h1><a href="/broken.zip">Invoice</a> <button>Look</button>',
    '/down': (_request, response) =>
      response.writeHead(500, { 'content-type': 'text/html' }).end('<title>Oops</title>Sorry'),
    '/broken.zip': (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'application/zip', 'content-length': 900_000 })
        .write(Buffer.alloc(9000), () => setTimeout(() => response.destroy(), 300)),
  });
  const gone = await serveSite(thisTest, 'gone.test', {}, (_request, response) =>
    response.destroy(),
  );
  const host = new URL(site.origin).host;
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  await addRule(panel, gone.origin, 'read');
  await setMode(panel, 'autonomous');
  function* script() {
    const view = yield call('target.open', { url: site.origin });
    const click = (role, name) => ({ type: 'click', ref: refIn(view, role, name) });
    yield call('act.batch', { steps: [click('link', 'Invoice')] });
    yield call('observe.screenshot');
    yield call('target.open', { url: `${site.origin}/down`, newTab: true });
    yield call('target.open', { url: `${gone.origin}/${'long/'.repeat(60)}` });
    yield call('act.batch', {
      tab: 'tab1',
      steps: [click('button', 'Look'), { type: 'wait', seconds: 100 }],
    });
  }
  const web = await startWeb(thisTest, home, { script, rows: [TAKES_IMAGES] });
  const sessionId = await web.prompt();
  const page = await pageOf(web);
  const rows = await showChat(page);
  const waiting = `Waiting for you · May the agent use ${host}? Answer in Chrome’s side panel`;
  await expect.poll(rows).toEqual([expect.stringContaining(`Browser · Open ${host} | ${waiting}`)]);
  await page.locator('.chrome-agent-dock', { hasText: waiting }).waitFor();

  await answerCard(panel, 'This session');
  await showView(panel, 'Tasks');
  await panel.locator('.doing', { hasText: 'Wait' }).waitFor();
  await expect.poll(async () => (await rows()).at(-1)).toMatch(/Running…$/);
  await web.rpc('session.cancel', { sessionId });
  const ended = [
    `Browser · Open ${host} | Done · Shop`,
    expect.stringContaining(`${host} · Click link "Invoice" | Failed · The download failed.`),
    `Browser · ${host} · Screenshot | Done`,
    expect.stringMatching(/down \| Failed · The site answered HTTP 500.$/),
    expect.stringMatching(/Open gone.test.* \| Failed · .{0,70} did not load: /),
    expect.stringContaining(`${host} · Click button "Look"; Wait 100 s | Stopped · `),
  ];
  await expect.poll(rows).toEqual(ended);
  await page.reload();
  await expect.poll(rows).toEqual(ended);
  const picture = page.getByRole('img', { name: 'The screenshot' });
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(500);
  for (const outcome of await page.locator('.chrome-agent-call .outcome').all()) {
    expect(await isWhole(outcome)).toBe(true);
  }
});

test.runIf(process.platform === 'linux')(
  'a saved file can be opened from its row, and a program only by its folder',
  async () => {
    const file = (_request, response) =>
      response.writeHead(200, { 'content-type': 'application/octet-stream' }).end('content');
    const site = await serveSite(thisTest, 'a.test', { '/notes.txt': file, '/setup.sh': file });
    const [bin, downloadDir] = [await tempFolder(thisTest), await tempFolder(thisTest)];
    await writeFile(join(bin, 'xdg-open'), '#!/bin/sh\necho "$1" >> "$0.log"');
    await chmod(join(bin, 'xdg-open'), 0o755);
    const panel = await (await OwnChrome.start(thisTest, home)).panel();
    await addRule(panel, site.origin, 'act');
    await setMode(panel, 'autonomous');
    const web = await startWeb(thisTest, home, {
      config: { downloadDir },
      env: { PATH: [bin, process.env.PATH].join(delimiter), DISPLAY: ':99' },
      script: calling(
        ...['notes.txt', 'setup.sh'].map((name) => [
          'browser_call',
          { action: 'target.download', args: { url: `${site.origin}/${name}` } },
        ]),
      ),
    });
    await web.prompt();
    const page = await pageOf(web);
    await expect
      .poll(await showChat(page))
      .toEqual([
        expect.stringMatching(/Saved notes.txtOpen$/),
        expect.stringMatching(/Saved setup.shOpen its folder$/),
      ]);
    const opened = () => readFile(join(bin, 'xdg-open.log'), 'utf8');
    await page
      .locator('.chrome-agent-call')
      .getByRole('button', { name: 'Open', exact: true })
      .click();
    await expect.poll(opened).toBe(`${join(downloadDir, 'notes.txt')}\n`);
    await page.getByRole('button', { name: 'Open its folder' }).click();
    await expect
      .poll(async () => (await opened()).split('\n')[1])
      .toMatch(new RegExp(`^${downloadDir}/?$`));
  },
);

test("DSH's own prompt names the site and the control, and each chat has its title in Chrome", async () => {
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<form method="post"><button>Save</button></form>',
  });
  const chrome = await OwnChrome.start(thisTest, home);
  const panel = await chrome.panel();
  await addRule(panel, site.origin, 'act');
  function* script() {
    const view = yield { name: 'browser_open', args: { url: site.origin } };
    yield {
      name: 'browser_act',
      args: { steps: [{ type: 'click', ref: refIn(view, 'button', 'Save') }] },
    };
  }
  const web = await startWeb(thisTest, home, { script, config: { approvalMode: 'mutating' } });
  const first = await web.prompt();
  await web.respond('allowed-once');
  const page = await pageOf(web);
  const rows = await showChat(page);
  const deed = `${new URL(site.origin).host} · Click button "Save"`;
  await page.getByText(deed, { exact: true }).waitFor();
  await expect
    .poll(async () => (await rows())[1])
    .toBe(`Browser · ${deed} | Waiting for you · Answer the question below.`);
  await web.respond('allowed-once');
  await cardsIn(panel).waitFor();
  const second = await web.prompt();
  await web.respond('allowed-once');
  await web.respond('allowed-once');

  const groups = async () =>
    (await chrome.inWorker('chrome.tabGroups.query({})')).map(({ title }) => title).sort();
  await expect.poll(groups).toEqual(['DSH: Browser task', `DSH: Browser task ${second.slice(-4)}`]);
  await web.rpc('session.rename', { sessionId: first, title: 'Pay the <b>rent</b>' });
  await expect.poll(groups).toContain('DSH: Pay the <b>rent</b>');
  await expect
    .poll(() => cardsIn(panel).allInnerTexts())
    .toEqual([
      expect.stringContaining('DSH: Pay the <b>rent</b>'),
      expect.stringContaining('DSH: Browser task'),
    ]);
});

test('/browser answers in a new chat, reports on its own chat, and after a crash a draft is not called closed', async () => {
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<title>Letter</title><textarea aria-label="Text"></textarea>',
  });
  const chrome = await OwnChrome.start(thisTest, home);
  const panel = await chrome.panel();
  await addRule(panel, site.origin, 'act');
  function* script() {
    yield call('target.open', { url: site.origin });
    yield call('act.fill', { selector: 'textarea', value: 'Dear Kim' });
    if (!isRestarted) return 'Drafted.';
    yield call('observe.read', { tab: 'tab1' });
    yield call('target.request_tab', { reason: 'To go on with the letter' });
    return 'Finished.';
  }
  let isRestarted = false;
  const web = await startWeb(thisTest, home, { script });
  await web.rpc('workspace.create', { path: web.cwd });
  const page = await pageOf(web);
  await page.getByRole('button', { name: 'New session' }).first().click();
  await command(page, '/browser status');
  await page
    .locator('.chrome-agent-dock', { hasText: /^Chrome is connected as .*This chat has no tab/s })
    .waitFor();
  expect(await isWhole(page.locator('.chrome-agent-dock'))).toBe(true);
  await command(page, 'Write a letter');
  await page.getByText('Drafted.').waitFor();
  await command(page, '/browser status');
  await page
    .getByText(/^Chrome is connected as/)
    .last()
    .click();
  await page
    .getByText(/This chat's tabs:\s+- Letter/)
    .last()
    .waitFor();

  const [{ sessionId }] = (await web.rpc('session.list', {})).items.filter(({ blank }) => !blank);
  await web.running.stop('SIGKILL');
  isRestarted = true;
  const again = await startWeb(thisTest, home, { script });
  await again.prompt(sessionId);
  await expect
    .poll(() => again.results()[2])
    .toMatch(
      /^TARGET_CLOSED: An earlier run of this session left tab1 open.*\nNext: .*target.request_tab/,
    );
  await chrome.inWorker(
    `chrome.tabs.query({ title: 'Letter' }).then(([{ id }]) => chrome.tabs.update(id, { active: true }))`,
  );
  await cardsIn(panel)
    .getByRole('button', { name: /^Share/ })
    .click();
  await expect.poll(() => again.results()[3]).toContain('value="Dear Kim"');
});
