import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { addRule, cardsIn, eventually, inView } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { COUNTER_PAGE, redirectTo } from '../support/site.ts';

const stage = personsChrome({ isRelaxed: true });
const { newAgent, newSite, answered, press, ownTab, isAttached } = stage;
const sessionBox = () => stage.panel.locator('.session');
const COUNT = { type: 'click', locator: { text: 'Count' } };

test('Pause holds a batch between its steps, and Resume lets it go on', async () => {
  const agent = await newAgent();
  const url = stage.a.page(`<button onclick="fetch('/paused', { method: 'POST' })">Count</button>`);
  await agent.open(url);
  const pending = agent.act(COUNT, { type: 'wait', text: 'Ready' }, COUNT);
  await sessionBox().locator('.doing', { hasText: 'Wait' }).waitFor();
  await press('Pause');
  await sessionBox().getByText('Paused').first().waitFor();
  await stage.chrome.inPage(url, "document.body.append('Ready')");
  await sessionBox().locator('.doing').waitFor({ state: 'detached' });
  expect(stage.a.posts('/paused')).toHaveLength(1);
  await press('Resume');
  expect(await pending).toMatch(/^Ran: /);
  expect(stage.a.posts('/paused')).toHaveLength(2);
});

test('Take over ends the call, and the agent sees nothing until Resume', async () => {
  const agent = await newAgent();
  const url = stage.a.page('<title>Payslip</title>');
  await agent.open(url);
  const waiting = agent.act({ type: 'wait', seconds: 100 });
  await sessionBox().locator('.doing').waitFor();
  await press('Take over');
  expect(await waiting).toMatch(/^STOPPED_BY_USER: The user has taken over/);
  expect(await agent.call('target.list')).not.toContain('Payslip');
  await expect.poll(() => isAttached(url)).toBe(false);
  const looking = agent.observe({ full: true });
  await stage.chrome.inPage(url, "document.body.append('Written meanwhile')");
  await press('Resume');
  expect(await looking).toContain('Written meanwhile');
});

test('Pause holds a long text in the middle, and Resume finishes it', async () => {
  const agent = await newAgent();
  await agent.open(
    stage.a.page(
      '<textarea onkeydown="for (const end = Date.now() + 8; Date.now() < end; );"></textarea>',
    ),
  );
  const typing = agent.act({ type: 'type', selector: 'textarea', value: 'a'.repeat(300) });
  await sessionBox().locator('.doing', { hasText: 'Type' }).waitFor();
  await press('Pause');
  expect(await Promise.race([typing, sleep(5000)])).toBe(undefined);
  await press('Resume');
  expect(await typing).toContain('verified');
});

test('taking a site away ends a call that is under way there', async () => {
  const [agent, b] = [await newAgent(), await newSite({}, 'act')];
  await agent.open(b.origin);
  const waiting = agent.act({ type: 'wait', seconds: 100 });
  await sessionBox().locator('.doing').waitFor();
  await inView(stage.panel, 'Sites', () => press(`Remove ${b.origin}`));
  expect(await waiting).toMatch(/^POLICY_DENIED: The user has taken .* away/);
});

test('with the debugger off, a page still cannot leave for a site that is not granted', async () => {
  const [agent, b] = [await newAgent(), await newSite()];
  const [url, next] = [stage.a.page('<p>First'), stage.a.page(redirectTo(b.origin))];
  await agent.open(url);
  await press('Stop');
  await expect.poll(() => isAttached(url)).toBe(false);
  await stage.chrome.inPage(url, `location = '${next}'`);
  await expect
    .poll(() =>
      stage.chrome.inWorker(`chrome.tabs.query({ url: '${b.origin}/', status: 'complete' })`),
    )
    .toHaveLength(1);
  expect(b.requests).toEqual([]);

  await press('Resume');
  await sessionBox().getByText('Running').waitFor();
  expect(await answered(agent.open(`${b.origin}/asked`), 'Once')).toContain('Received');
});

describe('a handover', () => {
  test('lets the person sign on by way of another site, and goes on at Done', async () => {
    const agent = await newAgent();
    const home = stage.a.page('<p>Welcome back');
    const signOn = await newSite({ '/': redirectTo(home) });
    const url = stage.a.page('<title>Sign in</title>');
    await agent.open(url);
    const pending = agent.call('target.handover', { reason: 'Please <b>sign in</b>' });
    expect(await cardsIn(stage.panel).innerText()).toMatch(
      /In the agent’s words\s+Please <b>sign in<\/b>/,
    );
    expect(await agent.call('target.list')).not.toContain('Sign in');
    await press('Show the tab');
    await stage.chrome.inPage(url, `location = '${signOn.origin}'`);
    await expect.poll(() => stage.a.requests.at(-1).path).toBe(new URL(home).pathname);
    expect(await answered(pending, 'Done')).toContain('Welcome back');
  });

  test('can be declined', async () => {
    const agent = await newAgent();
    await agent.open(stage.a.page('<title>Code</title>'));
    const pending = agent.call('target.handover', { reason: 'A code' });
    await cardsIn(stage.panel).waitFor();
    expect(await agent.call('runtime.status')).toContain('The user has taken over');
    expect(await answered(pending, 'Decline')).toMatch(/^USER_DENIED/);
    expect(await agent.observe({ full: true })).toContain('Code');
  });
});

describe("a tab of the person's", () => {
  const placeOf = (id) =>
    stage.chrome.inWorker(
      `chrome.tabs.get(${id}).then((tab) => [tab.index, tab.groupId, tab.url])`,
    );

  test('is shared on request, read without a reload, and handed back where it was', async () => {
    const [agent, b] = [
      await newAgent(),
      await newSite({ '/': `<input aria-label="Note">${COUNTER_PAGE}` }),
    ];
    const id = await ownTab(b.origin);
    await eventually(() =>
      stage.chrome.inPage(b.origin, "document.querySelector('input').value = 'half done'"),
    );
    const before = await placeOf(id);
    expect(
      await answered(
        agent.call('target.request_tab', { reason: 'To sum it up' }),
        'Share this tab',
      ),
    ).toContain('half done');
    expect(await answered(agent.click('Count'), 'Deny')).toMatch(/^USER_DENIED/);
    expect(await agent.open(stage.a.origin)).toMatch(/^tab2 /);
    await agent.call('target.close', { tab: 'tab1' });
    expect(await placeOf(id)).toEqual(before);
    expect(await isAttached(`${b.origin}/`)).toBe(false);
    expect(b.requests).toHaveLength(1);
  });

  test('can be shared before any agent asks, and is taken back by leaving its site', async () => {
    const [b, c] = [await newSite({ '/': '<p>My notes' }), await newSite()];
    await ownTab(b.origin);
    await press('Share this tab with the agent');
    await stage.panel.getByRole('button', { name: 'Withdraw' }).waitFor();
    const agent = await newAgent();
    expect(await agent.observe()).toContain('My notes');
    await stage.chrome.inPage(b.origin, `location = '${c.origin}'`);
    await expect.poll(() => c.requests).toHaveLength(1);
    expect(await agent.call('target.list')).toBe('No tab is open.');
  });

  test('is not shared from a blocked site', async () => {
    const [agent, b] = [await newAgent(), await newSite()];
    await addRule(stage.panel, b.origin, 'blocked');
    await ownTab(b.origin);
    const pending = agent.call('target.request_tab', { reason: 'To look' });
    await cardsIn(stage.panel).getByText('You have blocked this site').waitFor();
    expect(await answered(pending, 'Deny')).not.toContain(b.origin);
  });
});
