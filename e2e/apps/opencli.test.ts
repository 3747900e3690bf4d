import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { startAgent } from '../support/agent.ts';
import { cardsIn } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { thisTest } from '../support/scope.ts';

const stage = personsChrome();

test('the real OpenCLI is off until asked for, and each run is confirmed', async () => {
  const { path, env } = stage.home;
  expect(await (await stage.newAgent()).call('opencli.run', { args: ['list'] })).toMatch(
    /^CAPABILITY_UNAVAILABLE: OpenCLI is off/,
  );
  await writeFile(join(path, 'config.yml'), 'opencliEnabled: true');
  const agent = await startAgent(thisTest, {
    flags: ['--config', join(path, 'config.yml')],
    // With CI set, it looks for no update.
    env: {
      ...env,
      HOME: path,
      CI: '1',
      DSH_BROWSER_OPENCLI: join(
        PACKAGE_ROOT,
        '.cache/apps/opencli/node_modules/@jackwener/opencli',
      ),
    },
  });
  expect(await agent.call('opencli.status')).toBe('OpenCLI 1.8.7 is there.');
  expect(await agent.call('opencli.catalog', { site: 'hackernews', query: 'top stories' })).toMatch(
    /\nhackernews top /,
  );
  const pending = agent.call('opencli.run', { args: ['$(echo injected)'] });
  expect(await cardsIn(stage.panel).innerText()).toContain('["$(echo injected)"]');
  expect(await stage.answered(pending, 'Allow')).toContain('$(echo injected)');
  expect(await stage.answered(agent.call('opencli.run', { args: ['--version'] }), 'Deny')).toMatch(
    /^USER_DENIED/,
  );
});
