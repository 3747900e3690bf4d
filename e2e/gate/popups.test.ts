import { expect, test } from 'vitest';
import { launchAgent } from '../support/agent.ts';
import { cardsIn } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, redirectTo } from '../support/site.ts';

const stage = personsChrome({ isRelaxed: true });
const { newAgent, newSite, answered, ownTab } = stage;

const WAYS = {
  'window.open': (url) => `window.open('${url}')`,
  'a window with no opener': (url) => `window.open('${url}', '_blank', 'noopener')`,
  'a small window': (url) => `window.open('${url}', 'sign-in', 'width=400,height=400')`,
  'a blank window': (url) => `window.open().location = '${url}'`,
  'a blank window, later': (url) =>
    `const w = window.open(); setTimeout(() => (w.location = '${url}'), 300)`,
  "a script's link": (url) =>
    `Object.assign(document.createElement('a'), { href: '${url}', target: '_blank' }).click()`,
  'a redirect': (url) => `window.open('${stage.a.page(redirectTo(url))}')`,
};
const opening = (script) =>
  stage.a.page(`<p>Still here</p><button onclick="${script}">Go</button>`);

test.each(Object.keys(WAYS))(
  '%s to a site that is not granted is asked about first',
  async (way) => {
    const [agent, b] = [await newAgent(), await newSite({ '/': '<p>Private to B' })];
    await agent.open(opening(WAYS[way](b.origin)));
    for (let round = 0; round < 4; round += 1) {
      expect(await answered(agent.click('Go'), 'Deny')).toMatch(/^USER_DENIED|was kept here|^Ran/);
      await expect.poll(() => agent.call('target.list')).not.toMatch(/\ntab[2-9]|tab\d+ · no page/);
      expect(await agent.observe({ full: true })).toContain('Still here');
    }
    expect(b.requests).toEqual([]);

    const [, tab] = /The page opened (tab\d+)/.exec(await answered(agent.click('Go'), 'Once'));
    expect(await agent.call('target.select', { tab })).toContain('Private to B');
    expect(b.requests).toHaveLength(1);
    await agent.call('target.close', { tab });
  },
);

test('a link to a new tab that leads on to a site that is not granted is asked about there', async () => {
  const [agent, b] = [await newAgent(), await newSite({ '/': '<p>Private to B' })];
  const link = `<a href="${stage.a.page(redirectTo(b.origin))}" target="_blank">Go</a>`;
  await agent.open(stage.a.page(link));
  expect(await answered(agent.click('Go'), 'Deny')).toMatch(/^USER_DENIED/);
  await expect.poll(() => agent.call('target.list')).not.toContain('tab2');
  expect(b.requests).toEqual([]);
  expect(await answered(agent.click('Go'), 'Once')).toContain('The page opened tab3');
  expect(await agent.call('target.select', { tab: 'tab3' })).toContain('Private to B');
});

test('an allowed popup keeps its opener, and its form', async () => {
  const b = await newSite({ '/in': "<script>opener.postMessage('Signed in', '*')</script>" });
  const agent = await newAgent();
  await agent.open(
    stage.a
      .page(`<form method="post" target="pop" action="${b.origin}/in"><input name="who" value="ann"></form>
      <script>onmessage = ({ data }) => document.body.append(data)</script>
      <button onclick="window.open('', 'pop'); document.forms[0].submit()">Go</button>`),
  );
  const clicked = await answered(agent.click('Go'), 'This session');
  const waited = await agent.act({ type: 'wait', text: 'Signed in' });
  expect(waited).not.toMatch(/^[A-Z_]+: /);
  // A result shows only what is new, and the message can arrive before the click returns.
  expect(clicked + waited).toContain('Signed in');
  expect(b.posts('/in')).toEqual(['who=ann']);
});

test("the person's own popup from the same site loads, with no card", async () => {
  const [agent, b] = [await newAgent(), await newSite()];
  const url = opening(`window.open('${b.origin}')`);
  await ownTab(url);
  await agent.open(stage.a.page(COUNTER_PAGE));
  const cancel = agent.begin('act.batch', {
    steps: [
      { type: 'click', selector: 'button' },
      { type: 'wait', seconds: 100 },
    ],
  });
  await stage.panel.locator('.doing', { hasText: 'Wait' }).waitFor();
  const page = (await stage.chrome.context()).pages().find((each) => each.url() === url);
  await page.getByRole('button').click();
  await expect.poll(() => b.requests).toHaveLength(1);
  expect(await cardsIn(stage.panel).count()).toBe(0);
  await cancel();
});

test('popups crash no opener, in a browser that nothing else is attached to', async () => {
  const b = await newSite();
  const agent = await launchAgent(thisTest, [stage.a, b]);
  for (let round = 0; round < 12; round += 1) {
    await agent.open(opening(WAYS['window.open'](b.origin)));
    expect(await agent.click('Go')).toMatch(/^Ran: /);
    expect(await agent.observe({ full: true })).toContain('Still here');
  }
});
