import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { violationsIn } from '../support/axe.ts';
import { cardsIn } from '../support/chrome.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { thisTest } from '../support/scope.ts';
import { serveShop } from '../support/shop.ts';
import { serveSite } from '../support/site.ts';

const stage = recipesInChrome();

test('a schedule collects five pages, and tells only of a changed row, a sign-in or a failure', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest, { count: 14 })];
  const front = await own.begin(`${shop.origin}/orders`);
  await own.point('A list', front.getByText('Customer 2'));
  await own.finish();
  await own.activate('Watch');
  await own.schedule(async (form) => {
    await form.getByLabel('Repeat').selectOption('month');
    await form.getByLabel('Day of the month').fill('31');
    expect(await own.button('Save the schedule').isDisabled()).toBe(true);
    expect(await violationsIn(own.panel)).toEqual([]);
  });
  const [{ nextAt }] = await own.stored('schedule:');
  expect(await own.panel.evaluate("chrome.alarms.get('schedule')")).toMatchObject({
    scheduledTime: nextAt,
  });

  const told = await own.watchNotifications();
  const runNow = () => own.outcomeOf(() => own.press('Run it now'));
  expect(await runNow()).toContain('Rows: 14. Pages: 5.');
  expect((await own.saved(own.button('Save as CSV'))).trim().split('\r\n')).toHaveLength(15);
  await runNow();
  expect(await told()).toEqual([]);
  shop.orders[12].price = '$9.99';
  expect(await runNow()).toContain('Something has changed');
  expect(await told()).toEqual(['A-13 · Price: $13.50 → $9.99']);

  shop.isSignedIn = false;
  expect(await runNow()).toContain('Needs a sign-in');
  await runNow();
  expect(await told()).toEqual(['The site wants you to sign in.']);
  expect(await front.evaluate('document.visibilityState')).toBe('visible');
  await front.close();
  expect(await own.tabsOn(shop.origin)).toBe(0);

  // Chrome has been closed for three months.
  shop.isSignedIn = true;
  await own.stored('schedule:', (schedule) => ({
    ...schedule,
    nextAt: Date.now() - 95 * 86_400_000,
  }));
  shop.requests.length = 0;
  await own.restart();
  await own.open('Watch');
  await expect.poll(() => own.view.locator('.run').allInnerTexts()).toHaveLength(6);
  await own.lastRun().getByText('Rows: 14').waitFor();
  expect(await own.stored('schedule:')).toMatchObject([{ nextAt }]);
  expect(shop.requests).toHaveLength(5);
  await own.view.locator('.schedule').getByRole('button', { name: 'Delete' }).click();
  await own.view.locator('.schedule').getByRole('button', { name: 'Delete' }).click();
  await expect.poll(() => own.panel.evaluate("chrome.alarms.get('schedule')")).toBeUndefined();
});

test('a schedule asks nobody, sends no new kind of change, and pauses after a run that may have had an effect', async () => {
  const { own } = stage;
  const page = (more) =>
    `<button onclick="fetch('/log', { method: 'POST' }).then(() => { ${more}; this.after('Logged') })">Clock in</button>`;
  const site = await serveSite(thisTest, 'a.test', { '/': page('') });
  const steps = [
    { type: 'click', selector: 'button' },
    { type: 'assert', text: 'Logged' },
  ];
  await own.add({ name: 'Clock', url: site.origin, steps });
  await own.schedule();
  const told = await own.watchNotifications();
  const runNow = () => own.outcomeOf(() => own.press('Run it now'));
  expect(await runNow()).toContain('Done');

  site.routes['/'] = page("fetch('/subscribe', { method: 'POST' })");
  expect(await runNow()).toMatch(/Failed[^]*may have been sent/);
  await own.view.getByText('Paused, since a run did not end well').waitFor();
  expect(await told()).toEqual([expect.stringContaining('may have sent a change')]);
  expect(await cardsIn(own.panel).count()).toBe(0);

  await own.press('Resume');
  site.routes['/'] = page('');
  site.routes['/log'] = (_request, response) => own.chrome.stopWorker().then(() => response.end());
  expect(await runNow()).toContain('Cut off');
  await own.view.getByText('Paused, since a run did not end well').waitFor();
  expect(site.changes().map(({ path }) => path)).toEqual(['/log', '/log', '/log']);
  expect(await own.tabsOn(site.origin)).toBe(0);
});

test('a changed site stops a run at its step, and the fork that the person approves takes over the schedule', async () => {
  const [{ own }, shop] = [stage, await serveShop(thisTest)];
  const recipe = shop.noteRecipe('Daily note');
  await own.add(recipe, { title: 'Trial' });
  await own.schedule((form) => own.fillIn(form, { title: 'Daily' }));
  shop.saveLabel = 'Keep';
  const failed = await own.outcomeOf(() => own.press('Run it now'));
  expect(failed).toMatch(
    /It stopped at step 2: Click “Save”[^]*not found on the page[^]*Ask the agent to fix it/,
  );
  await own.view.getByText('Paused, since a run stopped part-way').waitFor();

  const agent = await startAgent(thisTest, { env: own.home.env });
  const develop = (action, args) => agent.call('automation.develop', { action, ...args });
  expect(await develop('get', { id: 'daily-note' })).toMatch(/kept in Chrome[^]*"name":"Save"/);
  const steps = recipe.steps.with(1, { type: 'click', locator: { role: 'button', name: 'Keep' } });
  await develop('fork', { id: 'daily-note', steps });
  expect(await develop('rehearse', { id: 'daily-note-2', inputs: { title: 'x' } })).toMatch(
    /sent nothing[^]*The user activates it/,
  );
  expect(await own.stored('schedule:')).toContainEqual(
    expect.objectContaining({ family: 'daily-note', pausedBy: 'partWay' }),
  );

  await own.showList();
  const fork = own.view.locator('.recipe', { hasText: 'tested' });
  await fork.locator('summary').click();
  expect([await fork.locator('del').innerText(), await fork.locator('ins').innerText()]).toEqual([
    expect.stringContaining('Click “Save”'),
    expect.stringContaining('Click “Keep”'),
  ]);
  expect(await fork.innerText()).toContain('The schedule moves over');
  expect(await violationsIn(own.panel)).toEqual([]);
  await fork.getByRole('button', { name: 'Activate' }).click();
  await own.view.getByText('archived').waitFor();
  await own.open('Daily note');
  expect(await own.outcomeOf(() => own.press('Run it now'))).toContain('Done');
  expect(shop.notes).toEqual(['Daily']);
});
