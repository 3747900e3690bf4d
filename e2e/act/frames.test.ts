import { describe, expect, test } from 'vitest';
import { actingAgent, TELL } from '../support/acting.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const at = (css) => ({ locator: { css } });
const LISTENING = `${TELL}<body style="margin: 0; height: 100vh" onclick="tell('click')" onkeydown="tell('key')"
  ondragover="return false" ondrop="tell('drop'); return false">`;
const boxed = (url) =>
  `<p draggable="true">Card</p><div id="box" tabindex="0" style="display: inline-flex"><iframe id="pane" src="${url}"></iframe></div>`;

describe('input that would pass into a frame unchecked', () => {
  const stranger = () => serveSite(thisTest, 'c.test', { '/told': 'Noted' });

  test.each([
    { type: 'click', ...at('#pane') },
    { type: 'click', ...at('#box') },
    { type: 'press', ...at('#pane'), key: 'a' },
    { type: 'drag', ...at('p'), to: at('#box') },
  ])('is not sent: %j', async (step) => {
    const site = await stranger();
    await show(boxed(site.page(LISTENING)));
    expect(await act(step)).toMatch(/^NOT_ACTIONABLE: .* is a frame, or is filled by one/);
    expect(site.posts('/told')).toEqual([]);
  });

  test('is not a key for the box around the frame that has the focus', async () => {
    await show(
      `${boxed(stage.other.page(LISTENING))}<script>box.onkeydown = () => tell('box')</script>`,
    );
    await act({ type: 'click', ...at('#pane'), position: { x: 20, y: 20 } });
    await act({ type: 'press', ...at('#box'), key: 'a' });
    expect(told()).toEqual(['box', 'click']);
  });

  test('is not sent again when a frame has slipped under the pointer', async () => {
    const over = 'position: fixed; inset: 0; width: 100%; height: 100%';
    // It shows between the aim and the press, which follows the pointer's arrival.
    await show(`<button onpointermove="pane.hidden = false">Go</button>
      <iframe id="pane" hidden style="${over}" src="${stage.site.page(LISTENING)}"></iframe>`);
    expect(await act({ type: 'click', ...at('button') })).toMatch(/^OUTCOME_UNKNOWN/);
    expect(told()).toEqual(['click']);
  });

  test('is not sent again when that frame has left the focus alone, and has gone', async () => {
    const layer = stage.site
      .page(`${TELL}<body style="margin: 0; height: 100vh" onmousedown="return false"
      onclick="tell('frame'); frameElement.remove()">`);
    await show(`<button onpointermove="window.pane && (pane.hidden = false)" onclick="tell('button')">Go</button>
      <iframe id="pane" hidden style="position: fixed; inset: 0; width: 100%" src="${layer}"></iframe>`);
    expect(await act({ type: 'click', ...at('button') })).toMatch(/^OUTCOME_UNKNOWN/);
    expect(told()).toEqual(['frame']);
  });

  test('is not a key for the body of another frame', async () => {
    const site = await stranger();
    const inner = stage.site.page(LISTENING.replace('<body', '<body class="inner"'));
    await show(`<iframe src="${inner}"></iframe><iframe id="pane" src="${site.page(LISTENING)}"></iframe>
      <button onclick="pane.focus()">Next</button>`);
    expect(
      await act({ type: 'click', ...at('button') }, { type: 'press', ...at('.inner'), key: 'a' }),
    ).toMatch(/^Ran/);
    expect([told(), site.posts('/told')]).toEqual([['key'], []]);
  });

  test('is not the rest of a text, once the page has handed the focus to a frame', async () => {
    const site = await stranger();
    await show(
      `<input oninput="value.length === 4 && pane.focus()">${boxed(site.page(LISTENING))}`,
    );
    expect(await act({ type: 'type', ...at('input'), value: '12345678' })).toMatch(
      /^POLICY_DENIED: 4 of 8 /,
    );
    expect(site.posts('/told')).toEqual([]);
  });

  test('is not a turn of the wheel that has brought a frame under the pointer', async () => {
    const site = await stranger();
    const inner = site.page(LISTENING.replace('<body', `<body onwheel="tell('wheel')"`));
    await show(`<div id="list" style="height: 200px; width: 300px; overflow: hidden" onwheel="scrollTop += event.deltaY">
      <div style="height: 150px">Text</div><iframe height="900" src="${inner}"></iframe></div>`);
    expect(await act({ type: 'scroll', ...at('#list'), deltaY: 600 })).toContain('not reached');
    expect(site.posts('/told')).toEqual([]);
  });

  test('is a drop only for a granted frame', async () => {
    const site = await stranger();
    const drag = { type: 'drag', ...at('p'), to: at('#pane') };
    await show(boxed(site.page(LISTENING)));
    expect(await act(drag)).toMatch(/^POLICY_DENIED/);
    await show(boxed(stage.site.page(LISTENING)));
    await act(drag);
    expect([told(), site.posts('/told')]).toEqual([['drop'], []]);
  });
});

test('a key reaches an editor that is the body of a frame, while another field has the focus', async () => {
  const editor = stage.site.page(`${TELL}<body contenteditable onkeydown="tell(event.key)">Hello`);
  await show(`<input autofocus onkeydown="tell('subject')"><iframe src="${editor}"></iframe>`);
  const result = await act({ type: 'press', ...at('[contenteditable]'), key: 'Home' });
  expect(result).toMatch(/^Ran: press/);
  expect(told()).toEqual(['Home']);
});
