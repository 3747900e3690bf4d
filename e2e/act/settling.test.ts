// A step ends as soon as its page has nothing under way, so each way of having something must be seen.
import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { refIn } from '../support/agent.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const click = (name) => ({ type: 'click', locator: { role: 'button', name } });
const fill = (label, value) => ({ type: 'fill', locator: { label }, value });

const CLOCKS = `<p id="clock"></p><p id="bar" style="transition: width 0.2s; width: 9px; background: red">.</p><script>
  setInterval(() => (clock.textContent = Date.now()), 10);
  setInterval(() => (bar.style.width = Math.random() * 99 + 'px'), 100);
  (function draw() { requestAnimationFrame(draw) })()</script>`;

/** Each calls `next` a little later. */
const WAYS = {
  'a timer': 'setTimeout(next, 20)',
  'an awaited timer': 'new Promise((resolve) => setTimeout(resolve, 20)).then(next)',
  'an interval': 'const id = setInterval(() => (clearInterval(id), next()), 20)',
  'a frame': 'requestAnimationFrame(next)',
  'a message to itself':
    'const { port1, port2 } = new MessageChannel(); port1.onmessage = next; port2.postMessage(0)',
  'a task with a delay': 'scheduler.postTask(next, { delay: 15 })',
};

describe.each([
  ['a still page', ''],
  ['a page with clocks', CLOCKS],
])('on %s', (_name, clocks) => {
  test.each(Object.entries(WAYS))(
    'a click waits for work that goes on by %s',
    async (_way, code) => {
      await show(`${clocks}<p id="state">Idle</p><button onclick="count(4)">Go</button><script>
      function count(left) {
        state.textContent = left ? 'Working ' + left : 'Finished';
        const next = () => count(left - 1);
        if (left) { ${code} }
      }</script>`);
      expect(await act(click('Go'))).toContain('Finished');
    },
  );
});

const COUNT = `function count(left) {
  state.textContent = left ? 'Working ' + left : 'Finished';
  if (left) setTimeout(count, 20, left - 1);
}`;

test('opening a page waits while its text still changes', async () => {
  expect(await show(`<p id="state"></p><script>${COUNT} count(8)</script>`)).toContain('Finished');
});

test('a click waits for timers in a page that has replaced its clock', async () => {
  await show(`<p id="state"></p><button onclick="count(4)">Go</button>
    <script>${COUNT} Date.now = () => new Date()</script>`);
  expect(await act(click('Go'))).toContain('Finished');
});

test('a click waits while the page and its frame answer each other', async () => {
  await show(`<p id="state"></p><button onclick="frames[0].postMessage(4, '*')">Go</button>
    <iframe srcdoc="<script>onmessage = ({ data }) => setTimeout(() => parent.postMessage(data - 1, '*'), 15)</script>"></iframe>
    <script>onmessage = ({ data }) => {
      state.textContent = data ? 'Working ' + data : 'Finished';
      if (data) frames[0].postMessage(data, '*');
    }</script>`);
  expect(await act(click('Go'))).toContain('Finished');
});

test('a click waits for the script of a worker that it starts', async () => {
  stage.site.routes['/slow.js'] = (_request, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(), 600);
  await show(`<p id="state"></p><button onclick="new Worker('/slow.js');
    setTimeout(() => (state.textContent = 'Later'), 500)">Go</button>`);
  expect(await act(click('Go'))).toContain('Later');
});

test('a click waits for a part to slide open, though the body around it keeps changing', async () => {
  await show(`<div id="pane" style="height: 0; overflow: hidden; transition: height 0.25s linear"><p style="margin-top: 65px">Finished</div>
    <button onclick="pane.style.height = '90px'">Go</button>
    <script>let ticks = 0; setInterval(() => (document.body.dataset.ticks = ++ticks) === 12 && tell('ticking'), 100)</script>`);
  await expect.poll(told).toEqual(['ticking']);
  expect(await act(click('Go'))).toContain('Finished');
});

