// The built plugin under the real loader and browser slot of later versions. The other services are stand-ins.
import { readFileSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Context } from '@deepseek-ai/cordis';
import BrowserUse from '@deepseek-ai/dsh-browser-use';
import Loader from 'later-dsh-loader';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { restrictionsOfDsh } from '../../plugin/cli/dsh-restrictions.ts';
import { OFFLINE_ARGS, OwnChrome, showView } from '../support/chrome.ts';
import { pairedHome } from '../support/home.ts';
import { laterChats } from '../support/later-chats.ts';
import { LaterSettings, laterSystemPrompt, laterWebServer } from '../support/later-dsh.ts';
import { widget } from '../support/packages.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const PLUGIN = pathToFileURL(join(PACKAGE_ROOT, 'dist', 'plugin', 'dsh', 'index.js')).href;
const LAUNCHED = { browser: 'launched', headless: true, args: OFFLINE_ARGS };
let home, extension;

beforeEach(async () => {
  ({ path: home, extension } = await pairedHome(thisTest));
  vi.stubEnv('DSH_HOME', home);
  thisTest.defer(() => vi.unstubAllEnvs());
});

async function boot(
  config,
  { profile = 'web', isOverridden = false, services = {}, before = undefined } = {},
) {
  const root = new Context();
  root.baseUrl = pathToFileURL(join(home, 'profiles', profile, '/')).href;
  const fiber = await root.plugin(Loader);
  const { loader } = root;
  const [tools, guards] = [new Map(), []];
  const settings = new LaterSettings(loader, { isOverridden });
  const all = {
    tools: {
      register: (tool) => tools.set(tool.name, tool),
      get: () => undefined,
      guard: (guard) => guards.push(guard),
    },
    settings,
    webServer: laterWebServer('127.0.0.1', 9),
    ...services,
  };
  for (const [name, service] of Object.entries(all)) root.provide(name, service);
  await before?.(root);
  await loader.create({ id: 'chrome-agent', name: PLUGIN, config });
  const stop = () => fiber.dispose();
  thisTest.defer(stop);
  await loader.await();
  await settings.importFrom(home);
  await expect.poll(() => tools.size).toBeGreaterThan(0);
  const agent = {
    id: 'chat',
    session: { header: { version: 4, cwd: undefined }, requestHeader() {} },
  };
  const run = async (action, args = {}) => {
    const tool = tools.get('browser_call');
    const value = await tool.execute(
      { action, args },
      { agent, callId: 'c', signal: new AbortController().signal },
    );
    return tool.output.render({}, value)[0].text;
  };
  return {
    root,
    guards,
    agent,
    settings,
    run,
    stop,
    webServer: all.webServer,
    values: () => all.webServer.answerTo('/chrome-agent/status').values,
    written: () => loader.resolve('chrome-agent').options.config,
  };
}

