import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { refIn } from '../../plugin/cli/demo/scripted-model.ts';
import { LAUNCH_FLAGS, launchAgent } from '../support/agent.ts';
import { addRule, showView } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { cli } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

const stage = personsChrome({ isRelaxed: true });
const { newAgent, newSite, answered } = stage;

beforeAll(() => showView(stage.panel, 'Recipes'));
const inPanel = (name) => stage.panel.locator('.recipe', { hasText: name });
const developer = (agent) => (action, args) =>
  agent.call('automation.develop', { action, ...args });
const CHECK = { postconditions: [{ text: 'Received' }] };

async function activate(name) {
  await inPanel(name).locator('summary').click();
  await inPanel(name).getByRole('button', { name: 'Activate' }).dblclick({ delay: 100 });
  await inPanel(name).locator('summary', { hasText: 'active' }).waitFor();
}

test('with no schemaVersion a selector must match once, and a test needs a check', async () => {
  const agent = await newAgent();
  const recipe = {
    url: stage.a.page('<input><input>'),
    steps: [{ type: 'fill', selector: 'input', value: 'x' }],
  };
  expect(await agent.call('automation.run_recipe', recipe)).toMatch(/^LOCATOR_AMBIGUOUS/);
  await developer(agent)('save', { name: 'Unchecked', schemaVersion: 1, ...recipe });
  expect(await developer(agent)('test', { id: 'unchecked' })).toMatch(/^VALIDATION_MISSING/);
});

test('a missing optional input leaves the field as it is', async () => {
  const agent = await newAgent();
  const result = await agent.call('automation.run_recipe', {
    url: stage.a.page(
      '<form method="post" action="/kept"><input name="phone" value="555"><button>Save</button></form>',
    ),
    inputSchema: [{ name: 'phone', required: false }],
    steps: [
      { type: 'fill', selector: 'input', value: '{{phone}}' },
      { type: 'click', selector: 'button' },
    ],
  });
  expect(result).toContain('1 fill (skipped), 2 click');
  expect(stage.a.posts('/kept')).toEqual(['phone=555']);
});

test('an active recipe stays locked after a failed test, and in a launched browser', async () => {
  const develop = developer(await newAgent());
  const [url, id] = [stage.a.page('<p>Received'), 'locked'];
  const recipe = { url, steps: [{ type: 'assert', text: 'Received', timeoutMs: 100 }] };
  await develop('save', { name: 'Locked', ...recipe });
  await develop('test', { id });
  await activate('Locked');
  expect(await inPanel('Locked').getByRole('checkbox').isChecked()).toBe(false);
  stage.a.routes[new URL(url).pathname] = '<p>Sign in';
  expect(await develop('test', { id })).toMatch(/^VALIDATION_FAILED/);

  const launched = developer(await launchAgent(thisTest, [], [], { env: stage.home.env }));
  for (const each of [develop, launched]) {
    expect(await each('save', { id, ...recipe, ...CHECK })).toMatch(
      /^POLICY_DENIED: locked .*active/,
    );
    expect(await each('delete', { id })).toMatch(/^POLICY_DENIED/);
  }

  stage.a.routes[new URL(url).pathname] = '<p>Received';
  await develop('fork', { id, name: 'Mended' });
  await develop('test', { id: 'mended' });
  await inPanel('Mended').locator('summary').click();
  expect(await inPanel('Mended').innerText()).toContain('This archives “Locked”, revision 1');
});