describe('a click waits for what happens in a shadow root', () => {
  const COUNTER = `<script>function countIn(root, left = 6) {
    root.innerHTML = left ? 'Working ' + left : 'Finished';
    if (left) setTimeout(countIn, 20, root, left - 1);
  }</script>`;

  test.each(['open', 'closed'])('that is %s', async (mode) => {
    await show(`${COUNTER}<div id="host"></div><button onclick="countIn(root)">Go</button>
      <script>window.root = host.attachShadow({ mode: '${mode}' }); root.innerHTML = 'Idle'</script>`);
    expect(await act(click('Go'))).toContain('Finished');
  });

  test('that the click has added', async () => {
    await show(`${COUNTER}<button onclick="this.after(document.createElement('my-card'))">Go</button><script>
      customElements.define('my-card', class extends HTMLElement {
        connectedCallback() { countIn(this.attachShadow({ mode: 'closed' })) } })</script>`);
    expect(await act(click('Go'))).toContain('Finished');
  });

  test('that slides a part open', async () => {
    await show(`<div id="host"></div><button onclick="root.firstChild.style.height = '90px'">Go</button><script>
      window.root = host.attachShadow({ mode: 'open' });
      root.innerHTML = '<div style="height: 0; overflow: hidden; transition: height 0.25s linear"><p style="margin-top: 65px">Finished</div>'</script>`);
    expect(await act(click('Go'))).toContain('Finished');
  });
});

test('a button that swaps its two colours under the pointer keeps its name', async () => {
  await show(`<style>a { color: #000; background: #fff; transition: all 0.2s linear }
    a:hover { color: #fff; background: #000 }</style><a role="button" onclick="textContent = 'Saved'">Go</a>`);
  expect(await act(click('Go'))).toContain('button "Saved"');
});

describe('a value that the page takes back after the call', () => {
  const FORM = `<label>Amount <input id="amount" value="5"></label><label>Note <input></label>
    <label><input type="radio" name="speed"> Fast</label><label><input type="radio" name="speed"> Slow</label>
    <select aria-label="Speed" onchange="tell(amount.value)"><option>Slow<option>Fast</select>
    <button onclick="tell(amount.value)">Apply</button>
    <script>(async () => { while (!(await (await fetch('/verdict')).text()).endsWith('reject')) await new Promise((r) => setTimeout(r, 300));
      amount.value = '5'; tell('rejected') })()</script>`;
  const LOSS = /textbox "Amount" did not keep what was set: it now holds "5"/;

  async function fillIn(more = '') {
    stage.site.routes['/verdict'] = 'wait';
    const view = await show(FORM + more);
    expect(await act(fill('Amount', '500'))).toContain('verified');
    return view;
  }
  async function reject() {
    stage.site.routes['/verdict'] = 'reject';
    await expect.poll(told).toEqual(['rejected']);
  }

  test('is told once, in the next view', async () => {
    await fillIn();
    await reject();
    expect(await stage.agent.observe()).toMatch(LOSS);
    expect(await stage.agent.observe()).not.toMatch(LOSS);
  });

  test.each([
    ['a click', [click('Apply')]],
    ['a click after another fill', [fill('Note', 'Rent'), click('Apply')]],
    ['a choice', [{ type: 'select', locator: { css: 'select' }, value: 'Fast' }]],
    ['a key', [{ type: 'press', key: 'Enter', locator: { role: 'button' } }]],
  ])('stops %s, which may then be repeated', async (_what, steps) => {
    await fillIn();
    await reject();
    const result = await act(...steps);
    expect(result).toMatch(/^ACTION_FAILED/);
    expect(result).toMatch(LOSS);
    expect(told()).toEqual(['rejected']);
    await act(steps.at(-1));
    expect(told()).toEqual(['rejected', '5']);
  });

  test('stops a click, though a view, a hover and a fill of another field came first', async () => {
    await fillIn();
    await act({ ...click('Apply'), type: 'hover' });
    await stage.agent.observe();
    await act(fill('Note', 'Rent'));
    await reject();
    expect(await act(click('Apply'))).toMatch(LOSS);
    expect(told()).toEqual(['rejected']);
  });

  test("stops a click, though the field's label has changed since", async () => {
    await fillIn(`<script>amount.oninput = () => amount.before('(checking)')</script>`);
    await reject();
    expect(await act(click('Apply'))).toMatch(LOSS);
    expect(told()).toEqual(['rejected']);
  });

  test('stops a click if filling another field has reset it', async () => {
    await fillIn(
      `<script>oninput = ({ target }) => target !== amount && (amount.value = '5')</script>`,
    );
    expect(await act(fill('Note', 'Rent'), click('Apply'))).toMatch(LOSS);
    expect(told()).toEqual([]);
  });

  test('is not suspected once the agent has gone to another record in the same document', async () => {
    const [url] = /http\S+/.exec(
      await fillIn(`<script>onhashchange = () => (amount.value = '77')</script>`),
    );
    await act({ type: 'goto', url: `${url}#other` }, click('Apply'));
    expect(told()).toEqual(['77']);
  });

  test('stops nothing once it has been set again', async () => {
    await fillIn();
    await reject();
    expect(await act(fill('Amount', '50'), click('Apply'))).not.toMatch(LOSS);
    expect(told()).toEqual(['rejected', '50']);
  });

  test("is not suspected where the agent's own next input has changed it", async () => {
    await fillIn();
    for (const label of ['Fast', 'Slow']) await act({ type: 'check', locator: { label } });
    expect(await act(click('Apply'))).not.toContain('did not keep');
    stage.site.routes['/verdict'] = 'reject';
    await expect.poll(told).toEqual(['500', 'rejected']);
    expect(await stage.agent.observe()).not.toContain('did not keep');
  });
});

