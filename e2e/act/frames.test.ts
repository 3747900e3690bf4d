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
