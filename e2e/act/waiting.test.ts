import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';

const stage = actingAgent();
const { show, act } = stage;
const at = (css) => ({ locator: { css } });
const JQUERY_UI = `<link rel="stylesheet" href="/jquery-ui/dist/themes/base/jquery-ui.css">
  <script src="/jquery/dist/jquery.js"></script><script src="/jquery-ui/dist/jquery-ui.js"></script>`;

describe('what follows a short timer is in the result of its step', () => {
  test('suggestions', async () => {
    await show(
      `${JQUERY_UI}<input id="city"><script>$(city).autocomplete({ source: ['Berlin', 'Bern', 'Oslo'], delay: 600 })</script>`,
    );
    expect(await act({ type: 'type', ...at('#city'), value: 'Ber' })).toMatch(/Berlin[^]*Bern/);
    expect(await act({ type: 'fill', ...at('#city'), value: 'Os' })).toContain('Oslo');
  });

  test.each(['click', 'mousedown'])(
    'what a row opens at its %s, once no second one has come',
    async (event) => {
      await show(
        `<table><tr on${event}="setTimeout(() => pane.hidden = false, 400)"><td>Invoice</table><p id="pane" hidden>Due in May`,
      );
      expect(await act({ type: 'click', locator: { text: 'Invoice' } })).toContain('Due in May');
    },
  );

  test('a frame that a click has set loading', async () => {
    stage.site.routes['/slow.png'] = (_request, response) => setTimeout(() => response.end(), 500);
    const preview = stage.site.page(
      `<body onload="document.body.append('Due in May')"><img src="/slow.png">`,
    );
    await show(
      `<button onclick="pane.src = '${preview}'">Open</button><iframe id="pane"></iframe>`,
    );
    expect(await act({ type: 'click', locator: { text: 'Open' } })).toContain('Due in May');
  });

  test("a tooltip, or Chrome's own", async () => {
    await show(`<p id="it" onmouseenter="this.className = 'on'; setTimeout(() => tip.hidden = false, 700)">Fee<p id="tip" hidden>2% a month
      <p><a href="#" id="own" title="Since 1 May">Due</a>`);
    expect(await act({ type: 'hover', ...at('#it') })).toContain('2% a month');
    expect(await act({ type: 'hover', ...at('#own') })).toContain('its tooltip is "Since 1 May"');
  });
});

test('a frame whose picture never ends leaves the network idle', async () => {
  const inner = stage.site.page(`<img src="${stage.site.page(() => undefined)}">`);
  await show(`<button onclick="pane.src = '${inner}'">Go</button><iframe id="pane"></iframe>`);
  expect(
    await act({ type: 'click', ...at('button') }, { type: 'wait', networkIdle: true }),
  ).toMatch(/^Ran: click.*wait/);
});

describe('a spinner', () => {
  const page = (
    afterMs,
  ) => `<div role="progressbar">Syncing</div><div id="pane"></div><button onclick="
    pane.innerHTML = '<p aria-busy=true>…'; setTimeout(() => (pane.innerHTML = 'Drawn'), ${afterMs})">Open</button><button>Other</button>`;

  test('that a click brings is waited for, unlike one that was there', async () => {
    await show(page(900));
    const result = await stage.agent.click('Open');
    expect(result).toContain('Drawn');
    expect(result).not.toContain('still loading');
  });

  test('is waited for where a click only marks a part as busy', async () => {
    await show(`<p id="pane">Old</p><button onclick="pane.ariaBusy = true;
      setTimeout(() => { pane.ariaBusy = false; pane.append(' Drawn') }, 900)">Open</button>`);
    expect(await stage.agent.click('Open')).toContain('Drawn');
  });

  test.each([
    ['one that is only drawn again', '<progress></progress>', 'pane.innerHTML += 1'],
    [
      'a field for a loading dock',
      '<input aria-label="Loading dock" hidden>',
      'pane.after(pane.firstChild.cloneNode()); pane.nextSibling.hidden = false',
    ],
  ])('is not %s', async (_what, html, script) => {
    await show(`<p id="pane">${html}</p><button onclick="${script}">Open</button>`);
    expect(await stage.agent.click('Open')).toMatch(/^Ran: click(?![^]*still loading)/);
  });

  test('that stays is told of once', async () => {
    await show(page(600_000));
    expect(await stage.agent.click('Open')).toContain('still loading');
    expect(await act({ type: 'press', key: 'a' })).not.toContain('still loading');
  });
});

test('a wait finds a phrase as the view prints it, without the words for screen readers', async () => {
  const view = await show(
    `<p>Later (<span style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">Task count</span><b>1</b>)`,
  );
  expect(view).toContain('Later (1)');
  expect(
    await act({ type: 'wait', text: 'Later (1)' }, { type: 'wait', text: 'Task count' }),
  ).toMatch(/^stateId/);
});
