import { describe, expect, test } from 'vitest';
import { actingAgent, TELL } from '../support/acting.ts';
import { refIn } from '../support/agent.ts';
import { thisTest } from '../support/scope.ts';
import { redirectTo, serveSite } from '../support/site.ts';

const stage = actingAgent(['--mode', 'autonomous']);
const { show, told, act } = stage;
const click = (text, more = {}) => act({ type: 'click', locator: { text }, ...more });

describe('a row that changes after it was seen', () => {
  const INVOICES = `<table id="list"></table><button onclick="change()">Change</button><script>
  const draw = (names) => list.innerHTML = names.map((name) =>
    '<tr><td>' + name + '<td><button onclick="tell(this.parentNode.previousSibling.textContent)">Delete</button>').join('');
  draw(['Invoice A', 'Invoice B']);</script>`;
  const deleteFirstAfter = async (change) => {
    const page = await show(`${INVOICES}<script>const change = () => { ${change} }</script>`);
    await click('Change');
    return act({ type: 'click', ref: refIn(page.split('Invoice B')[0], 'button', 'Delete') });
  };

  test('is followed when it moves', async () => {
    await deleteFirstAfter('list.tBodies[0].append(list.rows[0])');
    expect(told()).toEqual(['Invoice A']);
  });

  test('is followed when all around it is drawn again as it was, with or without a view between', async () => {
    await deleteFirstAfter(`draw(['Invoice A', 'Invoice B'])`);
    expect(told()).toEqual(['Invoice A']);
    const page = await show(
      `${INVOICES}<script>const change = () => draw(['Invoice A', 'Invoice B'])</script>`,
    );
    const ref = refIn(page, 'button', 'Delete');
    await act({ type: 'click', locator: { text: 'Change' } }, { type: 'click', ref });
    expect(told()).toEqual(['Invoice B']);
  });

  test.each([
    ['drawn anew without its neighbour', `draw(['Invoice A'])`],
    [
      'drawn anew at another address',
      `history.pushState(0, '', '?client=2'); draw(['Invoice A', 'Invoice B'])`,
    ],
    ['drawn anew in another order', `draw(['Invoice B', 'Invoice A'])`],
    ['recycled', `list.rows[0].cells[0].textContent = 'Invoice C'`],
  ])('is never taken for another when %s', async (_how, change) => {
    expect(await deleteFirstAfter(change)).toMatch(/^TARGET_STALE/);
    expect(told()).toEqual([]);
  });
});

