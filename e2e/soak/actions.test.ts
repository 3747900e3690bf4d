import { expect, test } from 'vitest';
import { startDisplay } from '../support/display.ts';
import { EVERY_ACTION_PAGE, everyAction } from '../support/every-action.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

test('of 1,000 mixed actions in a tab that is never shown, none is lost or doubled', async () => {
  const site = await serveSite(thisTest, 'a.test', { '/': EVERY_ACTION_PAGE });
  const display = await startDisplay(thisTest);
  const { agent, chrome } = await chromeWithAgent(thisTest, [site], [], {
    display,
    isRelaxed: true,
  });
  await chrome.shutPanel();
  await chrome.disconnect();

  const actions = Array.from({ length: 100 }, (_, index) => everyAction(index + 1)).flat();
  expect(actions).toHaveLength(1000);
  for (const [index, { step }] of actions.entries()) {
    // The first input after a load is the one that Chrome drops most often.
    if (index % 20 === 0) await agent.open(site.origin);
    expect(await agent.act(step)).toMatch(/^Ran: /);
  }
  expect(site.posts('/told')).toEqual(actions.flatMap(({ told }) => told));
});
