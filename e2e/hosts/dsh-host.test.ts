import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { refIn } from '../support/agent.ts';
import {
  addRule,
  answerCard,
  cardsIn,
  OFFLINE_ARGS,
  OwnChrome,
  relax,
  showView,
} from '../support/chrome.ts';
import { calling, installPlugin, runTask, startWeb, writeRivalPlugin } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, endlessFile, serveSite } from '../support/site.ts';

const shared = sharedScope();
let home;
let site;
let launched;

beforeAll(async () => {
  home = await pairedHome(shared);
  await installPlugin(home, 'headless');
  await installPlugin(home, 'web');
  site = await serveSite(shared, 'a.test', { '/': COUNTER_PAGE });
  launched = { browser: 'launched', headless: true, args: OFFLINE_ARGS, allow: [site.origin] };
});

const opening = () => calling(['browser_open', { url: site.origin }]);

describe('DSH boots', () => {
  test('when another program holds the port, which learns no secret', async () => {
    let heard = '';
    const squatter = createServer((socket) => {
      socket
        .on('error', () => undefined)
        .on('data', (chunk) => socket.end('no', () => (heard += chunk)));
    });
    await once(squatter.listen(home.pairing.port, '127.0.0.1'), 'listening');
    thisTest.defer(() => once(squatter.close(), 'close'));

    const { code, results } = await runTask(thisTest, home, { script: opening() });
    expect(code).toBe(0);
    expect(results[0]).toMatch(
      `NOT_CONNECTED: Port ${home.pairing.port} is held by another program`,
    );
    expect(heard).toContain('Upgrade');
    expect(heard).not.toContain(home.pairing.secret);
  });

  test('when no Chrome is running', async () => {
    const { code, results } = await runTask(thisTest, home, { script: opening() });
    expect(code).toBe(0);
    expect(results[0]).toMatch(/^NOT_CONNECTED: The relay is up, but no Chrome has connected/);
  });

  test('when the browser to launch is missing', async () => {
    const config = { ...launched, chromePath: join(home.path, 'no-chrome') };
    const { code, results } = await runTask(thisTest, home, { script: opening(), config });
    expect(code).toBe(0);
    expect(results[0]).toMatch(/^CAPABILITY_UNAVAILABLE: No program is at .*no-chrome/);
  });

  test.each([0, 700])(
    'when another plugin takes a tool name %i ms into loading',
    async (delayMs) => {
      const rival = await writeRivalPlugin(thisTest, 'browser_open', delayMs);
      const { code, results } = await runTask(thisTest, home, {
        config: launched,
        rows: [{ insert: [{ id: 'rival', name: pathToFileURL(join(rival, 'index.js')).href }] }],
        script: calling(['browser_open'], ['chrome_open', { url: site.origin }]),
      });
      expect(code).toBe(0);
      expect(results).toEqual(['from the rival', expect.stringContaining('button "Count"')]);
    },
  );

  test('with a key that is indented too little, and then drives no browser', async () => {
    const { results } = await runTask(thisTest, home, {
      script: opening(),
      rows: [{ id: 'chrome-agent', browser: 'launched' }],
    });
    expect(results[0]).toMatch(/^POLICY_DENIED: .*browser stands beside "config:"/);
  });

  test('with a typo in its config, and then drives no browser', async () => {
    const { code, results } = await runTask(thisTest, home, {
      script: opening(),
      config: { browsr: 'launched' },
    });
    expect(code).toBe(0);
    expect(results[0]).toMatch(
      /^POLICY_DENIED: .*"browsr" is not a config key. Did you mean browser\?/,
    );
  });
});

test('a call ends at toolTimeoutMs', async () => {
  const config = { ...launched, toolTimeoutMs: 8000 };
  const wait = { steps: [{ type: 'wait', text: 'never shown', timeoutMs: 100_000 }] };
  const script = calling(['browser_open', { url: site.origin }], ['browser_act', wait]);
  const { results } = await runTask(thisTest, home, { script, config });
  expect(results[1]).toMatch(/^DEADLINE: The call ran out of time/);
});

test('a diff is sent only while its baseline is whole in the conversation', async () => {
  const rows = Array.from({ length: 40 }, (_, row) => `<div>${`word${row} `.repeat(20)}</div>`);
  const url = site.page(`${COUNTER_PAGE}${rows.join('')}`);
  function* script() {
    const page = yield { name: 'browser_open', args: { url } };
    yield {
      name: 'browser_act',
      args: { steps: [{ type: 'click', ref: refIn(page, 'button', 'Count') }] },
    };
    return 'Finished.';
  }
  const whole = await runTask(thisTest, home, { script, config: launched });
  expect(whole.results[1]).toContain('mode: incremental');

  const spill = { id: 'spill-policy', config: { maxInlineBytes: 2000 } };
  const cut = await runTask(thisTest, home, { script, config: launched, rows: [spill] });
  expect(cut.results[0].length).toBeLessThan(whole.results[0].length);
  expect(cut.results[1]).toContain('mode: full');
});

