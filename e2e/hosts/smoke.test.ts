import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { ACCOUNT } from '../../plugin/cli/demo/help-desk.ts';
import { TICKET, ticketScript } from '../../plugin/cli/demo/ticket-job.ts';
import { answerCard, cardsIn, eventually, OwnChrome } from '../support/chrome.ts';
import { clickButton } from '../support/devtools.ts';
import { startDisplay } from '../support/display.ts';
import { installPlugin, runTask } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { serveHelpDesk, serveSite } from '../support/site.ts';

const shared = sharedScope();
let home;

beforeAll(async () => {
  home = await pairedHome(shared);
  await installPlugin(home, 'headless');
});

// Each test starts a new Chrome profile, which an earlier default would keep out.
beforeEach(() => rm(join(stateDirectory(home.path), 'default-profile.json'), { force: true }));

async function signedInChrome(desk) {
  const chrome = await OwnChrome.start(thisTest, home);
  const panel = await chrome.panel();
  const page = await panel.context().newPage();
  await page.goto(desk.origin);
  await page.getByLabel('User name').fill(ACCOUNT.user);
  await page.getByLabel('Password').fill(ACCOUNT.password);
  await page.getByRole('button').click();
  await page.getByText('Signed in as').waitFor();
  desk.requests.length = 0;
  return { chrome, panel, page };
}

test('a DSH agent files a ticket as the signed-in user, after a card for the site and one for the ticket', async () => {
  const desk = await serveHelpDesk(thisTest);
  const { chrome, panel, page } = await signedInChrome(desk);
  const sidePanels = "chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] })";
  expect(await chrome.inWorker(sidePanels)).toMatchObject([{ documentUrl: panel.url() }]);

  const task = runTask(thisTest, home, { script: () => ticketScript(desk.origin) });
  expect(await cardsIn(panel).innerText()).toContain(desk.origin);
  expect(desk.requests).toEqual([]);
  await answerCard(panel, 'This session');
  expect(await cardsIn(panel).innerText()).toContain(TICKET.title);
  expect(desk.tickets).toEqual([]);
  await answerCard(panel, 'Allow');
  const { code, stdout, requests } = await task;

  expect({ code, answer: stdout.trim() }).toEqual({ code: 0, answer: 'I created Ticket 1.' });
  expect(desk.tickets).toEqual([{ id: 1, user: ACCOUNT.user, ...TICKET }]);
  expect(desk.posts('/sign-in')).toEqual([]);
  expect(page.url()).toBe(`${desk.origin}/`);
  const tools = requests[0].tools.map((tool) => tool.function.name);
  expect(tools.filter((name) => name.startsWith('browser_')).sort()).toEqual(
    ['act', 'call', 'index', 'observe', 'open'].map((name) => `browser_${name}`),
  );
  expect(requests[0].messages[0].content).toContain('The browser_* tools');
  // The session ended with DSH: its result is left as an ordinary tab.
  await expect.poll(() => chrome.inWorker('chrome.tabGroups.query({})')).toEqual([]);
  expect((await chrome.targets('page')).map(({ url }) => url)).toContain(
    `${desk.origin}/tickets/1`,
  );
});

test('with Deny, the site sees no request and the model is told why', async () => {
  const desk = await serveHelpDesk(thisTest);
  const { panel } = await signedInChrome(desk);

  const task = runTask(thisTest, home, { script: () => ticketScript(desk.origin) });
  await answerCard(panel, 'Deny');
  const { results } = await task;

  expect(results).toHaveLength(1);
  expect(results[0]).toMatch(
    `USER_DENIED: The user refused opening ${desk.origin}.\nNext: Do not retry`,
  );
  expect(desk.requests).toEqual([]);
});

test('the same job runs in a background tab of a plain headed browser', async () => {
  const signIn = `<form method="post" action="/sign-in"><input name="user" value="${ACCOUNT.user}">
    <input name="password" value="${ACCOUNT.password}"></form><script>document.forms[0].submit()</script>`;
  const desk = await serveHelpDesk(thisTest, { '/saved-sign-in': signIn });
  const own = await serveSite(thisTest, 'own.test', {
    '/': `<title>Mine</title><script>
      document.addEventListener('visibilitychange', () => navigator.sendBeacon('/hidden'))</script>`,
  });
  const display = await startDisplay(thisTest);
  const chrome = await OwnChrome.start(thisTest, home, {
    display,
    url: `${desk.origin}/saved-sign-in`,
  });
  await expect.poll(() => desk.requests.at(-1)?.path).toBe('/');
  await chrome.inPage(desk.origin, `location.href = '${own.origin}'`);
  await chrome.clickToolbarButton();

  const task = runTask(thisTest, home, { script: () => ticketScript(desk.origin) });
  for (const button of ['Once', 'Allow']) {
    await eventually(async () => clickButton(await chrome.panelSocket(), button));
  }
  const { code, results } = await task;

  expect(code).toBe(0);
  expect(results).toHaveLength(3);
  expect(desk.tickets).toEqual([{ id: 1, user: ACCOUNT.user, ...TICKET }]);
  expect(await chrome.inWorker('chrome.tabs.query({ active: true })')).toMatchObject([
    { title: 'Mine' },
  ]);
  expect(own.posts('/hidden')).toEqual([]);
});
