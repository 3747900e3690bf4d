import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addRule, eventually, inView, setMode } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { redirectTo } from '../support/site.ts';

const stage = personsChrome();
const { newAgent, newSite, answered, press } = stage;
const latest = () => stage.panel.locator('.task').first();
const button = (name, path) =>
  `<button onclick="fetch('${path}', { method: 'POST' })">${name}</button>`;

async function openLatest() {
  await latest().locator('summary').click();
  await latest()
    .getByText(/^Steps/)
    .click();
}

const changes = async () =>
  (await latest().locator('.change').allInnerTexts()).map((text) =>
    text
      .split('\n')
      .filter((line) => line && !line.includes(' · '))
      .join(' | '),
  );

test("each change has the server's answer and who allowed it, whatever the agent says", async () => {
  const { panel, chrome } = stage;
  const site = await newSite(
    { '/broken': (_request, response) => response.writeHead(500).end() },
    'act',
  );
  const agent = await newAgent();
  await agent.open(
    site.page(
      button('Star', '/star') +
        button('Tag', '/broken') +
        button('Pin', '/pin') +
        button('Delete', '/gone'),
    ),
  );
  await answered(agent.click('Star'), 'This session');
  await agent.click('Star');
  await answered(agent.click('Tag'), 'Always');
  await agent.click('Tag');
  await setMode(panel, 'relaxed');
  await agent.click('Pin');
  await setMode(panel, 'standard');
  await answered(agent.click('Delete'), 'Allow');
  await answered(agent.click('Pin'), 'Deny');
  await answered(agent.open(`${site.origin}/logout`), 'Allow');

  await chrome.stopWorker();
  await expect.poll(() => latest().innerText()).toMatch(/7 changes · not all went through/);
  await openLatest();
  await expect
    .poll(changes)
    .toEqual([
      '“Star” | POST /star | The server accepted it (HTTP 200) | You allowed it on a card',
      '“Star” | POST /star | The server accepted it (HTTP 200) | You had allowed its kind for the session',
      '“Tag” | POST /broken | It failed (HTTP 500) | You allowed it on a card',
      '“Tag” | POST /broken | It failed (HTTP 500) | You always allow its kind',
      '“Pin” | POST /pin | The server accepted it (HTTP 200) | Allowed by the mode “Relaxed”',
      '“Delete” deletion | POST /gone | The server accepted it (HTTP 200) | You allowed it on a card',
      '“Pin” | POST /pin | Not sent: you refused it',
      'A change sign-out | GET /logout | The server accepted it (HTTP 200) | You allowed it on a card',
    ]);
  expect(site.changes()).toHaveLength(6);

  // Undoing the removal of a rule brings back the answers that went with it.
  await inView(panel, 'Sites', async () => {
    await press(`Remove ${site.origin}`);
    await press('Undo');
    await panel.locator('.site', { hasText: site.origin }).getByText('Your answers (1)').waitFor();
  });
});

test('steps are in plain words, a refused fill is a fill, and nothing that was typed is kept', async () => {
  const { panel, chrome } = stage;
  const [agent, site] = [await newAgent(), await newSite({}, 'read')];
  const path = '/reset/0123456789abcdef0123456789abcdef';
  site.routes[path] =
    '<form method="post"><input name="to" aria-label="To"><button>Pay</button></form>';
  const steps = [
    { type: 'fill', selector: 'input', value: 'canary' },
    { type: 'click', selector: 'button' },
  ];
  await agent.open(`${site.origin}${path}?who=canary`);
  await answered(agent.act(...steps), 'Deny');
  await addRule(panel, site.origin, 'act');
  await answered(agent.act(...steps), 'Allow');
  await openLatest();
  const firstLines = async () =>
    (await latest().locator('.log li > span').allInnerTexts()).map((text) => text.split('\n')[0]);
  await expect
    .poll(firstLines)
    .toEqual([
      `Open ${site.origin}/reset/***`,
      `You refused ${site.origin}`,
      expect.stringMatching(/^Fill .*· you refused it$/),
      'Fill “To”',
      'You allowed Pay',
      'Click “Pay”',
    ]);
  expect(await changes()).toEqual([expect.stringContaining('POST /reset/*** |')]);
  await latest().getByRole('button', { name: 'Export this receipt' }).click();
  const file = await eventually(() =>
    readFile(join(chrome.downloads, 'agent-receipt.html'), 'utf8'),
  );
  expect(file).toContain('Click');
  expect(
    file + (await chrome.inWorker('chrome.storage.local.get(null).then(JSON.stringify)')),
  ).not.toMatch(/canary|0123456789/);
});

test('a recipe is named', async () => {
  const [agent, site] = [await newAgent(), await newSite({}, 'act')];
  const recipe = {
    url: site.origin,
    steps: [{ type: 'wait', text: 'Received' }],
    postconditions: [{ text: 'Received' }],
  };
  await agent.call('automation.develop', {
    action: 'save',
    name: 'Morning look',
    ...recipe,
  });
  expect(await agent.call('automation.develop', { action: 'test', id: 'morning-look' })).toContain(
    'passed',
  );
  await openLatest();
  await latest().getByText('Recipe: Morning look').waitFor();
});

test('deleting takes a second step, which no repeated Enter gives', async () => {
  const { panel, chrome } = stage;
  const count = await panel.locator('.task').count();
  await panel.getByRole('button', { name: 'Delete all' }).focus();
  for (const key of ['Enter', 'Enter', 'Enter']) await panel.keyboard.press(key);
  expect(await panel.locator('.task').count()).toBe(count);
  await press('Delete');
  await panel.getByText('Each task leaves a receipt').waitFor();
  await expect
    .poll(() => chrome.inWorker('chrome.storage.local.getKeys()'))
    .not.toContainEqual(expect.stringMatching(/^task:/));
});

test('an address that is a command is not called accepted when it only leads to a sign-in', async () => {
  const site = await newSite({ '/items/1/delete': redirectTo('/login?next=/items') }, 'act');
  await answered((await newAgent()).open(`${site.origin}/items/1/delete`), 'Allow');
  await expect.poll(() => latest().innerText()).toContain('not all went through');
});
