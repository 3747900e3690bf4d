import { expect, test } from 'vitest';
import { personsChrome } from '../support/person.ts';

const stage = personsChrome();
const LONG = { timeout: 200_000, interval: 2000 };

test('an idle session lets go of the debugger, and takes it up again', async () => {
  const [agent, url] = [await stage.newAgent(), stage.a.page('<input>')];
  await agent.open(url);
  expect(await stage.isAttached(url)).toBe(true);
  await expect.poll(() => stage.isAttached(url), LONG).toBe(false);
  expect(await agent.act({ type: 'fill', selector: 'input', value: 'a' })).toContain('verified');
  await agent.call('target.close');
});

test('ten sessions end, one of them killed, and leave only their results and unsaved input', async () => {
  const site = await stage.newSite({ '/draft': '<input>' }, 'act');
  for (let count = 0; count < 10; count += 1) {
    const agent = await stage.newAgent();
    await agent.open(`${site.origin}/scratch`);
    await agent.open(`${site.origin}/draft`, { newTab: true });
    await agent.act({ type: 'fill', selector: 'input', value: 'unsaved' });
    await agent.open(`${site.origin}/result`, { newTab: true });
    if (count === 4) process.kill(agent.pid, 'SIGKILL');
    else await agent.client.close();
  }
  const left = () =>
    stage.chrome
      .inWorker(`chrome.tabs.query({ url: '${site.origin}/*' }).then((tabs) => Promise.all(tabs.map(async ({ id, url, groupId }) =>
      [new URL(url).pathname, groupId, await chrome.debugger.sendCommand({ tabId: id }, 'Page.enable').then(() => 'attached', () => 'free')].join())))`);
  await expect
    .poll(async () => (await left()).sort(), LONG)
    .toEqual(['/draft,-1,free', '/result,-1,free'].flatMap((tab) => Array(10).fill(tab)));
  expect(await stage.chrome.inWorker('chrome.tabGroups.query({})')).toEqual([]);
});