test('an unattended recipe is not trusted on another port, or with an address that its input makes a command', async () => {
  const [agent, sibling] = [await newAgent(), await serveSite(thisTest, 'a.test')];
  const develop = developer(agent);
  await addRule(stage.panel, sibling.origin, 'act');
  stage.a.routes['/orders/3'] =
    `<a href="${sibling.page('<form method="post" action="/paid"><button>Pay</button></form>')}">On</a>`;
  for (const id of [1, 2]) {
    stage.a.routes[`/orders/${id}`] =
      `<a href="${stage.a.page('<button onclick="this.after(`Received`)">Pay</button>')}">On</a>`;
  }
  const steps = [
    { type: 'click', selector: 'a' },
    { type: 'click', selector: 'button' },
  ];
  await develop('save', { name: 'Order', url: `${stage.a.origin}/orders/{{id}}`, steps, ...CHECK });
  await stage.allowing(develop('test', { id: 'order', inputSets: [{ id: 1 }, { id: 2 }] }));
  await activate('Order');
  await inPanel('Order').getByText('Run unattended').click();
  await inPanel('Order').getByText('active, unattended').waitFor();

  const other = await newAgent();
  const run = (id) => other.call('automation.run', { id: 'order', inputs: { id } });
  expect(await run(1)).toContain('Checks: passed');
  expect(await answered(run(3), 'Deny')).toMatch(/^USER_DENIED: Step 2/);
  expect(await answered(run('delete'), 'Deny')).toMatch(/^USER_DENIED: At its start/);
  expect(sibling.posts('/paid')).toEqual([]);
});

test("a draft's button follows the row of its input", async () => {
  const agent = await newAgent();
  const rows = ['Alice', 'Bob'].map(
    (name, index) =>
      `<tr><td>${name}<td>${index}0 euros<td><button onclick="fetch('/picked', { method: 'POST', body: '${name}' }).then(() => this.after('Received'))">Pick</button>`,
  );
  const page = await agent.open(
    stage.a.page(`<input aria-label="Customer"><table>${rows.join('')}</table>`),
  );
  const ref = Number(/\[(\d+)\] button "Pick"/.exec(page)[1]);
  await agent.act(
    { type: 'fill', ref: refIn(page, 'textbox', 'Customer'), value: 'alice' },
    { type: 'click', ref },
  );
  await developer(agent)('draft_from_journal', { name: 'Pick', ...CHECK });
  await developer(agent)('test', { id: 'pick', inputs: { customer: 'Bob' } });
  expect(stage.a.posts('/picked')).toEqual(['Alice', 'Bob']);
});

describe('a download in a recipe', () => {
  const AS_FILE = { 'content-type': 'text/plain', 'content-disposition': 'attachment' };

  async function downloading(route) {
    const [agent, b] = [
      await newAgent(),
      await newSite(
        {
          '/': '<a href="/file">Get</a><button onclick="fetch(`/next`, { method: `POST` })">Next</button>',
          '/file': route,
        },
        'act',
      ),
    ];
    const steps = [
      { type: 'click', selector: 'a' },
      { type: 'click', selector: 'button' },
    ];
    return { b, pending: agent.call('automation.run_recipe', { url: b.origin, steps }) };
  }

  test('is an output, however long it takes', async () => {
    const { pending } = await downloading((_request, response) => {
      response.writeHead(200, AS_FILE).write('a'.repeat(2000));
      setTimeout(() => response.end('z'), 13_000);
    });
    const [, path] = /^step 1: (.*)/m.exec(await answered(pending, 'Allow'));
    expect(readFileSync(path, 'utf8')).toMatch(/az$/);
  });

  test('that is refused fails its step, and no later one runs', async () => {
    const { b, pending } = await downloading((_request, response) =>
      response.writeHead(200, AS_FILE).end('Text'),
    );
    expect(await answered(pending, 'Deny')).toMatch(/^USER_DENIED: Step 1/);
    expect(b.posts('/next')).toEqual([]);
  });
});

test.each([[[]], [[{ type: 'goto', url: '/' }]]])(
  'a form whose answer never came fails its own step, before %j',
  async (after) => {
    const b = await newSite(
      {
        '/': '<form method="post" action="/save"><button>Save</button></form>',
        '/save': (request) => request.socket.destroy(),
      },
      'act',
    );
    const steps = [
      { type: 'assert', text: 'Save' },
      { type: 'click', selector: 'button' },
      ...after.map((step) => ({ ...step, url: b.origin })),
    ];
    const result = await (await newAgent()).call('automation.run_recipe', { url: b.origin, steps });
    expect(result).toMatch(/^NAVIGATION_FAILED: Step 2 \(click\)[^]*Checks: not checked/);
    expect(b.requests.filter(({ path }) => path === '/')).toHaveLength(1);
  },
);

