import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { refIn } from '../support/agent.ts';
import { answerCard, cardsIn, showView } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { cli } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';

const stage = personsChrome({ isRelaxed: true });
const { newAgent, answered } = stage;
const FORM = `<form method="post" action="/sent"><label>Note <input name="note"></label>
  <label>Password <input type="password" name="word"></label><button>Send it</button></form>`;
const notes = () => stage.a.posts('/sent').map((body) => new URLSearchParams(body).get('note'));
const libraryFile = (id) => join(stage.home.path, 'data/chrome-agent/recipes', `${id}.json`);
beforeAll(() => showView(stage.panel, 'Recipes'));
const inPanel = (name) => stage.panel.locator('.recipe', { hasText: name });
const run = (...args) => cli(['run', ...args], stage.home.env);

test('recipes of both versions run, in the spellings of @anweat/dsh-browser too', async () => {
  const agent = await newAgent();
  const url = stage.a
    .page(`<input id="q" onkeydown="event.key === 'Enter' && (out.innerHTML = '<a href=/hit>' + value + '</a> <b>12.5</b>')">
    <input><main id="out"></main>`);
  const first = await agent.call('automation.run_recipe', {
    url,
    schemaVersion: 1,
    steps: [
      { type: 'wait', condition: 'selector', value: '#q' },
      { type: 'fill', selector: 'input', value: 'lamp' },
      { type: 'press', selector: '#q', key: 'Enter' },
      { type: 'wait', condition: 'load' },
      { type: 'scroll', waitMs: 1 },
      { type: 'extract', selector: 'main', mode: 'links', limit: 30 },
      { type: 'screenshot' },
    ],
  });
  expect(first).toContain(`[{"text":"lamp","url":"${stage.a.origin}/hit"}]`);
  expect(readFileSync(/step 7: (.*)/.exec(first)[1]).length).toBeGreaterThan(100);

  const second = {
    schemaVersion: 2,
    inputs: { what: 'desk' },
    outputSchema: [{ name: 'price', type: 'number' }],
    postconditions: [{ text: '{{what}}' }, { output: 'price', nonEmpty: true }],
    steps: [
      { type: 'goto', url },
      { type: 'fill', locator: { css: 'input', explicitFirst: true }, value: '{{what}}' },
      { type: 'press', key: 'Enter' },
      { type: 'extract', locator: { css: 'b' }, as: 'price' },
    ],
  };
  expect(await agent.call('automation.run_recipe', second)).toMatch(
    /Checks: passed[^]*price: 12.5/,
  );
  const failing = (...steps) => agent.call('automation.run_recipe', { steps });
  expect(await failing({ type: 'clear', selector: 'input' })).toMatch(
    /^LOCATOR_AMBIGUOUS: Step 1[^]*Effects: none/,
  );
  expect(
    await failing(
      { type: 'clear', selector: '#q' },
      { type: 'assert', text: 'Never', timeoutMs: 50 },
    ),
  ).toMatch(/^VALIDATION_FAILED: Step 2[^]*ran: 1 clear. Effects: observed/);
  expect(await failing({ type: 'goto', url: 'http://other.test/' })).toMatch(
    /^POLICY_DENIED: .*outside the recipe's domains/,
  );
  const busy = stage.a.page((_request, response) => response.writeHead(429).end('Later'));
  expect(await failing({ type: 'goto', url: busy }, { type: 'extract' })).toMatch(
    /^LIMIT_EXCEEDED: Step 1/,
  );
});

