import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LAUNCH_FLAGS, RELAXED } from '../support/agent.ts';
import { answering, changePage, INPUTS } from '../support/change-pages.ts';
import { cardsIn, showView } from '../support/chrome.ts';
import { passwordManager } from '../support/password-manager.ts';
import { personsChrome } from '../support/person.ts';
import { cli } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = personsChrome();
const { newAgent, newSite, answered } = stage;

const NOTE_PAGE = (
  path,
  more = '',
) => `<input aria-label="Note"><button onclick="this.after('Saved');
  fetch('${path}' + document.querySelector('input').value, { method: 'POST' }); ${more}">Keep</button>`;
const recipeFor = (site) => ({
  url: `${site.origin}/`,
  inputSchema: [{ name: 'note' }],
  steps: [
    { type: 'fill', selector: 'input', value: '{{note}}' },
    { type: 'click', selector: 'button' },
  ],
  postconditions: [{ text: 'Saved' }],
});

test('an unattended recipe may send only the kinds of change that were listed with it', async () => {
  const [agent, site] = [await newAgent(), await newSite({ '/': NOTE_PAGE('/notes/') }, 'act')];
  await agent.call('automation.develop', { action: 'save', name: 'Note', ...recipeFor(site) });
  for (const note of ['one', 'two']) {
    await answered(
      agent.call('automation.develop', { action: 'test', id: 'note', inputs: { note } }),
      'Allow',
    );
  }
  await showView(stage.panel, 'Recipes');
  const entry = stage.panel.locator('.recipe', { hasText: 'Note' });
  await entry.locator('summary').click();
  expect(await entry.innerText()).toMatch(
    /It sends these changes:\s+POST \/notes\/\* http:\/\/b.test/,
  );
  await entry.getByRole('button', { name: 'Activate' }).click();
  await entry.getByText('Run unattended').click({ delay: 600 });
  await entry.getByText('active, unattended').waitFor();

  const run = (note) => agent.call('automation.run', { id: 'note', inputs: { note } });
  expect(await run('three')).toMatch(/Checks: passed[^]*Sent: POST \/notes\/three → HTTP 200/);
  site.routes['/'] = NOTE_PAGE('/notes/', `fetch('/extras', { method: 'POST' })`);
  expect(await answered(run('four'), 'Allow')).toContain('Checks: passed');
  expect(await answered(run('five'), 'Deny')).toMatch(/^USER_DENIED: .*POST \/extras was not sent/);
  expect(site.posts('/extras')).toHaveLength(1);
});

test.each([
  ['a quiet page', ''],
  ['a page that is still loading something', "fetch('/slow')"],
])('after a stop of the worker, the same run rejoins its change on %s', async (_page, more) => {
  const routes = {
    '/': NOTE_PAGE('/notes/', more),
    '/slow': answering(200, '', { delayMs: 3000 }),
  };
  const [agent, site] = [await newAgent(), await newSite(routes, 'act')];
  const run = () =>
    agent.call('automation.run_recipe', { ...recipeFor(site), inputs: { note: 'once' } });
  const first = run();
  await cardsIn(stage.panel).waitFor();
  await stage.chrome.stopWorker();
  expect(await first).toMatch(/^OUTCOME_UNKNOWN/);
  expect(await answered(run(), 'Allow')).toContain('Checks: passed');
  const paths = site.requests.map(({ path }) => path);
  expect(paths.filter((path) => path !== '/slow')).toEqual(['/', '/notes/once']);
});

test('a change that is allowed while the debugger comes back is not blocked by the rule for its absence', async () => {
  const [agent, site] = [await newAgent(), await newSite({ '/': NOTE_PAGE('/notes/') }, 'act')];
  const { chrome } = stage;
  const run = () =>
    agent.call('automation.run_recipe', { ...recipeFor(site), inputs: { note: 'once' } });
  const first = run();
  await cardsIn(stage.panel).waitFor();
  await chrome.stopWorker();
  await first;
  const rules = 'chrome.declarativeNetRequest';
  await expect
    .poll(() => chrome.inWorker(`${rules}.getSessionRules().then(JSON.stringify)`))
    .toContain('excludedRequestMethods');
  // As in a busy Chrome, the rule is still there after the yes.
  await chrome.inWorker(`{
    const update = ${rules}.updateSessionRules;
    ${rules}.updateSessionRules = (...args) => new Promise((resolve) => (globalThis.goOn = () => {
      ${rules}.updateSessionRules = update;
      setTimeout(() => resolve(update(...args)), 300);
    }));
  }`);
  const second = run();
  await expect.poll(() => chrome.inWorker('typeof goOn')).toBe('function');
  await answered(undefined, 'Allow');
  await chrome.inWorker('goOn()');
  expect(await second).toContain('Checks: passed');
  expect(site.posts('/notes/once')).toHaveLength(1);
});