describe('a click', () => {
  test.each([
    [
      'straddles the fold',
      '<button style="position: absolute; top: calc(100vh - 6px); height: 80px" onclick="tell(1)">Target</button>',
    ],
    [
      'is under a sticky bar',
      `<div style="position: fixed; inset: 0 0 auto; height: 60vh; background: gray; z-index: 1" onclick="tell('bar')"></div>
     <button style="margin: 150vh 0" onclick="tell(1)">Target</button>`,
    ],
    [
      'wraps over two lines',
      `<p style="width: 20ch; font-family: monospace; line-height: 3" onclick="tell('gap')">aaaaaaaaaaaaaa
     <a href="#" onclick="tell(1); event.stopPropagation()">the Target</a> bbbbbbbbbbb`,
    ],
    [
      'is still sliding in',
      `<style>@keyframes in { from { margin-left: 600px } }</style><button style="animation: in 1.5s" onclick="tell(1)">Target</button>`,
    ],
    [
      'is enabled late',
      `<button id="late" disabled onclick="tell(1)">Target</button><script>setTimeout(() => late.disabled = false, 600)</script>`,
    ],
    [
      'is in a closed shadow root',
      `<div id="host"></div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="tell(1)">Target</button>'</script>`,
    ],
    [
      'is slotted',
      `<div id="host"><b>Target</b></div><script>host.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="tell(1)"><slot></slot></button>'</script>`,
    ],
    [
      'is a plain div',
      `<div id="plain">Target</div><script>plain.addEventListener('click', () => tell(1))</script>`,
    ],
  ])('hits what %s', async (_what, html) => {
    await show(html);
    expect(await click('Target')).toMatch(/^Ran: click/);
    expect(told()).toEqual(['1']);
  });

  test('under an overlay is refused, with the ref of the cover', async () => {
    await show(`<button onclick="tell('under')">Target</button>
    <div role="region" aria-label="Cookies" style="position: fixed; inset: 0; background: #0008" onclick="tell('cover')"></div>`);
    const result = await click('Target');
    expect(result).toMatch(/^NOT_ACTIONABLE: .* is covered by \[\d+\] region "Cookies"/);
    expect(told()).toEqual([]);
    await act({ type: 'click', ref: refIn(result, 'region', 'Cookies') });
    expect(told()).toEqual(['cover']);
  });

  test('is swallowed when something slips under the pointer as it arrives', async () => {
    await show(`<button onpointermove="trap.hidden = false" onclick="tell('meant')">Target</button>
    <button id="trap" hidden style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="tell('trap')">Trap</button>`);
    expect(await click('Target')).toMatch(/^NOT_ACTIONABLE: .* covered by .*"Trap"/);
    expect(told()).toEqual([]);
  });

  test('takes a button, a count and modifiers', async () => {
    await show(`<button id="target">Target</button><script>
    for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu'])
      target.addEventListener(type, (event) => tell([type, event.button, event.shiftKey, event.isTrusted]))</script>`);
    await click('Target', { count: 2 });
    await click('Target', { modifiers: ['shift'] });
    await click('Target', { button: 'middle' });
    await click('Target', { button: 'right' });
    expect(told().slice(0, 5)).toEqual([
      'click,0,false,true',
      'click,0,false,true',
      'dblclick,0,false,true',
      'click,0,true,true',
      'auxclick,1,false,true',
    ]);
    expect(told()).toContain('contextmenu,2,false,true');
  });

  test('that is doubled never lands on what the first one brought up', async () => {
    await show(
      `<button onclick="tell('first'); this.nextSibling.hidden = false; this.remove()">Target</button><button hidden onclick="tell('second')">Other one</button>`,
    );
    expect(await click('Target', { count: 2 })).toContain('before the click was complete');
    expect(told()).toEqual(['first']);
  });

  test('reaches a late, scrolled frame of this site inside a frame of another', async () => {
    const inner = stage.site.page(
      `${TELL}<button style="margin: 400px 40px" onclick="tell('inner')">Target</button>`,
    );
    const middle = stage.other.page(`<iframe style="margin: 500px 30px" src="${inner}"></iframe>`);
    await show(`<div id="slot" style="margin: 120vh 90px"></div><script>setTimeout(() =>
    slot.innerHTML = '<iframe width="500" height="300" src="${middle}"></iframe>', 300)</script>`);
    await click('Target');
    expect(told()).toEqual(['inner']);
  });
});

test('one call opens a menu by hovering, and picks from it', async () => {
  await show(
    `<div onmouseenter="setTimeout(() => menu.hidden = false, 200)">Account</div><button id="menu" hidden onclick="tell('picked')">Profile</button>`,
  );
  await act(
    { type: 'hover', locator: { text: 'Account' } },
    { type: 'click', locator: { text: 'Profile' } },
  );
  expect(told()).toEqual(['picked']);
});

describe('a point of a screenshot', () => {
  const CANVAS = `<canvas width="300" height="200" style="position: absolute; left: 100px; top: 50px"
   onclick="tell([event.offsetX, event.offsetY])"></canvas><div style="height: 300vh"></div>`;
  const clickAt = (x, y) => act({ type: 'click', at: { x, y } });

  test('is hit exactly, in a clip too', async () => {
    await show(CANVAS);
    await stage.agent.call('observe.screenshot');
    await clickAt(130, 70);
    await stage.agent.call('observe.screenshot', {
      clip: { x: 100, y: 50, width: 50, height: 50 },
    });
    await clickAt(5, 6);
    expect(await clickAt(60, 6)).toMatch(/^INVALID_ARGS: .* 50 by 50/);
    expect(told()).toEqual(['30,20', '5,6']);
  });

  test('is stale after a scroll or a navigation', async () => {
    await show(CANVAS);
    await stage.agent.call('observe.screenshot');
    await act({ type: 'scroll', deltaY: 20 });
    expect(await clickAt(130, 70)).toMatch(/^TARGET_STALE/);
    await stage.agent.call('observe.screenshot');
    await show(CANVAS);
    expect(await clickAt(130, 70)).toMatch(/^TARGET_STALE/);
    expect(told()).toEqual([]);
  });

  test('enters a granted frame, and no other', async () => {
    const stranger = await serveSite(thisTest, 'c.test');
    const frameOf = (site, left) =>
      `<iframe style="position: absolute; top: 0; left: ${left}px; border: 0" src="${site.page(`${TELL}<body style="height: 140px" onclick="tell(event.x)">`)}"></iframe>`;
    await show(frameOf(stage.other, 100) + frameOf(stranger, 500));
    await stage.agent.call('observe.screenshot');
    await clickAt(150, 50);
    expect(await clickAt(550, 50)).toMatch(/^POLICY_DENIED/);
    expect([told(), stranger.posts('/told')]).toEqual([['50'], []]);
  });
});

