import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { addRule } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';

const stage = personsChrome();
const { newAgent, newSite } = stage;
const files = () => globSync(join(stage.home.path, 'data/chrome-agent/evidence/*/*.json'));
const stored = () =>
  files()
    .map((path) => readFileSync(path, 'utf8'))
    .join();
const idIn = (text) => /(?:stateId|id): ([\w.-]+)/.exec(text)[1];
const record = (agent, recordId, ...fields) =>
  agent.call('evidence.record_facts', {
    records: [{ recordId, fields: fields.map(([name, sourceRef]) => ({ name, sourceRef })) }],
  });

test('facts come from diffs, readings and data, and export with their sources', async () => {
  const agent = await newAgent();
  const url = stage.a
    .page(`<h1>=Lamp</h1>${'<p>Filler text here'.repeat(9)}<button onclick="this.after('In stock')">Check</button>
    <table><tr><th>Size<th>Watts<tr><td>S<td>5</table><p style="margin-top: 3000px">Made in 深圳`);
  await agent.open(url);
  const diff = await agent.click('Check');
  expect(diff).toContain('mode: incremental');
  const reading = idIn(await agent.observe({ sections: ['content'] }));
  const data = idIn(await agent.call('script.run_builtin', { scriptId: 'tables' }));
  expect(
    await record(
      agent,
      'lamp',
      ['name', { observationId: idIn(diff), query: '=Lamp' }],
      ['odd', { observationId: reading, query: 'Filler' }],
    ),
  ).toMatch(/more than once: start \d+, end \d+.*Nothing was recorded/);
  await record(
    agent,
    'lamp',
    ['name', { observationId: idIn(diff), query: '=Lamp' }],
    ['origin', { observationId: reading, query: '深圳' }],
    ['watts', { observationId: data, field: '/0/0/Watts' }],
  );
  const [, path] = /, in (.*)/.exec(await agent.call('evidence.recall', { saveAs: 'csv' }));
  expect(parse(readFileSync(path), { bom: true, columns: true })).toMatchObject([
    { name: 'name', value: "'=Lamp", url, at: expect.stringMatching(/^\d{4}-/) },
    { name: 'origin', value: '深圳', quote: 'Made in 深圳' },
    { name: 'watts', value: '5' },
  ]);
  await agent.call('evidence.clear');
  expect(stored()).not.toContain('深圳');
});

test("a named session recalls after a restart, until the site is blocked, also as another's frame", async () => {
  const b = await newSite({ '/': '<p>Canary salary' }, 'read');
  const first = await newAgent(['--session', 'mail']);
  const id = idIn(await first.open(stage.a.page(`<iframe src="${b.origin}"></iframe>`)));
  await record(first, 'pay', ['what', { observationId: id, query: 'Canary salary' }]);
  await first.open(stage.a.page('<p>Harmless'));
  await first.client.close();
  if (process.platform !== 'win32') {
    expect(new Set(files().map((path) => statSync(path).mode & 0o777))).toEqual(new Set([0o600]));
  }

  const second = await newAgent(['--session', 'mail']);
  expect(await second.call('evidence.recall', { observationId: id })).toContain('Canary salary');
  await second.client.close();
  await addRule(stage.panel, b.origin, 'blocked');
  await newAgent();
  await expect.poll(stored).not.toContain('Canary');
  expect(stored()).toContain('Harmless');
});

test('what the agent has typed is no fact', async () => {
  const agent = await newAgent();
  await agent.open(stage.a.page('<input aria-label="Search">'));
  const observationId = idIn(
    await agent.act({ type: 'fill', selector: 'input', value: 'Price 5 dollars' }),
  );
  expect(await record(agent, 'lamp', ['price', { observationId, query: '5 dollars' }])).toContain(
    'which you typed',
  );
});

test('a wall suggests a handover, and is not loaded a fourth time', async () => {
  const agent = await newAgent();
  expect(
    await agent.open(
      stage.a.page('<title>Sign in</title><label>Password <input type="password"></label>'),
    ),
  ).toMatch(/sign-in page.*target.handover/);
  const url = stage.a.page('<p>请完成安全验证');
  for (const load of [
    () => agent.open(url),
    () => agent.call('target.reload'),
    () => agent.open(url),
  ]) {
    expect(await load()).toMatch(/CAPTCHA.*target.handover/);
  }
  expect(await agent.open(url)).toMatch(/^NOT_ACTIONABLE: .*3 times/);
  expect(stage.a.requests.filter(({ path }) => url.endsWith(path))).toHaveLength(3);
  const article = `<title>On CAPTCHAs</title>${'<p>Sites ask you to verify you are human, for reasons that take long to tell.'.repeat(30)}`;
  expect(await agent.open(stage.a.page(article))).not.toContain('handover');
});
