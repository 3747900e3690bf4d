import { beforeAll, expect, test } from 'vitest';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { passwordManager } from '../support/password-manager.ts';
import { sharedScope } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const FORM = `<form method="post" action="/form"><input name="user" aria-label="User"><input name="code" aria-label="Code">
  <input name="clicks" type="hidden"><input type="checkbox" name="stay" aria-label="Stay">
  <button>Save</button></form><script>addEventListener('click', (event) => document.forms[0].clicks.value += event.isTrusted ? 'T' : 'u')</script>`;

const shared = sharedScope();
let site, agent;

beforeAll(async () => {
  site = await serveSite(shared, 'a.test', { '/': FORM });
  const setup = await chromeWithAgent(shared, [site], [], { isRelaxed: true });
  agent = setup.agent;
  await setup.chrome.loadExtension(await passwordManager(shared));
  await setup.chrome.disconnect();
});

async function fillForm(when, entry, code = '4711') {
  site.requests.length = 0;
  await agent.open(`${site.origin}/#${when}`, { newTab: true });
  await agent.act({ type: 'wait', networkIdle: true });
  return agent.act(
    { type: 'click', locator: { label: 'User' } },
    { type: 'fill', locator: { label: 'User' }, value: 'kim' },
    { type: entry, locator: { label: 'Code' }, value: code },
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

/** Returns how the page took each click, once the result is known to say the same. */
async function clicksAgainstFrame(when) {
  const result = await fillForm(when, 'fill');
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
  return clicks;
}

test('a frame that will not go leaves only synthetic input, and the result says so', async () => {
  expect(await clicksAgainstFrame('unmarked')).toBe('uuu');
});

test('with a frame that keeps coming back, the result says how each click arrived', async () => {
  expect(await clicksAgainstFrame('stubborn')).toHaveLength(3);
});

/** Keys get in while the frame is being put back, so the text is longer than those gaps. */
const LONG_CODE = 'abcdefghij'.repeat(30);

test('typing is never synthetic, and says how far it got', async () => {
  const result = await fillForm('unmarked-later', 'type', LONG_CODE);
  expect(result).toMatch(
    /^NOT_ACTIONABLE: \d+ of 300 characters were typed\. Another extension[^]*Stopped at step 3/,
  );
  const claimed = Number(result.match(/(\d+) of 300 characters were typed/)[1]);
  expect(claimed).toBeGreaterThanOrEqual(5);
  const view = await agent.observe({ full: true });
  expect(view.match(/"Code" value="(\w+)"/)?.[1] ?? '').toBe(LONG_CODE.slice(0, claimed));
});

test('leaving such a page works, or names the extension and a way on', async () => {
  await fillForm('stubborn', 'type', LONG_CODE);
  for (const path of ['/?1', '/?2']) {
    const url = `${site.origin}${path}#stubborn`;
    const result = await agent.open(url);
    const hasLeft = result.split('\n')[0].endsWith(url);
    expect(result).toMatch(hasLeft ? /textbox "User"/ : /^\w+: Another extension[^]*newTab/);
    // A load is called failed only when the site never heard of it.
    const isCalledFailed = !hasLeft && !result.startsWith('OUTCOME_UNKNOWN');
    expect(isCalledFailed && site.requests.some((request) => request.url === path)).toBe(false);
    await agent.act({ type: 'type', locator: { label: 'Code' }, value: 'abcdefghij' });
  }
  expect(await agent.open(`${site.origin}/`, { newTab: true })).toContain('textbox "User"');
});
