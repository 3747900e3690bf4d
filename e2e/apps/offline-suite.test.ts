import { expect, test } from 'vitest';
import { OFFLINE_TASKS, startOfflineSuite } from '../eval/offline-suite.ts';
import { thisTest } from '../support/scope.ts';
import { configuredAgent } from '../support/unattended.ts';

test('no offline task passes undone, and one passes once it is done, signed in by its profile', async () => {
  const tasks = await startOfflineSuite(thisTest, OFFLINE_TASKS);
  const passing = [];
  for (const { id, check } of tasks) if (await check('I could not tell.')) passing.push(id);
  expect([tasks.length, passing]).toEqual([20, []]);

  const { url, config, check } = tasks.find(({ text }) => text.includes('close issue 12'));
  const agent = await configuredAgent(thisTest, [url], config);
  await agent.open(`${url}demo/shop/issues/12`);
  await agent.act({ type: 'click', locator: { role: 'button', name: 'Close Issue' } });
  expect(await check('')).toBe(true);
  await agent.open(`${url}demo/shop/_new/main/`);
  await expect.poll(() => agent.observe({ full: true })).toMatch(/\[\d+\] textbox "Editor content/);
});