test('links that are cut off are marked so', async () => {
  const url = stage.a.page('<a href="/x">x</a>'.repeat(101));
  const result = await (
    await newAgent()
  ).call('automation.run_recipe', { url, steps: [{ type: 'extract', mode: 'links' }] });
  expect(result).toContain('step 1 (cut short)');
});

test('a draft that lacks a step does not run in a launched browser', async () => {
  const agent = await newAgent();
  await agent.open(stage.a.page(COUNTER_PAGE));
  await agent.open(stage.a.origin);
  await agent.call('target.back');
  await agent.click('Count');
  await agent.call('target.forward');
  await developer(agent)('draft_from_journal', { name: 'Lacking' });
  const { code, stderr } = await cli(['run', 'lacking', ...LAUNCH_FLAGS], stage.home.env).finished;
  expect([code, stderr]).toEqual([2, expect.stringContaining('The draft lacks')]);
});

test('a table that was edited, saved anew or has a cut report repeats no row', async () => {
  const folder = await tempFolder(thisTest);
  const [file, table] = [join(folder, 'move.json'), join(folder, 'rows.csv')];
  const url = stage.a.page(
    '<form method="post" action="/row"><input name="from"><input name="to"><button>Save</button></form>',
  );
  const fills = ['from', 'to'].map((name) => ({
    type: 'fill',
    selector: `[name=${name}]`,
    value: `{{${name}}}`,
  }));
  writeFileSync(
    file,
    JSON.stringify({ url, steps: [...fills, { type: 'click', selector: 'button' }], ...CHECK }),
  );
  const run = (rows, ...flags) => {
    writeFileSync(table, Buffer.from(`from,to\r\n${rows.replaceAll(' ', '\r\n')}`, 'latin1'));
    return cli(['run', file, '--inputs', table, ...flags], stage.home.env).finished;
  };
  await run('007,B');
  expect((await run('B,007 007,B')).code).toBe(0);
  expect(await run('B,7 7,B C,D')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/from="007" to="B"\) is done[^]*--done/),
  });
  expect((await run('B,7 7,B C,D', '--done', '2-3')).code).toBe(0);

  const report = `${table}.report.jsonl`;
  truncateSync(report, readFileSync(report).lastIndexOf('"state":"started"'));
  expect(await run('B,7 7,B C,D')).toMatchObject({
    code: 4,
    stdout: expect.stringContaining('--retry 4'),
  });

  expect((await run('B,7 7,B C,D Jos\xe9,E')).stderr).toContain('--encoding');
  expect(
    (await run('B,7 7,B C,D Jos\xe9,E', '--encoding', 'windows-1252', '--dry-run')).stdout,
  ).toContain('line 5: from="José" to="E"\n1 of 4');
  expect(stage.a.posts('/row')).toEqual(['from=007&to=B', 'from=B&to=007', 'from=C&to=D']);
});

test.each([
  ['is made good by the save of its text', '/draft', 'words.value', /Checks: passed/],
  ['is no draft if its address does not say so', '/items/1', 'words.value', /^ACTION_FAILED/],
  ['fails a run that saves something else', '/draft', "'other'", /^ACTION_FAILED[^]*POST \/draft/],
])('a draft that the site refuses %s', async (_what, draft, saved, said) => {
  const post = (path, text) =>
    `fetch('${path}', { method: 'POST', body: new URLSearchParams({ text: ${text} }) })`;
  const site = await newSite(
    {
      '/': `<input id="words" oninput="${post(draft, 'value')}"><button onclick="${post('/keep', saved)}">Keep</button>`,
      [draft]: (_request, response) => response.writeHead(500).end(),
    },
    'act',
  );
  const steps = [
    { type: 'fill', selector: 'input', value: 'Dear Ann' },
    { type: 'click', selector: 'button' },
    { type: 'assert', text: 'Keep' },
  ];
  expect(
    await (await newAgent()).call('automation.run_recipe', { url: site.origin, steps }),
  ).toMatch(said);
});
