// The tests run in order: DSH is not there at first, then has no key, and is then stopped in several ways.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { violationsIn } from '../support/axe.ts';
import { chatInChrome } from '../support/chat.ts';
import { answerCard, cardsIn, OwnChrome, showView } from '../support/chrome.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = chatInChrome({ startsDsh: false });
const { ask, finish, log, send, visit } = stage;
const shownView = () => stage.panel.getByRole('tab', { selected: true }).innerText();
const prompts = () => log().locator('.bubble p').allInnerTexts();
const timesHeard = ({ request }, text) =>
  request.messages.filter(({ content }) => content === text).length;

async function reopenPanel(meanwhile) {
  await stage.chrome.shutPanel();
  await meanwhile();
  stage.panel = await stage.chrome.panel();
}

test('with only an MCP client the panel opens on the tasks, and Chat says what it needs', async () => {
  const { panel, home } = stage;
  const [agent, site] = [
    await startAgent(thisTest, { env: home.env }),
    await serveSite(thisTest, 'a.test'),
  ];
  const opening = agent.open(site.origin);
  await answerCard(panel, 'Once');
  await opening;
  expect(await shownView()).toBe('Tasks');
  await panel.locator('.task', { hasText: /MCP[^]*a\.test.*no changes/ }).waitFor();
  await showView(panel, 'Chat');
  await panel.getByText('Start it with “dsh web”').waitFor();
  expect([await stage.field().count(), await violationsIn(panel)]).toEqual([0, []]);
});

test('with no key it says where to enter one, before a message and after it', async () => {
  await stage.startDsh({ DEEPSEEK_API_KEY: undefined });
  const { panel, dsh } = stage;
  expect(await panel.getByRole('link', { name: 'Open DSH’s page' }).getAttribute('href')).toBe(
    dsh.origin,
  );
  await send('Hello');
  await log().getByText('DSH has no key for its model').waitFor();
  await dsh.rpc('credentials.set', { ref: 'DEEPSEEK_API_KEY', value: 'none' });
  await panel.locator('.host-notice').waitFor({ state: 'detached' });
  await finish(await ask('Hello again'));
});

test('a turn goes on while the panel is shut, and a draft is still there', async () => {
  await stage.newChat();
  const turn = await ask('One');
  turn.stream('Before ');
  await stage.field().fill('A draft');
  await reopenPanel(() => turn.stream('and during '));
  await log().getByText('Before and during').waitFor();
  expect([await shownView(), await stage.field().inputValue()]).toEqual(['Chat', 'A draft']);
  await finish(turn, 'and after.');
  expect(await log().locator('.answer').allInnerTexts()).toEqual(['Before and during and after.']);

  // The panel is gone before the message is confirmed.
  await stage.field().fill('Two');
  await stage.panel.evaluate(
    `document.querySelector('.composer .primary').click(); void setTimeout(close)`,
  );
  await expect.poll(() => stage.panel.isClosed()).toBe(true);
  stage.panel = await stage.chrome.panel();
  await finish(await stage.model.next());
  await expect.poll(prompts).toEqual(['One', 'Two']);
});

test('a stopped worker loses no piece of an answer, and doubles no message', async () => {
  const { chrome, model } = stage;
  await stage.newChat();
  await visit('<title>Page</title>canary');
  const turn = await ask('One');
  turn.stream('A');
  await chrome.stopWorker();
  turn.stream('B');
  await log().getByText('AB', { exact: true }).waitFor();
  await finish(turn, 'C');

  for (const text of ['Two', 'Three', 'Four']) {
    await stage.field().fill(text);
    await Promise.all([stage.field().press('Enter'), chrome.stopWorker()]);
    const next = await model.next();
    expect(timesHeard(next, text)).toBe(1);
    expect(next.news).toContain('has shared it');
    next.say(`After ${text}`);
    await log().getByText(`After ${text}`).waitFor();
    await stage.idle();
  }
  expect(await prompts()).toEqual(['One', 'Two', 'Three', 'Four']);
});

test.each(['SIGKILL', 'SIGTERM'])(
  'after %s to DSH the chat goes on, with what was typed meanwhile',
  async (signal) => {
    const { panel, model } = stage;
    await stage.newChat();
    const { site, page } = await visit(
      '<title>Page</title><p>The code is 7.</p><input aria-label="Code">',
    );
    await finish(await ask('One'), `[“The code is 7”](${site.origin})`);
    const fill = { steps: [{ type: 'fill', selector: 'input', value: '7' }] };
    (await ask('Two')).call('browser_act', fill);
    await answerCard(panel, 'Allow in this tab');
    (await model.next()).stream('Half');
    await log().getByText('Half').waitFor();

    await stage.dsh.running.stop(signal);
    await panel.getByText('DSH is not running').waitFor();
    await send('Three');
    await log().getByText('Waiting for DSH').waitFor();
    await stage.startDsh();
    const turn = await model.next();
    expect(['One', 'Two', 'Three'].map((text) => timesHeard(turn, text))).toEqual([1, 1, 1]);
    expect(turn.request.tools).toHaveLength(6);
    await log().getByText('DSH was closed before the agent had finished').waitFor();

    // The right to act has ended with that turn too.
    await page.locator('input').evaluate((input) => (input.value = ''));
    turn.call('browser_act', fill);
    await answerCard(panel, 'Deny');
    await finish(await model.next());
    expect([await prompts(), await page.locator('input').inputValue()]).toEqual([
      ['One', 'Two', 'Three'],
      '',
    ]);
    await reopenPanel(() => undefined);
    await log().locator('.citation.found').waitFor();
  },
);

