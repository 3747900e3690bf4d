import { beforeAll, expect, test } from 'vitest';
import { chromeWithAgent } from './support/own-chrome-setup.ts';
import { passwordManager } from './support/password-manager.ts';
import { sharedScope } from './support/scope.ts';
import { serveSite } from './support/site.ts';

const FORM = `<form method="post" action="/form"><input name="user" aria-label="User"><input name="code" aria-label="Code">
  <input name="clicks" type="hidden"><input type="checkbox" name="stay" aria-label="Stay">
  <button>Save</button></form><script>addEventListener('click', (event) => document.forms[0].clicks.value += event.isTrusted ? 'T' : 'u')</script>`;

const shared = sharedScope();
let site, agent;

beforeAll(async () => {
  site = await serveSite(shared, 'a.test', { '/': FORM });
  const setup = await chromeWithAgent(shared, [site]);
  agent = setup.agent;
  await setup.chrome.loadExtension(await passwordManager(shared));
  await setup.chrome.disconnect();
});

async function fillForm(when, entry) {
  site.requests.length = 0;
  await agent.open(`${site.origin}/#${when}`, { newTab: true });
  return agent.act(
    { type: 'click', locator: { label: 'User' } },
    { type: 'fill', locator: { label: 'User' }, value: 'kim' },
    { type: entry, locator: { label: 'Code' }, value: '4711' },
    { type: 'check', locator: { label: 'Stay' } },
    { type: 'click', locator: { text: 'Save' } },
  );
}

test.each(['load', 'focus'])(
  'a frame that is added on %s costs no step, and repeats none',
  async (when) => {
    expect(await fillForm(when, 'type')).toMatch(/^Ran: [^]*Received/);
    expect(site.posts('/form')).toEqual(['user=kim&code=4711&clicks=TTT&stay=on']);
  },
);

test('a frame that will not go leaves only imitated input, and the result says so', async () => {
  const result = await fillForm('stubborn', 'fill');
  await expect.poll(() => site.posts('/form')).toHaveLength(1);
  const [, clicks] = site.posts('/form')[0].match(/^user=kim&code=4711&clicks=([Tu]{3})&stay=on$/);
  // Real input may slip in while the frame is being put back, so each click is judged by itself.
  const claims = result
    .split('\n')[0]
    .split('; ')
    .filter((claim) => !claim.startsWith('fill'));
  expect(claims.map((claim) => (claim.includes('untrusted input') ? 'u' : 'T')).join('')).toBe(
    clicks,
  );
  expect(clicks).toContain('u');
  expect(await fillForm('stubborn', 'type')).toMatch(
    /^NOT_ACTIONABLE: Another extension[^]*Stopped at step 3/,
  );
});
