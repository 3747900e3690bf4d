import { beforeAll, expect, test } from 'vitest';
import {
  addRule,
  answerCard,
  cardsIn,
  OFFLINE_ARGS,
  OwnChrome,
  showView,
} from '../support/chrome.ts';
import { calling, installPlugin, runTask, startWeb } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const shared = sharedScope();
const LAUNCHED = { browser: 'launched', headless: true, args: OFFLINE_ARGS };
const DELETE = ['browser_act', { steps: [{ type: 'click', selector: 'button' }] }];
const NEVER = { DSH_PERMISSION_MODE: 'danger-full-access' };
let home, panel;

beforeAll(async () => {
  home = await pairedHome(shared);
  await installPlugin(home, 'headless');
  await installPlugin(home, 'web');
  panel = await (await OwnChrome.start(shared, home)).panel();
  await showView(panel, 'Settings');
  await panel.getByLabel('Also confirm in DSH').click();
});

async function deleting(times) {
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<form method="post"><button>Delete</button></form>',
  });
  return {
    site,
    script: calling(['browser_open', { url: site.origin }], ...Array(times).fill(DELETE)),
  };
}

test('once the person opts in, a confirmation shows in DSH too, and the first answer wins', async () => {
  const { site, script } = await deleting(2);
  const web = await startWeb(thisTest, home, { script });
  await web.prompt();
  await cardsIn(panel).waitFor();
  expect(web.prompts).toEqual([]);
  await answerCard(panel, 'Once');

  await web.respond('allowed-once');
  await expect.poll(() => web.results()).toHaveLength(2);
  await expect.poll(() => web.prompts[0]?.reason).toMatch(/^Confirm \(delete\) on .*"Delete"/);
  await answerCard(panel, 'Deny');
  await expect.poll(() => web.results()[2]).toMatch(/^USER_DENIED/);
  expect([web.prompts, site.posts('/')]).toEqual([[], ['']]);
});

test("in a headless launched browser, DSH's prompt answers for the site and the action", async () => {
  const { site, script } = await deleting(1);
  const web = await startWeb(thisTest, home, { script, config: LAUNCHED });
  await web.prompt();
  await web.respond('allowed-once');
  await web.respond('rejected');
  await expect.poll(() => web.results()[1]).toMatch(/^USER_DENIED/);
  expect(site.requests.map(({ method }) => method)).toEqual(['GET']);
});

test.each([
  ['headless DSH', {}],
  ['the never policy, which subagents have', NEVER],
])('under %s the panel still answers, and with no panel nobody refused', async (_name, env) => {
  const { site, script } = await deleting(1);
  await addRule(panel, site.origin, 'act');
  const task = runTask(thisTest, home, { script, env });
  await answerCard(panel, 'Allow');
  expect((await task).results[1]).toMatch(/^Ran: /);

  const { results } = await runTask(thisTest, home, { script, env, config: LAUNCHED });
  expect(results[0]).toMatch(/^APPROVAL_UNAVAILABLE: .*nobody to ask/);
  expect(site.posts('/')).toHaveLength(1);
});
