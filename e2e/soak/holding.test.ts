import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { changePage, INPUTS, READY } from '../support/change-pages.ts';
import { eventually } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const ROUNDS = 96;
const HELD = ['fetch', 'a keep-alive fetch', 'XHR', 'beacon', 'socket', 'submit()'];
/** Whether the change can still be allowed afterwards. */
const FAULTS = {
  'the worker stops': true,
  'the debugger detaches': true,
  'the extension reloads': false,
  'the session ends': false,
};
const CLICK = INPUTS['a click'].steps;

test('under faults a held change is never sent unasked, and is sent once on a yes', async () => {
  const site = await serveSite(thisTest, 'a.test');
  const { home, chrome } = await chromeWithAgent(thisTest, [site]);
  await chrome.turnOnDeveloperMode();
  await chrome.disconnect();
  const plan = fc.sample(
    fc.record({
      transport: fc.constantFrom(...HELD),
      fault: fc.constantFrom(...Object.keys(FAULTS)),
      // The shortest of these come before the card is up.
      afterMs: fc.nat(400),
      isAllowed: fc.boolean(),
    }),
    { seed: 16, numRuns: ROUNDS, unbiased: true },
  );
  const cardCount = () =>
    eventually(() =>
      chrome.inWorker(`chrome.storage.session.get('cards').then(({ cards = [] }) => cards.length)`),
    );
  const tally = { sent: 0, refused: 0, dropped: 0 };

  for (const round of plan) {
    const { transport, fault, afterMs, isAllowed } = round;
    const agent = await startAgent(thisTest, { env: home.env });
    const url = site.page(changePage({ transport }));
    await eventually(async () =>
      expect(await agent.act({ type: 'goto', url }, READY)).toContain('Ready'),
    );
    site.requests.length = 0;
    const pending = agent.act(...CLICK).catch(() => undefined);
    await sleep(afterMs);
    await {
      'the worker stops': () => chrome.stopWorker(),
      'the debugger detaches': () => chrome.detachDebugger(url),
      'the extension reloads': () =>
        chrome.inWorker('void setTimeout(() => chrome.runtime.reload())'),
      'the session ends': () => agent.client.close(),
    }[fault]();
    await sleep(1500);
    expect(site.changes(), JSON.stringify(round)).toEqual([]);

    // A fault before the input leaves nothing to allow.
    const isHeld = FAULTS[fault] && (await cardCount()) > 0;
    if (isHeld) {
      await chrome.answerInPanel(isAllowed ? 'Allow' : 'Deny');
      await pending;
      await chrome.shutPanel();
      if (isAllowed) {
        await expect.poll(site.changes, { message: JSON.stringify(round) }).toHaveLength(1);
      }
    }
    await agent.client.close();
    await sleep(500);
    expect(site.changes(), JSON.stringify(round)).toHaveLength(Number(isHeld && isAllowed));
    tally[isHeld ? (isAllowed ? 'sent' : 'refused') : 'dropped'] += 1;
    await chrome.closePages(site.origin);
  }
  console.log(JSON.stringify(tally));
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(ROUNDS / 10);
});