test('a value from the card holds at once, with the session and its tab kept', async () => {
  const site = await serveSite(thisTest, 'a.test', { '/': '<button>Go</button>' });
  const { settings, run, values } = await boot({
    ...LAUNCHED,
    allow: [site.origin],
    evidenceMaxDays: 14,
  });
  await run('target.open', { url: site.origin });
  await settings.update('chrome-agent', { automationMode: 'read-only' });
  expect(values()).toMatchObject({ automationMode: 'read-only', evidenceMaxDays: 14 });
  expect(await run('act.click', { selector: 'button' })).toMatch(
    /^POLICY_DENIED: The mode is read-only/,
  );
  await settings.update('chrome-agent', { automationMode: 'readonly' });
  expect(await run('observe.read')).toMatch(/^POLICY_DENIED: .*In DSH's settings, automationMode/);
  await settings.update('chrome-agent', { automationMode: undefined });
  expect(await run('act.click', { selector: 'button' })).toMatch(/^Ran: click/);
});

test('in the page of 0.1.7, behind a prefix, the settings card works and rows keep their names', async () => {
  const { settings, values, webServer } = await boot({ ...LAUNCHED, evidence: 'memory' });
  const site = await serveSite(thisTest, 'a.test', {
    '/dsh/client.js': (_request, response) =>
      response.end(readFileSync(join(PACKAGE_ROOT, 'dist', 'client', 'index.js'))),
    '/dsh/chrome-agent/status': (_request, response) =>
      response.end(JSON.stringify(webServer.answerTo('/chrome-agent/status'))),
    '/dsh/settings': (_request, response, body) =>
      settings.update('chrome-agent', JSON.parse(body)).then(
        () => response.end(),
        () => response.writeHead(409).end(),
      ),
  });
  const argsRaw = JSON.stringify({ steps: [{ type: 'click', locator: { text: 'Go' } }] });
  const row = {
    summary: { site: 'a.test', parts: [] },
    outcome: { kind: 'done', detail: '' },
    files: ['C:\\a\\setup.exe'],
  };
  const ended = (block) => ({
    phase: 'result',
    block: { kind: 'tool-result', call: { argsRaw }, content: [], ...block },
  });
  const calls = [
    { phase: 'preparing', block: { phase: 'preparing' } },
    { phase: 'start', block: { phase: 'start', argsRaw } },
    ended({ isError: true, error: { code: 'interrupted' } }),
    ended({
      meta: { chromeAgent: { row } },
      content: [{ type: 'image', attachment: { attachmentId: '/shot' } }],
    }),
  ];
  site.routes['/dsh/'] =
    `<script>calls = ${JSON.stringify(calls)}</script>${await widget(site, 'later-dsh-page')}<script src="client.js"></script>`;
  const page = await (await (await OwnChrome.start(thisTest, undefined)).context()).newPage();
  await page.goto(`${site.origin}/dsh/`);

  await expect
    .poll(() => page.locator('option:checked').allTextContents())
    .toEqual(['Standard', 'Never', 'In memory only', '7 days', 'On']);
  await page.getByLabel('Also ask in DSH').selectOption('Before each call');
  await expect.poll(() => values().approvalMode).toBe('always');
  settings.isOverridden = true;
  await page.getByLabel('Keep them for').selectOption('1 day');
  await page.getByRole('alert').getByText('could not be saved').waitFor();

  expect(
    (await page.locator('.chrome-agent-call').allInnerTexts()).map((text) =>
      text.replace(/\n+/g, ' | '),
    ),
  ).toEqual([
    'Browser · Run steps | Running…',
    'Browser · Click "Go" | Running…',
    'Browser · Click "Go" | Stopped',
    'Browser · a.test | Done | Saved setup.exeOpen',
  ]);
  expect(await page.getByRole('img').getAttribute('src')).toBe('/shot');
});

test('a config that is no map costs the browser and not the host, and a corrected value needs no restart', async () => {
  expect(await (await boot('read-only')).run('target.list')).toMatch(
    /^POLICY_DENIED: .*must be a map/,
  );
  const { settings, run } = await boot({ ...LAUNCHED, approvalMode: 'of' }, { profile: 'other' });
  expect(await run('runtime.status')).toContain('not ready');
  await settings.update('chrome-agent', { approvalMode: 'off' });
  await expect.poll(() => run('runtime.status')).toContain('starts at the first call');
});

describe('a limit that was set on the card of an earlier DSH', () => {
  const SAVED = 'chrome-agent:\r\n  automationMode: read-only\r\n  evidenceMaxDays: 30\r\n';
  const save = (name, text = SAVED) => writeFile(join(home, name), `\ufeff${text}`);

  test.each([
    ['DSH imports it now', 'settings.yaml'],
    ['DSH imported it before this release was there', 'settings.yaml.imported'],
  ])('holds in every profile when %s, until the new card lifts it', async (_when, name) => {
    await save(name);
    const first = await boot({ automationMode: 'relaxed' });
    expect(first.values().automationMode).toBe('read-only');
    await expect.poll(() => first.written().automationMode).toBe('read-only');
    await first.settings.update('chrome-agent', { automationMode: 'standard' });
    await expect.poll(() => first.values().automationMode).toBe('standard');
    await expect.poll(() => readdir(stateDirectory(home))).toContain('moved-settings.json');
    const config = first.written();
    await first.stop();

    expect((await boot(config)).values().automationMode).toBe('standard');
    expect((await boot({}, { profile: 'desktop' })).values()).toMatchObject({
      automationMode: 'read-only',
      evidenceMaxDays: 7,
    });
  });

  test('holds where a config in the home folder keeps it from being moved, and for the command line', async () => {
    await save('settings.yaml');
    const { values, run, stop } = await boot(LAUNCHED, { isOverridden: true });
    await expect
      .poll(() => run('runtime.status'))
      .toMatch(/automationMode in an earlier DSH still holds.*settings.yaml.imported/);
    expect(values().automationMode).toBe('read-only');
    await stop();
    expect((await boot(LAUNCHED, { isOverridden: true })).values().automationMode).toBe(
      'read-only',
    );
    expect(await restrictionsOfDsh({})).toEqual({ automationMode: 'read-only' });
  });

  test('is not taken for no limit when its file is damaged', async () => {
    await save('settings.yaml.imported', 'chrome-agent: {automationMode: read-only');
    expect(await (await boot(LAUNCHED)).run('target.list')).toMatch(
      /^POLICY_DENIED: .*settings.yaml.imported may hold limits/,
    );
  });
});

test("DSH's page is refused on the address that it is bound to, and under each name that it trusts", async () => {
  const site = await serveSite(thisTest, 'a.test');
  const { port } = new URL(site.origin);
  const webStartup = { trustedHosts: ['nas.test'], publicUrl: `http://proxy.test:${port}/dsh/` };
  const services = { webServer: laterWebServer('192.0.2.7', Number(port)), webStartup };
  const { run } = await boot({ ...LAUNCHED, automationMode: 'unrestricted' }, { services });
  const stateAs = (host) => services.webServer.answerTo('/chrome-agent/status', host).state;
  expect(['nas.test', 'localhost:1', 'other.test'].map(stateAs)).toEqual([
    'launched',
    'launched',
    undefined,
  ]);
  for (const host of ['192.0.2.7', 'nas.test', 'proxy.test']) {
    expect(await run('target.open', { url: `http://${host}:${port}` })).toMatch(
      /^POLICY_DENIED: .* is DSH/,
    );
  }
  expect(await run('target.open', { url: site.origin })).toContain('Received');
});

test('a relative upload starts in the working directory, which cannot widen the root', async () => {
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<input type="file" onchange="files[0].text().then((text) => this.after(text))">',
  });
  const [project, outside] = [await tempFolder(thisTest), await tempFolder(thisTest)];
  let cwd = join(project, 'worktree');
  await mkdir(cwd);
  for (const folder of [project, cwd, outside]) {
    await writeFile(join(folder, 'a.txt'), folder === cwd ? 'The moved copy' : 'Another');
  }
  const services = { workingDirectory: { get: () => cwd } };
  const { run, agent } = await boot({ ...LAUNCHED, automationMode: 'unrestricted' }, { services });
  agent.session.header.cwd = project;
  await run('target.open', { url: site.origin });
  const upload = () =>
    run('act.upload', { selector: 'input', files: ['a.txt'], expect: { text: 'The moved copy' } });
  expect(await upload()).toContain('The expectation is met');
  cwd = outside;
  expect(await upload()).toMatch(/^POLICY_DENIED: .*outside the upload root/);
});