test('a journal becomes a recipe, which the person activates, trusts, and rolls back', async () => {
  const agent = await newAgent();
  const develop = (action, args) => agent.call('automation.develop', { action, ...args });
  stage.a.routes['/form'] = FORM;
  const page = await agent.open(`${stage.a.origin}/form`);
  await answered(
    agent.act(
      { type: 'fill', ref: refIn(page, 'textbox', 'Note'), value: 'first' },
      { type: 'fill', ref: refIn(page, 'textbox', 'Password'), value: 'canary' },
      { type: 'click', ref: refIn(page, 'button', 'Send it') },
    ),
    'Allow',
  );
  await develop('draft_from_journal', {
    name: 'Send a note',
    postconditions: [{ text: 'Received' }],
  });
  const [id, inputs] = ['send-a-note', (note) => ({ note, password: 'canary' })];
  expect(
    await stage.allowing(develop('test', { id, inputSets: [inputs('t1'), inputs('t2')] })),
  ).toContain('The user activates it');
  expect(readFileSync(libraryFile(id), 'utf8') + (await develop('journal'))).not.toContain(
    'canary',
  );
  expect(await agent.call('automation.run', { id, inputs: inputs('early') })).toMatch(
    /^POLICY_DENIED/,
  );

  await inPanel('Send a note').locator('summary').click();
  expect(await inPanel('Send a note').innerText()).toContain(
    'Click “Send it”\nrole "button" · name "Send it"',
  );
  await stage.press('Activate');
  await stage.panel.getByText('Run unattended').waitFor();
  const other = await newAgent();
  expect(await other.open(stage.a.origin)).toContain(`(automation.run): ${id}`);
  expect(await other.call('automation.search', { query: 'note' })).toContain(
    `${id} {note, password} · active`,
  );
  await answered(other.call('automation.run', { id, inputs: inputs('denied') }), 'Deny');
  await stage.panel.getByText('Run unattended').click();
  await stage.panel.getByText('active, unattended').waitFor();
  expect((await run(id, '--input', 'note=a=b', '--input', 'password=x').finished).code).toBe(0);
  await answered(
    other.call('automation.run', { id, url: stage.a.page(FORM), inputs: inputs('elsewhere') }),
    'Deny',
  );

  const saved = readFileSync(libraryFile(id), 'utf8');
  writeFileSync(libraryFile(id), saved.replace('{{note}}', '{{note}}!'));
  expect(await run(id, '--input', 'note=edited', '--input', 'password=x').finished).toMatchObject({
    code: 3,
  });
  const asFile = run(libraryFile(id), '--input', 'note=edited', '--input', 'password=x').finished;
  expect(await answered(asFile, 'Deny')).toMatchObject({ code: 3 });
  writeFileSync(libraryFile(id), saved);
  expect(notes()).toEqual(['first', 't1', 't2', 'a=b']);

  expect(
    await develop('save', { id, url: stage.a.origin, steps: [{ type: 'screenshot' }] }),
  ).toMatch(/^POLICY_DENIED: .*is active/);
  await develop('fork', { id, name: 'Mended' });
  await stage.allowing(develop('test', { id: 'mended', inputSets: [inputs('t3'), inputs('t4')] }));
  await inPanel('Mended').locator('summary').click();
  await stage.press('Activate');
  await expect.poll(() => other.call('automation.search')).toMatch(/^1 of 1[^]*mended/);
  await stage.press('Roll back to this');
  await expect.poll(() => other.call('automation.search')).toMatch(/^1 of 1[^]*send-a-note/);
});

test('a userscript is kept, tested and found like a recipe', async () => {
  const agent = await newAgent();
  const source = `// ==UserScript==\n// @match ${stage.a.origin}/*\n// @grant none\n// ==/UserScript==\nreturn document.title + __DSH_INPUTS__.end;`;
  await agent.call('automation.develop', {
    action: 'save',
    name: '标题',
    url: stage.a.origin,
    source,
    inputNames: ['end'],
  });
  const testing = agent.call('automation.develop', {
    action: 'test',
    id: '标题',
    inputs: { end: '!' },
  });
  await answerCard(stage.panel, 'This session');
  expect(await answered(testing, 'Allow')).toMatch(/result: Received![^]*1 more sets/);
  expect(
    await agent.call('automation.search', { query: '标题', status: 'draft', kind: 'userscript' }),
  ).toContain('标题 {end}');
});

test('a run of rows that is killed repeats none, and one that meets a changed form sends nothing', async () => {
  const folder = await tempFolder(thisTest);
  const [file, table] = [join(folder, 'note.json'), join(folder, 'rows.csv')];
  const url = `${stage.a.origin}/plain`;
  const form = (button) =>
    `<label>Note <input id="note"></label><button onclick="fetch('/kept', { method: 'POST', body: note.value }).then(() => this.after('Kept'))">${button}</button>`;
  const steps = [
    { type: 'fill', locator: { label: 'Note' }, value: '{{note}}' },
    { type: 'click', locator: { role: 'button', name: 'Keep it' }, timeoutMs: 300 },
    { type: 'assert', text: 'Kept' },
  ];
  writeFileSync(
    file,
    `\uFEFF${JSON.stringify({ schemaVersion: 2, url, steps }, null, 2).replaceAll('\n', '\r\n')}`,
  );
  writeFileSync(table, '\uFEFFNOTE\r\none\r\ntwo\r\n\r\nthree\r\none\r\n');
  stage.a.routes['/plain'] = form('Keep it');
  const killed = run(file, '--inputs', table);
  stage.a.routes['/kept'] = (_request, response, body) =>
    body === 'two' ? killed.stop('SIGKILL') : response.end();
  await killed.finished;

  stage.a.routes['/plain'] = form('Keep note');
  const changed = await run(file, '--inputs', table).finished;
  expect(changed).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^LOCATOR_NOT_FOUND: Step 2 \(click\)[^]*button "Keep note"[^]*--retry 3,5/,
    ),
  });
  expect(stage.a.posts('/kept')).toEqual(['one', 'two']);

  stage.a.routes['/plain'] = form('Keep it');
  const resumed = await run(file, '--inputs', table, '--retry', '5', '--json').finished;
  expect(resumed.code).toBe(4);
  expect(JSON.parse(resumed.stdout).rows.map(({ state }) => state)).toEqual([
    'done',
    'doubtful',
    'done',
    'done',
  ]);
  expect(stage.a.posts('/kept')).toEqual(['one', 'two', 'three', 'one']);
  expect(await cardsIn(stage.panel).count()).toBe(0);
});