test('a value that a running timer rejects after the field is left stops the click', async () => {
  await show(`<label>Amount <input id="amount" value="5"></label><button onclick="tell(amount.value)">Apply</button><script>
    let leftAt = Infinity;
    amount.onchange = () => (leftAt = Date.now());
    setInterval(() => Date.now() - leftAt > 50 && (amount.value = '5'), 5)</script>`);
  expect(await act(fill('Amount', '500'), click('Apply'))).toContain('did not keep');
  expect(told()).toEqual([]);
});

describe('a screen that is read while the step waits', () => {
  test.each([
    [
      'is drawn again',
      `const { innerHTML } = list; list.innerHTML = ''; setTimeout(() => (list.innerHTML = innerHTML), 40)`,
    ],
    [
      'has another name for a moment',
      `one.textContent = 'Wait'; setTimeout(() => (one.textContent = 'One'), 40)`,
    ],
  ])('costs no ref of a button that %s', async (_what, code) => {
    const view = await show(
      `<div id="list"><button id="one" onclick="tell('one')">One</button></div><button onclick="${code}">Go</button>`,
    );
    await act(click('Go'));
    await act({ type: 'click', ref: refIn(view, 'button', 'One') });
    expect(told()).toEqual(['one']);
  });

  test.each([
    ['a text', `state.textContent = 'Finished'`, 'Finished'],
    ['a value', `field.value = 'Finished'`, 'value="Finished"'],
    ['a tick', 'box.checked = true', 'checkbox "Done" checked'],
  ])('is read again once %s has changed', async (_what, code, shown) => {
    await show(`<p id="state">Idle</p><input id="field" aria-label="State"><input id="box" type="checkbox" aria-label="Done">
      <button onclick="setTimeout(() => { ${code} }, 35)">Go</button>`);
    expect(await act(click('Go'))).toContain(shown);
  });
});

test("a page that starts a shared worker is not taken to be waiting for the worker's script", async () => {
  stage.site.routes['/shared.js'] = (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onconnect = ({ ports }) => ports[0].postMessage("Connected")');
  const result = await show(`<p id="state">Idle</p>
    <script>new SharedWorker('/shared.js').port.onmessage = ({ data }) => tell(data)</script>`);
  expect(result).not.toContain('still loading');
  await expect.poll(told).toEqual(['Connected']);
});