test('approvalMode says that nobody was asked where DSH cannot prompt', async () => {
  const { results } = await runTask(thisTest, home, {
    config: { ...launched, approvalMode: 'mutating' },
    script: calling(
      ['browser_open', { url: 7 }],
      ['browser_open', { url: `${site.origin}/unasked` }],
    ),
  });
  expect(results[0]).toMatch(/^INVALID_ARGS: /);
  expect(results[1]).toMatch(/^APPROVAL_UNAVAILABLE: .*Nobody was asked/);
  expect(site.requests.map(({ path }) => path)).not.toContain('/unasked');
});

describe('in the web profile', () => {
  // Each test has a Chrome of its own, which is to be the default.
  beforeEach(() => rm(join(stateDirectory(home.path), 'default-profile.json'), { force: true }));

  test("DSH's Stop withdraws the card, and nothing is opened", async () => {
    const other = await serveSite(thisTest, 'b.test');
    const panel = await (await OwnChrome.start(thisTest, home)).panel();
    const web = await startWeb(thisTest, home, {
      script: calling(['browser_open', { url: other.origin }]),
    });
    const sessionId = await web.prompt();
    await cardsIn(panel).waitFor();

    await web.rpc('session.cancel', { sessionId });
    await cardsIn(panel).waitFor({ state: 'detached' });
    expect(other.requests).toEqual([]);
  });

  test("DSH's Stop tells the model and the person what had run, and a tightened mode ends a batch", async () => {
    const shop = await serveSite(thisTest, 'b.test', { '/': COUNTER_PAGE });
    const panel = await (await OwnChrome.start(thisTest, home)).panel();
    await showView(panel, 'Tasks');
    await addRule(panel, shop.origin, 'act');
    await relax(panel);
    const click = { type: 'click', locator: { text: 'Count' } };
    const batch = ['browser_act', { steps: [click, { type: 'wait', seconds: 100 }, click] }];
    const web = await startWeb(thisTest, home, {
      script: calling(['browser_open', { url: `${shop.origin}/?key=canary` }], batch, batch),
    });
    const isWaiting = (clicks) =>
      expect
        .poll(() => shop.posts('/click'))
        .toHaveLength(clicks)
        .then(() => panel.locator('.doing', { hasText: 'Wait' }).waitFor());
    const sessionId = await web.prompt();
    await isWaiting(1);
    await web.rpc('session.cancel', { sessionId });
    await panel.locator('.doing').waitFor({ state: 'detached' });
    await web.prompt(sessionId);
    await isWaiting(2);
    expect(web.results()[1]).toMatch(/^CANCELLED: .*Ran: click button "Count". Stopped at step 2/);

    const setMode = (automationMode) =>
      web.rpc('settings.update', { ns: 'chrome-agent', patch: { automationMode } });
    thisTest.defer(() => setMode('standard'));
    await setMode('read-only');
    await expect.poll(() => web.results()[2]).toMatch(/^POLICY_DENIED: The mode is read-only/);
    expect(shop.posts('/click')).toHaveLength(2);

    const [page] = (
      await (await OwnChrome.start(thisTest, undefined, { url: web.origin })).context()
    ).pages();
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.getByRole('treeitem', { name: 'Ungrouped' }).click();
    await page.getByText('Browser task').first().click();
    await page.getByText(/^Stopped · .*Ran: click/).waitFor();
    expect((await page.locator('.chrome-agent-call').allTextContents()).join()).not.toContain(
      'canary',
    );
  });

  test("DSH's Stop between two calls breaks off a download", async () => {
    const file = endlessFile();
    const shop = await serveSite(thisTest, 'b.test', { '/file': file });
    const panel = await (await OwnChrome.start(thisTest, home)).panel();
    await addRule(panel, shop.origin, 'act');
    const web = await startWeb(thisTest, home, {
      config: { approvalMode: 'always' },
      script: calling(
        [
          'browser_call',
          { action: 'target.download', args: { url: `${shop.origin}/file`, timeoutMs: 1000 } },
        ],
        ['browser_observe'],
      ),
    });
    const sessionId = await web.prompt();
    await web.respond('allowed-once');
    await answerCard(panel, 'Allow');
    await expect.poll(() => web.results()[0]).toContain('is under way');
    expect(file.isOpen).toBe(true);
    await web.rpc('session.cancel', { sessionId });
    await expect.poll(() => file.isOpen).toBe(false);
  });

  test("DSH's own pages are refused under any name, even when a rule grants them", async () => {
    const panel = await (await OwnChrome.start(thisTest, home)).panel();
    const urls = [];
    const script = () => calling(...urls.map((url) => ['browser_open', { url }]))();
    const web = await startWeb(thisTest, home, { script, flags: ['--trusted-host', 'dsh.test'] });
    urls.push(
      web.origin,
      web.origin.replace('127.0.0.1', 'dsh.test'),
      web.origin.replace('127.0.0.1', 'localhost'),
      `127.0.0.1:${home.pairing.port}`,
    );
    await addRule(panel, web.origin, 'act');

    await web.prompt();
    await expect.poll(web.results).toHaveLength(urls.length);
    for (const result of web.results()) {
      expect(result).toMatch(/^POLICY_DENIED: .* is DSH or its relay/);
    }
  });
});
