import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OLDEST_NODE, OLDEST_VERSION } from '../../scripts/oldest-node.js';
import { LAUNCH_FLAGS, RELAXED, startAgent } from '../support/agent.ts';
import { addRule, OwnChrome, setMode } from '../support/chrome.ts';
import { pairedHome } from '../support/home.ts';
import { CLI, mustRun } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

test('each command works on the oldest Node that the package claims', async () => {
  const home = await pairedHome(thisTest);
  const run = async (...args) =>
    (await mustRun(OLDEST_NODE, [CLI, ...args], { env: home.env })).stdout;
  expect((await mustRun(OLDEST_NODE, ['--version'])).stdout.trim()).toBe(`v${OLDEST_VERSION}`);
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<form method="post" action="/save"><input name="name" aria-label="Name"><button>Save</button></form>',
    '/a.txt': (_request, response) => response.end('Content'),
  });
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  await addRule(panel, site.origin, 'act');
  await setMode(panel, 'autonomous');
  expect(await run('setup', '--no-plugin')).toContain('Chrome is connected');
  expect(await run('doctor', '--no-plugin')).not.toContain('FAIL');

  const agent = await startAgent(thisTest, { env: home.env, program: [OLDEST_NODE, CLI] });
  await agent.open(site.origin);
  expect(await agent.call('evidence.recall', { query: 'Save' })).toContain('Save');
  await agent.call('target.download', { url: `${site.origin}/a.txt` });
  expect(await readFile(join(agent.downloads, 'a.txt'), 'utf8')).toBe('Content');

  thisTest.defer(() => run('call', '--end'));
  expect(await run('call', 'target.open', JSON.stringify({ url: site.origin }))).toContain(
    'button "Save"',
  );

  const folder = await tempFolder(thisTest);
  const [recipe, table] = [join(folder, 'recipe.json'), join(folder, 'rows.csv')];
  const steps = [
    { type: 'fill', locator: { label: 'Name' }, value: '{{name}}' },
    { type: 'click', locator: { text: 'Save' } },
    { type: 'assert', text: 'Received' },
  ];
  await writeFile(
    recipe,
    JSON.stringify({
      name: 'Save',
      url: site.origin,
      inputSchema: [{ name: 'name', type: 'string' }],
      steps,
    }),
  );
  await writeFile(table, 'name\nAnn\nBo\n');
  await run('run', recipe, '--inputs', table, ...LAUNCH_FLAGS, ...RELAXED, '--allow', site.origin);
  expect(site.posts('/save')).toEqual(['name=Ann', 'name=Bo']);
});
