import { createHash, randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { launchAgent } from '../support/agent.ts';
import { answerCard, cardsIn } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { sharedScope, tempFolder, thisTest } from '../support/scope.ts';
import { redirectTo, serveSite } from '../support/site.ts';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');
/** Over two pieces of the wire. */
const LARGE = randomBytes(7_000_000);
const REPORT = 'id,name\n1,上海\n';

const attachment =
  (name, content = REPORT, headers = {}) =>
  (_request, response) =>
    response
      .writeHead(200, {
        'content-type': 'text/csv',
        'content-disposition': `attachment; filename="${name}"`,
        ...headers,
      })
      .end(content);

/** The server is sent each file's name, type and bytes. */
const SEND = `<script>const send = (files) => Promise.all([...files].map(async (file) => {
  const reader = new FileReader();
  reader.onload = () => fetch('/file', { method: 'POST', body: file.name + ' ' + reader.result });
  reader.readAsDataURL(file);
}))</script>`;

const shared = sharedScope();
let site, agent, chrome, panel, workspace;

beforeAll(async () => {
  workspace = join(await tempFolder(shared), 'work');
  await mkdir(workspace);
  await writeFile(join(workspace, 'scan é.png'), LARGE);
  await writeFile(join(workspace, 'note.txt'), 'Hello');
  await writeFile(join(workspace, '..', 'private.txt'), 'Private');
  site = await serveSite(shared, 'a.test', { '/report': attachment('report.csv') });
  ({ agent, chrome, panel } = await chromeWithAgent(shared, [site], [], { cwd: workspace }));
});

function show(html) {
  site.requests.length = 0;
  return agent.open(site.page(html));
}

async function answered(pending, answer = 'Allow') {
  await answerCard(panel, answer);
  return pending;
}

const received = () =>
  site
    .posts('/file')
    .map((body) => {
      const [, name, type, data] = /^(.*) data:(.*);base64,(.*)$/.exec(body);
      return [name, type, sha256(Buffer.from(data, 'base64'))];
    })
    .sort();

const leftInChrome = () => readdir(chrome.downloads).catch(() => []);

async function expectSaved(result, content = REPORT) {
  const [, quoted, bytes, hash] =
    /Downloaded (".*") · (\d+) bytes · SHA-256 (\w+)/.exec(result) ?? expect.fail(result);
  const path = JSON.parse(quoted);
  expect([Number(bytes), hash, sha256(await readFile(path))]).toEqual([
    Buffer.byteLength(content),
    sha256(content),
    sha256(content),
  ]);
  expect(dirname(path)).toBe(agent.downloads);
  expect(await leftInChrome()).toEqual([]);
  return path;
}

describe('an upload', () => {
  const upload = (...files) => agent.act({ type: 'upload', selector: '#target', files });
  const INPUT = `${SEND}<input id="target" type="file" onchange="send(this.files)">`;

  test.each([
    [
      'a hidden input',
      '<input id="target" type="file" multiple hidden onchange="send(this.files)">',
    ],
    [
      'a detached input',
      `<button id="target" onclick="const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
     input.onchange = () => send(input.files); input.click()">Attach</button>`,
    ],
    [
      'a drop zone',
      '<p id="target" ondragover="return false" ondrop="send(event.dataTransfer.files); return false">Drop here</p>',
    ],
  ])('reaches the server through %s', async (_what, html) => {
    await show(SEND + html);
    const pending = upload('scan é.png', join(workspace, 'note.txt'));
    await cardsIn(panel).getByText('scan é.png').waitFor();
    expect(await answered(pending)).toMatch(/^Ran: upload .*2 files/);
    await expect.poll(received).toEqual([
      ['note.txt', 'text/plain', sha256('Hello')],
      ['scan é.png', 'image/png', sha256(LARGE)],
    ]);
  });

  test('gives the page nothing when it is refused', async () => {
    await show(INPUT);
    expect(await answered(upload('note.txt'), 'Deny')).toMatch(/^USER_DENIED/);
    expect(await upload('note.txt', 'scan é.png')).toMatch(/^INVALID_ARGS: .* one file at a time/);
    expect(await agent.observe({ full: true })).not.toContain('note.txt');
    expect(received()).toEqual([]);
  });

  test('takes nothing from outside the workspace, by path or by link', async () => {
    await show(INPUT);
    await symlink(join(workspace, '..'), join(workspace, 'link'), 'junction');
    for (const path of ['../private.txt', 'link/private.txt', '../missing.txt']) {
      expect(await upload(path)).toMatch(/^POLICY_DENIED: .* outside the upload root/);
    }
    expect(await upload('missing.txt')).toMatch(/^NOT_FOUND/);
    expect(await upload('.')).toMatch(/^INVALID_ARGS: .* not a regular file/);
  });

  test('is suggested when a click asks for a file', async () => {
    await show(INPUT);
    expect(await agent.act({ type: 'click', selector: '#target' })).toContain('use upload on it');
  });

  test('may be of a file that was downloaded', async () => {
    await show(INPUT);
    const path = await expectSaved(
      await answered(
        agent.call('target.download', { url: `${site.origin}/report`, filename: 'again.csv' }),
      ),
    );
    await answered(upload(path));
    await expect.poll(received).toEqual([['again.csv', 'text/csv', sha256(REPORT)]]);
  });
});

describe('a download', () => {
  const download = (route, more = {}) =>
    answered(agent.call('target.download', { url: site.page(route), ...more }));

  test.each([
    ['a link to an attachment', '<a href="/report">Export</a>'],
    ['a link that opens a tab', '<a href="/report" target="_blank">Export</a>'],
    [
      'a blob link',
      `<a id="link" download="report.csv">Export</a><script>link.href = URL.createObjectURL(new Blob([${JSON.stringify(REPORT)}]))</script>`,
    ],
    ['a post', '<form method="post" action="/report"><button>Export</button></form>'],
  ])('by %s is saved once it is allowed', async (what, html) => {
    await show(html);
    const pending = agent.click('Export');
    // The post is a change, and has a card of its own.
    if (what === 'a post') await answerCard(panel, 'Allow');
    const result = await answered(pending);
    expect(basename(await expectSaved(result))).toMatch(/^report(-\d)?\.csv$/);
    expect(result).not.toContain('The page opened');
  });

  test('that is refused leaves no file, and tells nothing of it', async () => {
    await show('<a href="/report">Export</a>');
    const result = await answered(agent.click('Export'), 'Deny');
    expect(result).toContain('A download failed. The user refused');
    expect(await leftInChrome()).toEqual([]);
  });

  test('by URL is signed in, leaves the tab alone, and never overwrites', async () => {
    await show('<p>Still here<script>document.cookie = "user=kim; SameSite=Strict"</script>');
    const image = (request, response) =>
      response
        .writeHead(200, { 'content-type': 'image/png' })
        .end(request.headers.cookie === 'user=kim' ? LARGE : 'Sign in');
    const first = await expectSaved(await download(image, { filename: 'a.png' }), LARGE);
    const second = await expectSaved(await download(redirectTo('/report'), { filename: 'a.png' }));
    expect([basename(first), basename(second)]).toEqual(['a.png', 'a-1.png']);
    expect(await agent.observe({ full: true })).toContain('Still here');
    expect((await agent.call('target.list')).match(/^tab\d+/gm)).toEqual(['tab1']);
    expect(await agent.call('inspect.downloads', { limit: 1, clear: true })).toMatch(
      /^Downloaded .*a-1.png[^\n]*$/,
    );
    expect(await agent.call('inspect.downloads')).toBe('There are no downloads.');
    expect(sha256(await readFile(first))).toBe(sha256(LARGE));
  });

  test('of the page as a PDF is asked about like any other', async () => {
    await show('<p>Receipt');
    const save = () => agent.call('target.download', { pdf: true, filename: 'receipt.pdf' });
    expect(await answered(save(), 'Deny')).toMatch(/^USER_DENIED/);
    expect(await leftInChrome()).toEqual([]);
    expect(await answered(save())).toMatch(/^Downloaded .*receipt\.pdf/);
    expect(await readFile(join(agent.downloads, 'receipt.pdf'), 'latin1')).toMatch(/^%PDF/);
  });

  test('gets a safe name', async () => {
    expect(basename(await expectSaved(await download(attachment('../../con.csv'))))).toMatch(
      /^_.*con\.csv$/,
    );
    expect(await agent.call('target.download', { url: site.origin, filename: '../a' })).toMatch(
      /^INVALID_ARGS/,
    );
  });

  test.each([
    [
      'an error page',
      (_request, response) => response.writeHead(404).end('No'),
      /^NAVIGATION_FAILED: .*HTTP 404/,
    ],
    ['an empty file', attachment('a.csv', ''), /^ACTION_FAILED: .*empty/],
    [
      'a file over the limit',
      attachment('a.csv', 'x'.repeat(5000), { 'content-length': 2e8 }),
      /^LIMIT_EXCEEDED: .*100 MiB/,
    ],
  ])('of %s fails and leaves nothing', async (_what, route, failure) => {
    expect(await download(route)).toMatch(failure);
    await expect.poll(leftInChrome).toEqual([]);
  });

  test('is not made by opening a file', async () => {
    expect(await agent.open(`${site.origin}/report`)).toMatch(
      /^NAVIGATION_FAILED: [^]*target.download/,
    );
    await expect.poll(leftInChrome).toEqual([]);
  });

  test("of the person's own is never claimed, even of the same URL a moment before", async () => {
    await show('<a href="/report">Export</a>');
    await agent.call('inspect.downloads', { clear: true });
    const own = await (await chrome.context()).newPage();
    await own.goto(site.page('<a href="/report">Mine</a>'));
    await own.getByText('Mine').click();
    await expect.poll(leftInChrome).toEqual(['report.csv']);
    await answered(agent.click('Export'));
    expect((await agent.call('inspect.downloads')).split('\n')).toHaveLength(1);
    expect(await leftInChrome()).toEqual(['report.csv']);
  });
});

test('in an autonomous launched browser a download runs, and an upload still needs a person', async () => {
  const env = { DSH_HOME: await tempFolder(thisTest) };
  const launched = await launchAgent(thisTest, [site], ['--mode', 'autonomous'], {
    env,
    cwd: workspace,
  });
  const saveThree = `for (const text of 'abc') Object.assign(document.createElement('a'), { href: 'data:,' + text, download: text }).click()`;
  await launched.open(
    site.page(
      `<a href="/report">Export</a><input type="file"><button onclick="${saveThree}">All</button>`,
    ),
  );
  expect((await launched.click('All')).match(/^Downloaded/gm)).toHaveLength(3);
  expect(await launched.click('Export')).toContain(sha256(REPORT));
  expect(await launched.act({ type: 'upload', selector: 'input', files: ['note.txt'] })).toMatch(
    /^APPROVAL_UNAVAILABLE[^]*--allow http:\/\/a.test:\d+=act\+uploads/,
  );
  const allowed = await launchAgent(thisTest, [`${site.origin}=act+uploads`], [], {
    env,
    cwd: workspace,
  });
  await allowed.open(site.page(`${SEND}<input type="file" onchange="send(this.files)">`));
  await allowed.act({ type: 'upload', selector: 'input', files: ['note.txt'] });
  await expect.poll(received).toEqual([['note.txt', 'text/plain', sha256('Hello')]]);
});
