import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const at = (css) => ({ locator: { css } });
const JQUERY_UI = `<link rel="stylesheet" href="/jquery-ui/dist/themes/base/jquery-ui.css">
  <script src="/jquery/dist/jquery.js"></script><script src="/jquery-ui/dist/jquery-ui.js"></script>`;

describe('a drag', () => {
  const PAD = `<canvas id="pad" width="400" height="200" style="margin: 40px"></canvas><script>
    const [pen, points] = [pad.getContext('2d'), []];
    const note = (event) => event.buttons && (points.push(event.offsetX + ':' + event.offsetY), pen.fillRect(event.offsetX, event.offsetY, 3, 3));
    pad.onpointerdown = pad.onpointermove = note;
    pad.onpointerup = () => tell(points.splice(0).join(' '))</script>`;

  test('goes from a point by an offset, along a path, and to a point', async () => {
    await show(PAD);
    const drag = (more) =>
      act({ type: 'drag', ...at('#pad'), position: { x: 10, y: '50%' }, ...more });
    expect(await drag({ by: { x: 100 } })).toContain('the canvas was drawn anew');
    await drag({ path: [{ x: 50, y: -50 }, { x: 100, y: 50 }, { x: 150 }] });
    await drag({ to: { ...at('#pad'), position: { x: '75%', y: 20 } } });
    expect(told()).toEqual([
      expect.stringMatching(/^10:100 .* 110:100$/),
      expect.stringMatching(/^10:100 .* 60:50 110:150 .* 160:100$/),
      expect.stringMatching(/^10:100 .* 300:20$/),
    ]);
    expect(await drag({ by: { x: 9000 } })).toMatch(
      /^NOT_ACTIONABLE: That point is off the screen/,
    );
    expect(await drag({ position: { x: 401, y: 0 }, by: { x: 1 } })).toMatch(
      /^INVALID_ARGS: .* 400 by 200/,
    );
    expect(told()).toHaveLength(3);
  });

  test.each([
    ['slides back', '$(note).draggable({ revert: true, revertDuration: 200 })'],
    ['is drawn again in its place', 'onpointerup = () => holder.innerHTML += ""'],
    ['is pushed down by a refusal', 'onpointerup = () => holder.before("You cannot move this")'],
  ])('that %s is not verified', async (_what, script) => {
    await show(
      `${JQUERY_UI}<div id="holder"><div id="note" style="width: 90px">Note</div></div><script>${script}</script>`,
    );
    expect(await act({ type: 'drag', ...at('#note'), by: { x: 99, y: 99 } })).toMatch(
      /^Ran: drag .*\(neither a move nor a drop[^\n]*\)$(?<!verified\))/m,
    );
  });

  test('says what it has moved, copied or wired', async () => {
    await show(`${JQUERY_UI}<style>div { width: 90px; height: 50px }</style><div id="note">Note</div><div id="stamp">Stamp</div><div id="tray">Tray</div>
      <svg id="board" width="300" height="99"><g id="node"><rect id="body1" width="40" height="40"/></g>
      <circle id="from" cx="99" cy="70" r="9"/><circle id="into" cx="250" cy="70" r="9"/></svg><script>
      $(note).draggable();
      $(stamp).draggable({ helper: 'clone' });
      $(tray).droppable({ accept: '#stamp', drop: () => $(tray).append('<b>Copy</b>') });
      body1.onpointerdown = () => board.onpointerup = () => node.setAttribute('transform', 'translate(60, 0)');
      into.onpointerup = () => board.insertAdjacentHTML('beforeend', '<path d="M99 70 L250 75" stroke="red"/>')</script>`);
    const drag = (css, more) => act({ type: 'drag', ...at(css), ...more });
    expect(await drag('#note', { by: { x: 200, y: 30 } })).toContain(
      '(it moved by 200, 30, verified)',
    );
    expect(await drag('#stamp', { to: at('#tray') })).toContain('b "Copy" was added');
    expect(await drag('#from', { to: at('#into') })).toContain('(path was added)');
    expect(await drag('#body1', { by: { x: 60 } })).toContain('(it moved by 60, 0, verified)');
  });
});

describe('a drop under a layer', () => {
  const board = (names, layer) => `<p id="it" draggable="true">Card
    <div style="position: relative; display: flex; width: 600px; height: 99px" ondragover="event.preventDefault()"
      ondrop="tell(children[Math.floor((event.x - offsetLeft) / 200)].id)"
    >${names.map((name) => `<div id="${name}" style="width: 200px">${name}</div>`).join('')}
    <div style="position: absolute; inset: 0; ${layer}"></div></div>`;
  const dragTo = (name) => act({ type: 'drag', ...at('#it'), to: at(`#${name}`) });

  test('lands on the destination, and not in the middle of the layer', async () => {
    await show(board(['Todo', 'Doing', 'Done'], ''));
    expect(await dragTo('Done')).toContain('dropped');
    expect(told()).toEqual(['Done']);
  });

  test('is judged by the words of the destination', async () => {
    await show(board(['Delete'], '').replace('>Delete<', '>Drop to delete<'));
    expect(await dragTo('Delete')).toMatch(/^APPROVAL_UNAVAILABLE/);
    expect(told()).toEqual([]);
  });

  test.each([
    [
      'in a shadow root',
      `frame.style.position = 'static'; over.attachShadow({ mode: 'open' }).append(frame)`,
    ],
    ['under a layer that goes', `over.before(frame); it.ondrag = () => over.remove()`],
    [
      'that the drag brings out',
      `over.remove(); frame.hidden = true; it.ondragstart = () => (frame.hidden = false)`,
    ],
  ])('never reaches a frame that is not granted, %s', async (_where, script) => {
    const third = await serveSite(thisTest, 'c.test');
    const chat = third.page(
      `<body style="height: 100vh" ondragover="event.preventDefault()" ondrop="fetch('/got')">`,
    );
    const place = 'position: fixed; top: 45px; width: 400px; height: 200px';
    await show(`<p id="it" draggable="true">Card</p><div id="Done" style="width: 300px; height: 99px">Done</div>
      <iframe id="frame" style="${place}" src="${chat}"></iframe><div id="over" style="${place}"></div><script>${script}</script>`);
    expect(await dragTo('Done')).toMatch(/^(NOT_ACTIONABLE|POLICY_DENIED|ACTION_FAILED)/);
    expect(third.requests.map(({ url }) => url)).not.toContain('/got');
  });

  test('is refused if the layer can be seen', async () => {
    await show(board(['Done'], 'background: #fff8'));
    expect(await dragTo('Done')).toMatch(/^NOT_ACTIONABLE.*covered/);
    expect(told()).toEqual([]);
  });
});

test('a drop goes to a wordless layer over its destination, and not to a banner', async () => {
  const page = (
    words,
  ) => `<p id="it" draggable="true">Chart<div style="position: relative"><p id="to">Drop charts here</p>
    <div style="position: absolute; inset: 0" ondragover="event.preventDefault()" ondrop="tell('dropped')">${words}</div></div>`;
  const drag = { type: 'drag', ...at('#it'), to: at('#to') };
  await show(page(''));
  expect(await act(drag)).toMatch(/^Ran: drag.*dropped/);
  expect(told()).toEqual(['dropped']);
  await show(page('We use cookies'));
  expect(await act(drag)).toMatch(/^NOT_ACTIONABLE.*covered/);
});
