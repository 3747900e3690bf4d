import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { answerCard, cardsIn } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { endlessFile } from '../support/site.ts';

const stage = personsChrome({ isRelaxed: true });
const { newAgent, newSite, answered, press } = stage;

const PAY = '<form method="post" action="/paid"><button>Pay now</button></form>';
const SAVE = '<form method="post" action="/saved"><button>Save</button></form>';
const BEAT_MS = 400;
/** It waits on the page's own timer, which nothing but an unload can end. */
const LOOP = `for (let n = 0; n < 100; n += 1) {
  await window.fetch('/beat', { method: 'POST' });
  await new Promise((resolve) => window.setTimeout(resolve, ${BEAT_MS}));
}`;

async function expectSilence(site) {
  const count = site.posts('/beat').length;
  await sleep(BEAT_MS * 4);
  expect(site.posts('/beat')).toHaveLength(count);
}

async function scripting() {
  const [agent, b] = [await newAgent(), await newSite({}, 'script')];
  await agent.open(
    b.page(
      '<script>onbeforeunload = (event) => event.preventDefault()</script><button>Touch</button>',
    ),
  );
  await agent.click('Touch');
  return { agent, b };
}

describe('a script', () => {
  test('ends at Stop in the panel, and the result says how', async () => {
    const { agent, b } = await scripting();
    const pending = agent.call('script.evaluate', { expression: LOOP });
    await answerCard(stage.panel, 'Allow');
    await expect.poll(() => b.posts('/beat').length).toBeGreaterThan(1);
    await press('Stop');
    expect(await pending).toMatch(/^STOPPED_BY_USER: .*was unloaded to end the script/);
    await expectSilence(b);
  });

  test('ends when its call is cancelled, and the next result says so', async () => {
    const { agent, b } = await scripting();
    const cancel = agent.begin('script.evaluate', { expression: LOOP });
    await answerCard(stage.panel, 'Allow');
    await expect.poll(() => b.posts('/beat').length).toBeGreaterThan(1);
    await cancel();
    expect(await agent.open(b.origin)).toMatch(
      /Received[^]*earlier script.evaluate was stopped[^]*unloaded/,
    );
    await expectSilence(b);
  });

  test('that has returned, and left a loop behind, ends at Stop', async () => {
    const { agent, b } = await scripting();
    await answered(
      agent.call('script.evaluate', { expression: `(async () => { ${LOOP} })(); return 1` }),
      'Allow',
    );
    await expect.poll(() => b.posts('/beat').length).toBeGreaterThan(0);
    await press('Stop');
    await press('Resume');
    await expect.poll(() => agent.observe()).toMatch(/^NOT_FOUND: tab1 shows no page/);
    await expectSilence(b);
  });

  test('that has returned loses its timers at Stop, and its page is kept', async () => {
    const { agent, b } = await scripting();
    const expression = `setInterval(() => fetch('/beat', { method: 'POST' }), ${BEAT_MS})`;
    await answered(agent.call('script.evaluate', { expression }), 'Allow');
    await expect.poll(() => b.posts('/beat').length).toBeGreaterThan(0);
    await press('Stop');
    await press('Resume');
    await expect.poll(() => agent.observe({ full: true })).toContain('Touch');
    await expectSilence(b);
  });
});

test('a cancel breaks off a download, and leaves no file', async () => {
  const file = endlessFile();
  const [agent, b] = [await newAgent(), await newSite({ '/file': file }, 'act')];
  const cancel = agent.begin('target.download', { url: `${b.origin}/file` });
  await answerCard(stage.panel, 'Allow');
  await expect.poll(() => stage.chrome.inWorker('chrome.downloads.search({})')).toHaveLength(1);
  await cancel();
  await expect.poll(() => file.isOpen).toBe(false);
  await expect.poll(() => readdirSync(stage.chrome.downloads)).toEqual([]);
});