describe('in a launched browser', () => {
  async function shell(routes) {
    const [site, folder] = [
      await serveSite(thisTest, 'a.test', routes),
      await tempFolder(thisTest),
    ];
    const flags = [...LAUNCH_FLAGS, '--allow', site.origin];
    const env = { DSH_HOME: folder, HOME: folder, USERPROFILE: folder };
    const [recipe, table] = ['note.json', 'notes.csv'].map((name) => join(folder, name));
    await writeFile(recipe, JSON.stringify(recipeFor(site)));
    await writeFile(table, 'note\none\ntwo\nthree\n');
    thisTest.defer(() => cli(['call', '--end'], env).finished);
    return {
      site,
      table,
      run: (...args) => cli(['run', recipe, ...args, ...flags], env).finished,
      call: (steps, ...more) =>
        cli(['call', 'act.batch', JSON.stringify({ steps }), ...flags, ...more], env).finished,
    };
  }

  test('run sends ordinary changes unless a mode says otherwise, and a row whose change fails is not done', async () => {
    const { site, table, run } = await shell({
      '/': NOTE_PAGE('/notes/'),
      '/notes/two': answering(500, '', { delayMs: 2500 }),
    });
    expect((await run('--input', 'note=never', '--mode', 'standard')).code).toBe(3);
    const { code, stdout } = await run('--inputs', table);
    expect(stdout).toMatch(/POST \/notes\/two failed \(HTTP 500\)[^]*1 of 3 rows are done/);
    expect(code).toBe(1);
    expect(readFileSync(`${table}.report.jsonl`, 'utf8').match(/"done"/g)).toHaveLength(1);
    expect(site.changes().map(({ path }) => path)).toEqual(['/notes/one', '/notes/two']);
  });

  test('call does not exit with 0 after a failed change, or a download that is refused or fails', async () => {
    const file = (body) =>
      answering(200, body, {
        headers: { 'content-type': 'text/csv', 'content-disposition': 'attachment' },
      });
    const { site, call } = await shell({
      '/full': file('text'),
      '/empty': file(''),
      '/notes/': answering(500),
    });
    const other = await serveSite(thisTest, 'b.test', site.routes);
    const codeOf = async (host, html) => {
      const steps = [
        { type: 'goto', url: host.page(html) },
        { type: 'click', selector: 'a, button' },
      ];
      return (await call(steps, ...RELAXED, '--allow', `${other.origin}=act+downloads`)).code;
    };
    const link = (path) => `<a href="${path}">File</a>`;
    expect([
      await codeOf(site, NOTE_PAGE('/notes/')),
      await codeOf(site, link('/full')),
      await codeOf(other, link('/empty')),
      await codeOf(other, link('/full')),
    ]).toEqual([1, 3, 1, 0]);
  });
});

test('where another extension keeps the debugger out, a change is still held, and what cannot be is blocked', async () => {
  await stage.chrome.loadExtension(await passwordManager(thisTest));
  const agent = await newAgent();
  for (const transport of ['fetch', 'a synchronous XHR', 'a worker']) {
    await agent.open(`${stage.a.page(changePage({ transport }))}#unmarked`, { newTab: true });
    await agent.act({ type: 'wait', seconds: 0.5 });
    const pending = agent.act(...INPUTS['a click'].steps, { type: 'wait', seconds: 0.5 });
    expect(await (transport === 'fetch' ? answered(pending, 'Allow') : pending)).toContain(
      'untrusted input',
    );
  }
  expect(stage.a.changes().map(({ body }) => body)).toEqual(['{"note":"n42"}']);
});