test.each([
  ['has gone to another page', (page) => page.goto(`${page.url()}other`)],
  ['was left out meanwhile', () => stage.press('Leave this page out')],
])('a message that waits for DSH does not share a tab that %s', async (_name, meanwhile) => {
  await stage.newChat();
  const { page } = await visit('<title>Page</title>canary', { '/other': '<p>canary' });
  await stage.dsh.running.stop();
  await stage.panel.getByText('DSH is not running').waitFor();
  await send('Late');
  await meanwhile(page);
  await sleep(3000);
  await stage.startDsh();
  const turn = await stage.model.next();
  expect(turn.news).not.toMatch(/canary|has shared/);
  await finish(turn);
});

test("with the panel open a card outwaits the call's own time, and once it is shut the call returns", async () => {
  await stage.dsh.running.stop();
  await stage.startDsh({}, { toolTimeoutMs: 4000 });
  const [b, c] = [await serveSite(thisTest, 'b.test'), await serveSite(thisTest, 'c.test')];
  await stage.newChat();
  (await ask('Open it')).call('browser_open', { url: b.origin });
  await cardsIn(stage.panel).waitFor();
  await sleep(9000);
  expect(stage.model.waiting).toEqual([]);
  await answerCard(stage.panel, 'Once');
  const opened = await stage.model.next();
  expect(opened.news).toContain('Received');

  opened.call('browser_open', { url: c.origin });
  await cardsIn(stage.panel).waitFor();
  let pending;
  await reopenPanel(async () => (pending = await stage.model.next()));
  expect(pending.news).toMatch(/^APPROVAL_PENDING/);
  await answerCard(stage.panel, 'Deny');
  await finish(pending);
});

test('a second profile has its own chats, and they work in its own Chrome', async () => {
  const { home, model } = stage;
  const site = await serveSite(thisTest, 'b.test');
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  await panel.getByRole('button', { name: 'Earlier chats' }).click();
  await panel.getByText('No chats yet.').waitFor();
  await panel.locator('textarea').fill('Open it');
  await panel.keyboard.press('Enter');
  (await model.next()).call('browser_open', { url: site.origin });
  await cardsIn(panel).waitFor();
  expect(await cardsIn(stage.panel).count()).toBe(0);
  await answerCard(panel, 'Once');
  (await model.next()).say('Opened');
  await panel.getByRole('log').getByText('Opened').waitFor();
});

test('a content script and another extension cannot send a prompt, and the panel nothing but a chat', async () => {
  const { chrome, model, dsh } = stage;
  const folder = join(await tempFolder(thisTest), 'other');
  await mkdir(folder);
  await writeFile(
    join(folder, 'manifest.json'),
    JSON.stringify({ manifest_version: 3, name: 'Other', version: '1' }),
  );
  await writeFile(join(folder, 'page.html'), '<title>Other</title>');
  const { id: otherId } = await chrome.loadExtension(folder);
  const { site } = await visit('<title>Page</title>');
  const { ownId, host } = await stage.panel.evaluate(
    `({ ownId: chrome.runtime.id, host: JSON.parse(localStorage['host:']).id })`,
  );
  const prompt = (text, more = {}) => ({
    host,
    method: 'send',
    args: { chat: crypto.randomUUID(), id: crypto.randomUUID(), text, hasTab: false, ...more },
  });
  const attempt = (call) => `() => new Promise((resolve) => {
    const port = chrome.runtime.connect('${ownId}');
    port.onDisconnect.addListener(() => resolve(chrome.runtime.lastError?.message ?? 'shut out'));
    port.onMessage.addListener((reply) => reply.i === 'x' && resolve(reply.r));
    port.postMessage({ t: 'q', i: 'x', m: 'chat', a: [${JSON.stringify(call)}] });
  })`;

  const fromContent =
    await chrome.inWorker(`chrome.tabs.query({ url: '${site.origin}/' }).then(([{ id }]) =>
    chrome.scripting.executeScript({ target: { tabId: id }, func: ${attempt(prompt('From a page'))} }))`);
  expect(fromContent[0].result).toBe('shut out');
  const other = await stage.panel.context().newPage();
  thisTest.defer(() => other.close());
  await other.goto(`chrome-extension://${otherId}/page.html`);
  expect(await other.evaluate(`(${attempt(prompt('From outside'))})()`)).toMatch(
    /Could not establish/,
  );

  const fromPanel = (call) => stage.panel.evaluate(`(${attempt(call)})()`);
  const { sessionId } = await dsh.rpc('session.create', { cwd: dsh.cwd });
  for (const more of [{ chat: sessionId }, { agentPreset: 'standard' }]) {
    expect(await fromPanel(prompt('Elsewhere', more))).toEqual({
      problem: expect.stringMatching(/UUID|Unrecognized/),
    });
  }
  const path = join(folder, 'page.html');
  expect(
    await fromPanel({
      host,
      method: 'openFile',
      args: { chat: crypto.randomUUID(), path, isFolder: false },
    }),
  ).toEqual({
    problem: 'This chat has saved no such file.',
  });
  expect(model.waiting).toEqual([]);

  // The same words from the panel do arrive, and twice they are one.
  const twice = prompt('From the panel');
  expect(await Promise.all([fromPanel(twice), fromPanel(twice)])).toEqual([
    { result: {} },
    { result: {} },
  ]);
  const turn = await model.next();
  expect(timesHeard(turn, 'From the panel')).toBe(1);
  turn.say('Done');
});