describe('a cancelled handover', () => {
  async function cancelled(meanwhile) {
    const agent = await newAgent();
    await agent.open(stage.a.page('<title>Code</title>'));
    const cancel = agent.begin('target.handover', { reason: 'A code' });
    await cardsIn(stage.panel).waitFor();
    await meanwhile?.();
    await cancel();
    await cardsIn(stage.panel).waitFor({ state: 'detached' });
    return agent;
  }

  test('takes its card down, and blocks nothing', async () => {
    expect(await (await cancelled()).observe({ full: true })).toContain('Code');
  });

  test('does not show the agent a tab in which the person has begun', async () => {
    const agent = await cancelled(async () => {
      await press('Show the tab');
      await expect
        .poll(() => stage.chrome.inWorker("chrome.tabs.query({ active: true, title: 'Code' })"))
        .toHaveLength(1);
    });
    expect(await agent.observe({ full: true })).toMatch(/^TARGET_CLOSED/);
    expect(await agent.open(stage.a.origin)).toContain('Received');
  });
});

test('a cancelled batch tells what had run, and its standing yes is gone', async () => {
  const [agent, b] = [await newAgent(['--mode', 'standard']), await newSite({ '/': SAVE }, 'act')];
  await agent.open(b.origin);
  const steps = [
    { type: 'click', locator: { text: 'Save' } },
    { type: 'wait', seconds: 100 },
  ];
  const cancel = agent.begin('act.batch', { steps });
  await answerCard(stage.panel, 'This session');
  await stage.panel.locator('.doing', { hasText: 'Wait' }).waitFor();
  await cancel();
  const next = await agent.open(b.origin);
  expect(next).toMatch(/Ran: click button "Save". Stopped at step 2/);
  expect(next).toContain('Sent: POST /saved → HTTP 200');
  expect(await answered(agent.click('Save'), 'Deny')).toMatch(/^USER_DENIED/);
  expect(b.posts('/saved')).toHaveLength(1);
});

test("Stop withdraws the session's grants and standing answers", async () => {
  const [agent, b] = [await newAgent(['--mode', 'standard']), await newSite({ '/': SAVE })];
  await answered(agent.open(b.origin), 'This session');
  await answered(agent.click('Save'), 'This session');
  await press('Stop');
  await press('Resume');
  await stage.panel.locator('.session').getByText('Running').waitFor();
  await answered(agent.open(b.origin), 'This session');
  expect(await answered(agent.click('Save'), 'Deny')).toMatch(/^USER_DENIED/);
  expect(b.posts('/saved')).toHaveLength(1);
});

test('Allow waits for Resume, and a Stop before that voids it', async () => {
  const [agent, b] = [await newAgent(), await newSite({ '/': PAY }, 'act')];
  const allowWhilePaused = async () => {
    await agent.open(b.origin);
    const pending = agent.click('Pay now');
    await cardsIn(stage.panel).waitFor();
    await press('Pause');
    await stage.panel.getByRole('button', { name: 'Resume' }).waitFor();
    await answerCard(stage.panel, 'Allow');
    await sleep(1000);
    return { pending };
  };
  const first = await allowWhilePaused();
  expect(b.posts('/paid')).toEqual([]);
  await press('Resume');
  expect(await first.pending).toMatch(/^Ran: click/);

  const second = await allowWhilePaused();
  await press('Stop');
  expect(await second.pending).toMatch(/^STOPPED_BY_USER/);
  await press('Resume');
  await stage.panel.locator('.session').getByText('Running').waitFor();
  expect(await answered(agent.click('Pay now'), 'Deny')).toMatch(/^USER_DENIED/);
  expect(b.posts('/paid')).toHaveLength(1);
});

test('an agent that has only a card can be stopped', async () => {
  const [agent, b] = [await newAgent(), await newSite()];
  const pending = agent.open(b.origin);
  await press('Stop');
  expect(await pending).toMatch(/^STOPPED_BY_USER/);
  await cardsIn(stage.panel).waitFor({ state: 'detached' });
  expect(b.requests).toEqual([]);
});
