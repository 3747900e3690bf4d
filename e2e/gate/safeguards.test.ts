// Ways in which a step could do more than the person allowed, or claim more than it did.
import { beforeAll, describe, expect, test } from 'vitest';
import { launchAgent, RELAXED } from '../support/agent.ts';
import { answerCard, cardsIn } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { redirectTo, serveSite } from '../support/site.ts';

const shared = sharedScope();
let agent;
let site;
let ungranted;

beforeAll(async () => {
  site = await serveSite(shared, 'a.test');
  ungranted = await serveSite(shared, 'b.test');
  agent = await launchAgent(shared, [site], RELAXED);
});

const show = (html) => agent.open(site.page(html));

describe('with nobody to ask', () => {
  test('a line break in a one-line field does not send its form', async () => {
    await show('<form method="post" action="/pay"><input><button>Pay</button></form>');
    expect(await agent.call('act.fill', { selector: 'input', value: '\n' })).toMatch(
      /^INVALID_ARGS: .* takes one line/,
    );
    expect(site.posts('/pay')).toEqual([]);
  });

  test('a dropdown that deletes is not used, at once or through its button', async () => {
    const options = '<option>Choose<option>Delete selected';
    await show(`<select onchange="fetch('/delete', {method: 'POST'})">${options}</select>`);
    const step = { type: 'select', selector: 'select', value: 'Delete selected' };
    expect(await agent.act(step)).toMatch(/^APPROVAL_UNAVAILABLE/);
    await show(
      `<form method="post" action="/delete"><select>${options}</select><button>Go</button></form>`,
    );
    expect(await agent.act(step, { type: 'click', selector: 'button' })).toMatch(
      /^APPROVAL_UNAVAILABLE[^]*Stopped at step 2/,
    );
    expect(site.posts('/delete')).toEqual([]);
  });

  test.each([
    (url) => `<a href="${url}" target="help">Go</a>`,
    (url) => `<base target="_blank"><a href="${url}">Go</a>`,
    (url) => `<form action="${url}" target="_blank"><button>Go</button></form>`,
    (url) => `<form><button formaction="${url}" formtarget="_blank">Go</button></form>`,
  ])('a new tab on an ungranted site is not opened (%#)', async (page) => {
    await show(page(ungranted.origin));
    expect(await agent.click('Go')).toMatch(/^APPROVAL_UNAVAILABLE/);
    expect(ungranted.requests).toEqual([]);
  });

  test('a refused navigation is a failure every time', async () => {
    const away = site.page(redirectTo(ungranted.origin));
    await show(`<a href="${ungranted.origin}">Link</a> <a href="${away}">Redirect</a>
      <button onclick="location = '${ungranted.origin}'">Script</button>
      <form method="post" action="${away}"><button>Form</button></form>`);
    for (let round = 0; round < 8; round += 1) {
      for (const name of ['Link', 'Redirect', 'Script', 'Form']) {
        expect(await agent.click(name)).toMatch(/^APPROVAL_UNAVAILABLE/);
      }
    }
    expect(ungranted.requests).toEqual([]);
  });
});

test('a secret is withheld however its field is named', async () => {
  const page = await show(`<form><span id="l">PIN</span><input aria-labelledby="l" value="4711">
    <input title="Password" value="4712"><table><tr><td>Card number<td><input value="4713"></table>
    <label>Credit card <input value="4714"></label><label>Expiry date <input value="4715"></label>
    <label>6-digit code <input value="4716"></label><label>City <input value="Oslo"></label>
    <select autocomplete="cc-exp-year"><option>2030<option selected>2031</select></form>`);
  const html = await agent.call('observe.query', { selector: 'form', mode: 'outer' });
  expect(page.match(/ filled/g)).toHaveLength(7);
  expect(page.match(/value=.*/g)).toEqual([expect.stringContaining('Oslo')]);
  expect(html).not.toMatch(/471\d|selected/);
  const probe = { selector: '[value^="4711"]', state: 'attached', timeoutMs: 100 };
  expect(await agent.call('act.wait', probe)).toMatch(/^DEADLINE/);
});

describe('no false success', () => {
  test.each([
    ['text', '12,50'],
    ['password', 'a-b'],
  ])('when a %s field drops part of %s', async (type, value) => {
    await show(`<input type="${type}" oninput="value = value.replace(/[,-]/, '')">`);
    expect(await agent.call('act.fill', { selector: 'input', value })).toMatch(/^ACTION_FAILED/);
  });

  test('when the page has only the opposite word', async () => {
    await show('<p>Unsaved</p><button>Unarchive</button><button>Nothing</button>');
    expect(await agent.call('act.click', { locator: { text: 'Archive' }, timeoutMs: 100 })).toMatch(
      /^LOCATOR_NOT_FOUND/,
    );
    const click = { locator: { text: 'Nothing' }, expect: { text: 'Saved' }, timeoutMs: 500 };
    expect(await agent.call('act.click', click)).toMatch(/^POSTCONDITION_FAILED/);
  });

  test('when a later step unticks a box that was ticked already', async () => {
    await show('<input type="checkbox" id="a" checked><input id="b" oninput="a.checked = false">');
    expect(
      await agent.act(
        { type: 'check', selector: '#a' },
        { type: 'fill', selector: '#b', value: 'x' },
      ),
    ).toMatch(/^ACTION_FAILED/);
  });

  test('when only another widget has the option', async () => {
    await show(`<ul role="listbox"><li role="option" onclick="fetch('/other', {method: 'POST'})">Red</ul>
      <button role="combobox" onclick="list.hidden = false">Size</button>
      <ul role="listbox" id="list" hidden><li role="option">Large</ul>`);
    expect(
      await agent.call('act.select', { selector: 'button', value: 'Red', timeoutMs: 300 }),
    ).toMatch(/^NOT_FOUND: .*It offers "Large"\./);
    expect(site.posts('/other')).toEqual([]);
  });
});

describe('with the person asked', () => {
  test('a yes does not cover a hidden amount that has changed since', async () => {
    const { agent: own, chrome, panel } = await chromeWithAgent(thisTest, [site]);
    const url = site.page(`<form method="post" action="/transfer">
      <input type="hidden" name="amount" id="amount" value="5"><button>Pay</button></form>`);
    await own.open(url);
    const paying = own.click('Pay');
    await cardsIn(panel).waitFor();
    await chrome.inPage(url, 'amount.value = 5000');
    await answerCard(panel, 'Allow');
    expect(await paying).toMatch(/^NOT_ACTIONABLE: .*changed while the user was being asked/);
    expect(site.posts('/transfer')).toEqual([]);
  });

  test('an unanswered card after a form was sent does not invite a second sending', async () => {
    const { agent: own } = await chromeWithAgent(thisTest, [site], [], { isRelaxed: true });
    const action = site.page(redirectTo(ungranted.origin));
    await own.open(
      site.page(`<form method="post" action="${action}"><button>Save</button></form>`),
    );
    expect(await own.click('Save')).toMatch(
      /^APPROVAL_PENDING[^]*\nNext: .*Do not repeat what ran/,
    );
  });
});
