import { readdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { refIn } from '../support/agent.ts';
import { violationsIn } from '../support/axe.ts';
import { chatInChrome } from '../support/chat.ts';
import { answerCard, cardsIn, eventually } from '../support/chrome.ts';
import { mustRun } from '../support/processes.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = chatInChrome();
const { ask, finish, press, visit } = stage;
beforeEach(() => stage.newChat());

const NAMES = ['Name', 'Street', 'Town', 'Country', 'Phone', 'Company'];
const FORM = `<title>Order</title><form method="post" action="/order">
  ${NAMES.map((name) => `<p><label>${name} <input name="${name}"></label>`).join('')}
  <p><textarea name="notes" aria-label="Notes"></textarea><button>Save</button></form>
  <script>
    const marked = new Set();
    setInterval(() => document.getAnimations().forEach(({ effect }) => marked.add(effect.target.name)), 20);
  </script>`;
const fills = ({ news }, names = NAMES) =>
  names.map((name) => ({ type: 'fill', ref: refIn(news, 'textbox', name), value: `My ${name}` }));
const valuesIn = (page) =>
  page.locator('input').evaluateAll((all) => all.map(({ value }) => value));
const paused = () => stage.panel.getByText('Paused, because you are using the page.');

async function allowed(turn, steps) {
  turn.call('browser_act', { steps });
  await answerCard(stage.panel, 'Allow in this tab');
}

test('a form takes one card, shows each target, pauses for the person, and is theirs again after the turn', async () => {
  const { panel, model, chrome } = stage;
  const { site, page } = await visit(FORM);
  const first = await ask('Fill in this form');
  await allowed(first, fills(first));
  await page.waitForFunction('document.forms[0].Name.value');
  await page.getByLabel('Notes').click();
  await page.keyboard.type('Ring twice');
  await paused().waitFor();
  const atPause = await valuesIn(page);
  expect(atPause.at(-1)).toBe('');
  expect(await violationsIn(panel)).toEqual([]);
  expect([await valuesIn(page), await page.getByLabel('Notes').inputValue()]).toEqual([
    atPause,
    'Ring twice',
  ]);

  await press('Go on');
  const filled = await model.next();
  expect(filled.news).toMatch(/^Ran: /);
  expect(await valuesIn(page)).toEqual(NAMES.map((name) => `My ${name}`));
  expect(await page.evaluate('[...marked]')).toEqual(NAMES);

  // A look at the page before the answer holds nothing up.
  filled.call('browser_act', { steps: [{ type: 'click', locator: { text: 'Save' } }] });
  await cardsIn(panel).waitFor();
  await page.mouse.click(400, 400);
  await answerCard(panel, 'Allow');
  await finish(await model.next());
  expect(site.posts('/order')).toEqual([
    expect.stringMatching(/^Name=My\+Name.*notes=Ring\+twice$/),
  ]);

  const isAttached = `chrome.tabs.query({ url: '${site.origin}/*' })
    .then(([{ id }]) => chrome.debugger.sendCommand({ tabId: id }, 'Page.getNavigationHistory')).then(() => true, () => false)`;
  await expect.poll(() => chrome.inWorker(isAttached)).toBe(false);
  await page.goto(site.origin);
  await page.getByLabel('Notes').click();
  const later = await ask('And again');
  expect(await paused().count()).toBe(0);
  later.call('browser_act', { steps: fills(later, ['Name']) });
  await answerCard(panel, 'Deny');
  await finish(await model.next());
  expect((await valuesIn(page))[0]).toBe('');
});

// The system's keyboard and mouse can be driven only on Linux.
test.runIf(process.platform === 'linux')(
  'no click or key of the person is swallowed while the agent types',
  async () => {
    const { page } =
      await visit(`<title>Letter</title><textarea id="agents" aria-label="Letter"></textarea>
    <textarea id="mine" style="position:fixed;inset:100px 0 0;width:100%;height:100%" onclick="clicks += 1"></textarea><script>let clicks = 0</script>`);
    const xdotool = (...args) => mustRun('xdotool', args, { env: stage.display.env });
    const [x, y] = await page.evaluate('[screenX + 200, screenY + 500]');
    let turn = await ask('Write the letter');
    const steps = [{ type: 'type', selector: '#agents', value: 'a'.repeat(2000) }];
    await allowed(turn, steps);
    for (let round = 1; round <= 5; round += 1) {
      const before = await page.evaluate('agents.value.length');
      await page.waitForFunction(`agents.value.length > ${before + 5}`);
      await xdotool(
        'mousemove',
        `${x + 20 * round}`,
        `${y}`,
        'click',
        '1',
        'type',
        '--delay',
        '5',
        'xyz',
      );
      await paused().waitFor();
      await expect
        .poll(() => page.evaluate('[clicks, mine.value]'))
        .toEqual([round, 'xyz'.repeat(round)]);
      // Their message ends the wait, and the step with it.
      turn = await ask('Go on');
      expect(turn.news).toMatch(
        /^APPROVAL_PENDING: \d+ of 2000 characters were typed. The user has paused you[^]*Go on/,
      );
      if (round < 5) turn.call('browser_act', { steps });
    }
    await finish(turn);
    expect(await page.evaluate('[/^a+$/.test(agents.value), mine.value]')).toEqual([
      true,
      'xyz'.repeat(5),
    ]);
  },
);

test("a click that goes on after a pause is still the agent's, and what it sends is held", async () => {
  const { site, page } = await visit(`<title>Later</title><p id="free">Text</p>
    <button id="go" disabled onclick="fetch('/change', { method: 'POST' })">Apply</button>`);
  await allowed(await ask('Apply it'), [{ type: 'click', selector: '#go', timeoutMs: 15_000 }]);
  await page.waitForFunction('document.getAnimations().length > 0');
  await sleep(600);
  await page.locator('#free').click();
  await paused().waitFor();
  await page.evaluate('go.disabled = false');
  await press('Go on');
  await answerCard(stage.panel, 'Deny');
  await finish(await stage.model.next());
  expect(site.changes()).toEqual([]);
});

test('a message ends the pause only once the model has heard it', async () => {
  const { model } = stage;
  const { page } = await visit(FORM);
  const first = await ask('Fill in this form');
  await allowed(first, fills(first, ['Name']));
  const thinking = await model.next();
  await page.getByLabel('Notes').click();
  await paused().waitFor();
  await stage.send('Leave the street alone');
  await stage.log().getByText('The agent has yet to read this.').waitFor();
  const told = await model.call(thinking, 'browser_act', { steps: fills(first, ['Street']) });
  expect(told.news).toMatch(/^APPROVAL_PENDING[^]*Leave the street alone/);
  await finish(await model.call(told, 'browser_act', { steps: fills(first, ['Town']) }));
  expect((await valuesIn(page)).slice(0, 3)).toEqual(['My Name', '', 'My Town']);
});

test('a button that has become another during a pause is judged again', async () => {
  const { site, page } = await visit(`<title>Cart</title><p id="free">Text</p>
    <button id="go" disabled onclick="fetch('/clicked')">Next</button>`);
  await allowed(await ask('Go on'), [{ type: 'click', selector: '#go', timeoutMs: 15_000 }]);
  await page.waitForFunction('document.getAnimations().length > 0');
  await page.locator('#free').click();
  await paused().waitFor();
  await page.evaluate('go.disabled = false; go.textContent = "Pay now"');
  await press('Go on');
  await cardsIn(stage.panel).getByText('Pay now').waitFor();
  await answerCard(stage.panel, 'Deny');
  await finish(await stage.model.next());
  expect(site.requests.map(({ url }) => url)).not.toContain('/clicked');
});

test('a step with no target does not follow the focus into a field of the person', async () => {
  const { page } = await visit(FORM);
  const first = await ask('Fill in this form');
  await allowed(first, [
    ...fills(first, ['Name']),
    { type: 'wait', text: 'The end' },
    { type: 'type', value: 'more' },
  ]);
  await page.waitForFunction('document.forms[0].Name.value');
  await page.getByLabel('Notes').click();
  await page.evaluate('document.body.append("The end")');
  await press('Go on');
  const failed = await stage.model.next();
  expect(failed.news).toMatch(/^NOT_ACTIONABLE[^]*may have moved the focus/);
  await finish(failed);
  expect(await page.getByLabel('Notes').inputValue()).toBe('');
});

test('the right to act ends with a turn that ends while the worker is stopped', async () => {
  const { page } = await visit(FORM);
  const first = await ask('Fill in this form');
  await allowed(first, fills(first, ['Name']));
  const last = await stage.model.next();
  await stage.chrome.stopWorker();
  await finish(last);
  (await ask('More')).call('browser_act', { steps: fills(first, ['Street']) });
  await answerCard(stage.panel, 'Deny');
  await finish(await stage.model.next());
  expect((await valuesIn(page))[1]).toBe('');
});

test('a tab that the person turns to while the agent works goes along only at a click', async () => {
  const { panel, model } = stage;
  const { page } = await visit(FORM);
  const asked = await ask('Fill in this form');
  await allowed(asked, fills(asked, ['Town']));
  const first = await model.next();
  const other = await panel.context().newPage();
  thisTest.defer(() => other.close());
  await other.goto((await serveSite(thisTest, 'b.test', { '/': '<title>canary</title>' })).origin);
  await panel.getByText('This page is left out').waitFor();
  await stage.send('Quickly');
  await stage.log().getByText('The agent has yet to read this.').waitFor();
  const second = await model.call(first, 'browser_observe', {});
  expect(second.news).toMatch(/Quickly/);
  expect(second.news).not.toMatch(/canary|tab\d+, and has shared/);

  await panel.locator('.chip button').click();
  await stage.send('Use this too');
  await stage.log().getByText('The agent has yet to read this.').waitFor();
  // A call that names no tab still goes where the model meant it to.
  const steps = [{ type: 'fill', selector: '[name=Name]', value: 'Kim' }];
  const third = await model.call(second, 'browser_act', { steps });
  expect(third.news).toMatch(/tab\d+, and has shared/);
  expect((await valuesIn(page))[0]).toBe('Kim');

  const mail = await panel.context().newPage();
  thisTest.defer(() => mail.close());
  await mail.goto((await serveSite(thisTest, 'mail.test', { '/': 'canary' })).origin);
  await panel.getByText('This page is left out').waitFor();
  await stage.field().fill('Begun before the end');
  await finish(third);
  await stage.field().press('Enter');
  const last = await model.next();
  expect(last.news).not.toMatch(/canary|has shared/);
  await finish(last);
});

test('what the agent has written in an editor is no quote, and what it has searched for is', async () => {
  const [found, written] = ['Attention Is All You Need', 'The bank has agreed to a refund'];
  const { site } = await visit(
    `<title>Notes</title><input aria-label="Search"><p>${found}</p><div id="notes" contenteditable>Draft</div>`,
  );
  await allowed(await ask('Note it'), [
    { type: 'fill', selector: 'input', value: found },
    { type: 'fill', selector: '#notes', value: written },
  ]);
  const read = await stage.model.call(await stage.model.next(), 'browser_observe', { full: true });
  expect(read.news).toContain(written);
  await finish(read, [found, written].map((text) => `[“${text}”](${site.origin})`).join(' '));
  const verdicts = () =>
    stage
      .log()
      .locator('.citation')
      .evaluateAll((all) => all.map(({ classList }) => classList[1]));
  await expect.poll(verdicts).toEqual(['found', 'missing']);
});

test("a file that comes after the agent's click has returned is the agent's", async () => {
  const { page } = await visit(
    `<title>Report</title><button id="make">Make</button><a href="/late.txt" hidden></a>`,
    {
      '/late.txt': (_request, response) =>
        response.writeHead(200, { 'content-disposition': 'attachment' }).end('late'),
    },
  );
  await allowed(await ask('Get the report'), [{ type: 'click', selector: '#make' }]);
  const clicked = await stage.model.next();
  await page.evaluate('document.links[0].click()');
  await answerCard(stage.panel, 'Deny');
  await finish(clicked);
  await expect.poll(() => readdir(stage.chrome.downloads)).toEqual([]);
});

test("the person's download, popup and change stay theirs during a call", async () => {
  const { panel, model, chrome } = stage;
  const other = await serveSite(thisTest, 'b.test');
  const { site, page } = await visit(
    `<title>Mine</title><input aria-label="Name"><a href="/mine.txt">File</a> <a href="${other.origin}" target="_blank">Elsewhere</a>
    <button onclick="fetch('/mine', { method: 'POST' })">Keep</button>`,
    {
      '/mine.txt': (_request, response) =>
        response.writeHead(200, { 'content-disposition': 'attachment' }).end('mine'),
    },
  );
  const first = await ask('Fill it in');
  await allowed(first, [
    ...fills(first, ['Name']),
    { type: 'wait', text: 'The end', timeoutMs: 60_000 },
  ]);
  await page.waitForFunction('document.querySelector("input").value');
  await page.getByText('File').click();
  await page.getByText('Keep').click();
  await eventually(async () => expect(await readdir(chrome.downloads)).toEqual(['mine.txt']));
  const opening = page.waitForEvent('popup');
  await page.getByText('Elsewhere').click();
  const popup = await opening;
  thisTest.defer(() => popup.close());
  await popup.getByText('Received').waitFor();
  expect(await chrome.inWorker('chrome.tabGroups.query({})')).toEqual([]);
  expect([await cardsIn(panel).count(), site.posts('/mine').length]).toEqual([0, 1]);

  await page.evaluate('document.body.append("The end")');
  await press('Go on');
  const last = await model.next();
  expect(last.news).not.toMatch(/mine\.txt|tab\d+\. See it|POST/);
  await finish(last);
  expect(await readdir(chrome.downloads)).toEqual(['mine.txt']);
});

test('a new chat takes over the tab of an earlier one, and a closed panel gives it back', async () => {
  const { chrome } = stage;
  const { page } = await visit('<title>Shared</title>canary');
  await finish(await ask('Look'));
  await stage.newChat();
  const turn = await ask('Look');
  expect(turn.news).toContain('canary');
  await finish(turn);
  const isFramed = () =>
    page.evaluate('getComputedStyle(document.documentElement, "::after").content !== "none"');
  expect(await isFramed()).toBe(true);
  await chrome.shutPanel();
  await expect.poll(isFramed).toBe(false);
  stage.panel = await chrome.panel();
});