test("the guidance follows the host's own on fetching", async () => {
  const systemPrompt = laterSystemPrompt();
  await boot(LAUNCHED, { services: { systemPrompt } });
  await expect.poll(() => systemPrompt.sections).toMatchObject([{ order: 3050 }]);
});

test('the browser slot is claimed when it is free, and left to a provider that loads later', async () => {
  const alone = await boot(LAUNCHED, { before: (root) => root.plugin(BrowserUse) });
  await expect.poll(() => alone.root.browserUse.providerName).toBe('chrome-agent');

  const file = join(await tempFolder(thisTest), 'provider.mjs');
  await writeFile(
    file,
    `export const inject = ['browserUse'];
    export async function apply(ctx) { await new Promise((done) => setTimeout(done, 500)); ctx.browserUse.register('other'); }`,
  );
  const before = async (root) => {
    await root.plugin(BrowserUse);
    void root.loader.create({ name: pathToFileURL(file).href });
  };
  const { root, run } = await boot(LAUNCHED, { profile: 'other', before });
  expect(root.browserUse.providerName).toBe('other');
  expect(await run('runtime.status')).not.toContain('Warning');
});

describe("the side panel's chat", () => {
  const openPanel = async () => (await OwnChrome.start(thisTest, { extension })).panel();

  test('streams, asks, stops and reopens through the session controller', async () => {
    const host = laterChats();
    const { guards } = await boot(
      {},
      { services: host.services, before: (root) => (host.root = root) },
    );
    const panel = await openPanel();
    const log = panel.getByRole('log');
    await panel.locator('textarea').fill('Hello');
    await panel.keyboard.press('Enter');
    await panel.getByText('Thinking…').waitFor();
    const [agent] = host.agents.values();
    expect(agent.restriction.allow).toHaveLength(6);
    expect(['bash', 'browser_open'].map((name) => guards[0]({ agent, name }))).toEqual([
      expect.any(String),
      undefined,
    ]);
    expect(guards[0]({ agent: { id: 'other', ctx: {} }, name: 'bash' })).toBe(undefined);

    agent.stream('A failed try');
    await log.getByText('A failed try').waitFor();
    agent.frame({ type: 'end', outcome: { kind: 'abandoned' } });
    agent.stream('An ans');
    await expect.poll(() => log.locator('.answer').allInnerTexts()).toEqual(['An ans']);
    agent.commit('An answer');

    const questions = [{ id: 'q', question: 'Which?' }];
    const withdrawn = Promise.withResolvers();
    const asked = agent.ask(
      questions,
      ({ signal }) => new Promise(() => signal.addEventListener('abort', withdrawn.resolve)),
    );
    await panel.getByLabel('Your answer').fill('This');
    await panel.keyboard.press('Enter');
    expect(await asked).toEqual({ answers: [{ id: 'q', selected: [], custom: 'This' }] });
    await withdrawn.promise;
    await agent.ask(questions, async () => ({ answers: [{ id: 'q', selected: ['That'] }] }));
    await panel.getByRole('button', { name: 'Stop' }).click();
    await log.getByText('Stopped.').waitFor();

    const shown = await log.innerText();
    expect(shown).toMatch(/Hello\s+An answer\s+Which\?\s+This\s+Which\?\s+That\s+Stopped/);
    for (const name of ['New chat', 'Earlier chats', /^A later chat/]) {
      await panel.getByRole('button', { name }).click();
    }
    await expect.poll(() => log.innerText()).toBe(shown);
  });

  test('says so where the host has no gateway that it knows, and takes no other DSH unasked', async () => {
    const unknown = await boot(
      {},
      { services: { agentPresets: {}, sessionController: { list() {} } } },
    );
    const panel = await openPanel();
    await showView(panel, 'Chat');
    await panel.getByText('This DSH cannot hold the chat').waitFor();
    expect(await unknown.run('runtime.status')).toContain('its sessionController has no inspect');
    await unknown.stop();

    const first = await boot({}, { services: laterChats().services });
    await panel.locator('.suggestions').waitFor();
    await first.stop();
    const second = laterChats();
    await boot(
      {},
      { profile: 'work', services: second.services, before: (root) => (second.root = root) },
    );
    await panel.getByText('The DSH that you chat with is not running').waitFor();
    await panel.locator('textarea').fill('Private');
    await panel.keyboard.press('Enter');
    await panel.getByText('Waiting for DSH').waitFor();
    await panel.getByRole('button', { name: /^Chat with work/ }).click();
    await panel.getByRole('button', { name: 'Try again' }).waitFor();
    await panel.locator('textarea').fill('For work');
    await panel.keyboard.press('Enter');
    await expect.poll(() => second.agents.size).toBe(1);
    expect(JSON.stringify([...second.agents.values()][0].log)).not.toContain('Private');
  });
});
