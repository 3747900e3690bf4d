import { expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { redirectTo } from '../support/site.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const stateOf = (result) => /stateId: (\S+)/.exec(result)[1];
const restore = (stateId) => stage.agent.call('target.restore', { stateId });

/** Chrome would otherwise put values back by itself. */
const uncached = (html) => (_request, response) =>
  response
    .writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' })
    .end(`<!doctype html>${html}`);

test('a state comes back in a new load of its page', async () => {
  const url = stage.site.page(
    uncached(`<form autocomplete="off" method="post" action="/told" style="position: fixed; right: 0">
   <input name="title"><select name="size"><option>S<option>L</select><input type="checkbox" name="gift">
   <input type="radio" name="by" value="air" checked><input type="radio" name="by" value="sea"><input type="hidden" name="rest">
   <button onclick="rest.value = [more.open, pane.scrollTop, scrollY]">Save</button></form>
   <details id="more"><summary>More</summary>Text</details>
   <div id="pane" style="height: 100px; width: 200px; overflow: auto"><p style="height: 900px">Long</div><p style="height: 300vh">`),
  );
  await stage.agent.open(url);
  const stateId = stateOf(
    await act(
      { type: 'fill', selector: '[name=title]', value: 'Draft' },
      { type: 'select', selector: 'select', value: 'L' },
      { type: 'check', selector: '[name=gift]' },
      { type: 'check', selector: '[value=sea]' },
      { type: 'click', selector: 'summary' },
      { type: 'scroll', selector: '#pane', deltaY: 120 },
      { type: 'scroll', deltaY: 30 },
    ),
  );
  await show('<p>Elsewhere');
  expect(await restore(stateId)).toMatch(/^Restored: /);
  await stage.agent.click('Save');
  expect(told().map(decodeURIComponent)).toEqual([
    'title=Draft&size=L&gift=on&by=sea&rest=true,120,30',
  ]);
});

test('what cannot come back is named, and a secret is not kept', async () => {
  await show(`<input name="kept"><input name="gone"><input name="stubborn"><input name="key" type="password">
   <button onclick="const [kept, gone, stubborn, key] = document.querySelectorAll('input');
     gone.remove(); kept.value = key.value = stubborn.value = ''; stubborn.oninput = () => stubborn.value = ''">Spoil</button>
   <button onclick="tell([...document.querySelectorAll('input')].map((each) => each.value))">Report</button>`);
  const fills = ['kept', 'gone', 'stubborn', 'key'].map((name) => ({
    type: 'fill',
    selector: `[name=${name}]`,
    value: 'text',
  }));
  const stateId = stateOf(await act(...fills));
  await stage.agent.click('Spoil');
  expect(await restore(stateId)).toMatch(
    /partial.*3 are not.\n.*\ngone: it is gone\nstubborn: the page did not keep it\nkey: secrets are not kept/,
  );
  await stage.agent.click('Report');
  expect(told()).toEqual(['text,,']);
});

test('nothing is filled in after a redirect, and an unknown state goes nowhere', async () => {
  const form = '<input name="title" autocomplete="off" oninput="navigator.sendBeacon(`/told`)">';
  const url = stage.site.page(uncached(form));
  await stage.agent.open(url);
  const stateId = stateOf(await act({ type: 'fill', selector: 'input', value: 'Draft' }));
  await show('<p>Elsewhere');
  expect(await restore(stateId.replace(/\.\d+$/, ''))).toMatch(/^NOT_FOUND/);
  expect(await stage.agent.observe({ full: true })).toContain('Elsewhere');

  stage.site.routes[new URL(url).pathname] = redirectTo(stage.site.page(form));
  // Enough pages to push it out of Chrome's back-forward cache.
  for (let count = 0; count < 8; count += 1) await show('<p>Elsewhere');
  expect(await restore(stateId)).toMatch(/partial[^]*nothing was filled in/);
  expect(told()).toEqual([]);
});