describe('a drag', () => {
  const drag = (from, to) =>
    act({ type: 'drag', locator: { text: from }, to: { locator: { text: to } } });

  test('carries HTML5 data to a zone that is off screen', async () => {
    await show(`<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</p>
    <p style="margin-top: 200vh; height: 80px" ondragover="return false" ondrop="tell([event.dataTransfer.getData('text'), event.isTrusted]); return false">Done</p>`);
    expect(await drag('Card', 'Done')).toContain('(dropped)');
    expect(told()).toEqual(['card 7,true']);
  });

  test.each([false, true])(
    'sorts a SortableJS list, with forceFallback %s',
    async (forceFallback) => {
      await show(`<script src="/sortablejs/Sortable.min.js"></script><style>li { padding: 12px }</style>
    <ul id="list"><li>Apple<li>Berry<li>Cherry<li>Date</ul><script>
    new Sortable(list, { forceFallback: ${forceFallback}, onEnd: () => tell([...list.children].map((item) => item.textContent[0]).join('')) })</script>`);
      expect(await drag('Apple', 'Cherry')).toContain('(it now stands after "Cherry", verified)');
      await drag('Date', 'Berry');
      expect(told()).toEqual(['BCAD', 'DBCA']);
    },
  );

  test('that moves nothing says so, and leaves the button up', async () => {
    await show(`<p>Fixed</p><p>There</p><button onclick="tell('clicked')">Next</button>`);
    expect(await drag('Fixed', 'There')).toContain('neither a move nor a drop was seen');
    await click('Next');
    expect(told()).toEqual(['clicked']);
  });
});

describe('what an action starts', () => {
  test('is waited for, and what never ends is not', async () => {
    stage.site.routes['/slow'] = (_request, response) =>
      setTimeout(() => response.end('Balance 42'), 300);
    stage.site.routes['/poll'] = () => undefined;
    await show(`<p id="clock"></p><p id="shown"></p><script>setTimeout(() => fetch('/poll'), 0); setInterval(() => clock.textContent = Date.now(), 1000)</script>
    <button onclick="shown.textContent = 'Loading'; fetch('/slow').then((r) => r.text()).then((text) => shown.textContent = text)">Check</button>`);
    const result = await click('Check');
    expect(result).toContain('Balance 42');
    expect(result).not.toContain('still loading');
  });

  test('may be a post that is redirected to another site, where the same tab goes on', async () => {
    stage.site.routes['/post'] = redirectTo(
      stage.other.page(`${TELL}<button onclick="tell('there')">Go on</button>`),
    );
    const tab = (
      await show('<form method="post" action="/post"><button>Save</button></form>')
    ).split(' ')[0];
    const ref = refIn(await click('Save'), 'button', 'Go on');
    await stage.agent.call('act.click', { tab, ref });
    expect(told()).toEqual(['there']);
  });

  test('may be a confirm, which is not accepted unasked', async () => {
    await show(`<button onclick="tell(confirm('Sure?'))">Ask</button>`);
    expect(await click('Ask')).toContain('confirm: Sure?');
    expect(told()).toEqual([]);
    await act({ type: 'dialog', accept: false });
    expect(told()).toEqual(['false']);
  });

  test('may be "Leave site?", which keeps the form until it is accepted', async () => {
    await show(
      `<input aria-label="Note"><a href="${stage.site.page('<p>Elsewhere')}">Away</a><script>onbeforeunload = () => true</script>`,
    );
    const leaving = await act(
      { type: 'fill', selector: 'input', value: 'draft' },
      { type: 'click', selector: 'a' },
    );
    expect(leaving).toContain('beforeunload dialog');
    await act({ type: 'dialog', accept: false });
    expect(await stage.agent.observe({ full: true })).toContain('draft');
    expect(await act({ type: 'click', selector: 'a' }, { type: 'dialog', accept: true })).toContain(
      'Elsewhere',
    );
  });
});

test('a wait can be cancelled, and the session goes on', async () => {
  await show('<p>Here');
  const waiting = stage.agent.tool(
    'browser_act',
    { steps: [{ type: 'wait', seconds: 300 }] },
    { signal: AbortSignal.timeout(300) },
  );
  await expect(waiting).rejects.toThrow();
  expect(await stage.agent.observe({ full: true })).toContain('Here');
});
