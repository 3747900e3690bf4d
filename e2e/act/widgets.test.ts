import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { launchAgent, refIn } from '../support/agent.ts';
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

describe('a click that changes no line', () => {
  test.each([
    [`<p id="it" onclick="this.className = 'starred'">Mail`, 'it gained the class "starred"'],
    [
      `<img id="big" src="/a.png" width="99" height="99"><p id="it" onclick="big.src = '/shoe-2.png'">Next`,
      'img now shows "shoe-2"',
    ],
    [
      `<p id="code">XK-42<p id="it" onclick="getSelection().selectAllChildren(code)">Select`,
      '"XK-42" is selected',
    ],
  ])('says what it did change (%#)', async (html, words) => {
    await show(html);
    expect(await act({ type: 'click', ...at('#it') })).toContain(words);
  });

  test('says no more when nothing has changed', async () => {
    await show(`<button id="it" onfocus="this.className = 'has-focus'">Idle</button>`);
    expect((await act({ type: 'click', ...at('#it') })).split('\n')).toEqual([
      'Ran: click button "Idle"',
      expect.stringContaining('nochange'),
    ]);
  });
});

test("a link in a frameset loads in the sibling frame that it names, even another site's", async () => {
  const next = stage.site.page('<p>Chapter two');
  const menu = stage.site.page(`<a href="${next}" target="main">Two</a>`);
  const main = stage.other.page('<p>Chapter one');
  await stage.agent.open(
    stage.site.page(
      `<frameset cols="30%,*"><frame src="${menu}"><frame name="main" src="${main}"></frameset>`,
    ),
  );
  const result = await act({ type: 'click', locator: { text: 'Two' } });
  expect(result).toContain('Chapter two');
  expect(result).not.toContain('opened');
});

describe('a date picker', () => {
  const form = (script) => `${JQUERY_UI}<form onsubmit="tell(due.value); return false">
    <input id="due" value="01/20/2027"><button>Save</button></form><script>${script}</script>`;
  const fillAndSave = () =>
    act(
      { type: 'fill', ...at('#due'), value: '02/03/2027' },
      { type: 'click', ...at('form button') },
    );

  test('follows what is filled in', async () => {
    await show(
      form(`$(due).datepicker({ onClose: (_text, shown) => (due.value = $.datepicker.formatDate(
      'mm/dd/yy', new Date(shown.selectedYear, shown.selectedMonth, shown.selectedDay))) })`),
    );
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027']);
  });

  test.each([
    ['as the field is left', 'due.onblur = () => (due.value = due.defaultValue)'],
    ['that was empty', `due.value = ''; onmousedown = () => (due.value = '')`],
  ])('is stopped in a later call too, if it puts back a date %s', async (_how, script) => {
    await show(form(script));
    await act({ type: 'fill', ...at('#due'), value: '02/03/2027' });
    expect(await act({ type: 'click', ...at('form button') })).toMatch(
      /^ACTION_FAILED.*old value back[^]*If nothing was sent/,
    );
    expect(told()).toEqual([]);
  });

  test('is not taken for a field that turns its text into a tag', async () => {
    await show(
      form(`due.value = ''; due.onblur = () => { due.form.append(due.value); due.value = '' }`),
    );
    await act({ type: 'fill', ...at('#due'), value: 'urgent' });
    expect(await act({ type: 'click', ...at('form button') })).toMatch(/^Ran: click/);
    expect(told()).toHaveLength(1);
  });

  test('is not taken for one that splits its text into several tags', async () => {
    const split = `due.form.append(...due.value.toLowerCase().split(', ')); due.value = ''`;
    await show(form(`due.value = ''; due.onblur = () => { ${split} }`));
    await act({ type: 'fill', ...at('#due'), value: 'Red, Green' });
    expect(await act({ type: 'click', ...at('form button') })).toMatch(/^Ran: click/);
    expect(told()).toHaveLength(1);
  });

  test('of months is closed too', async () => {
    await show(`<input id="month" onfocus="pick.hidden = false" onkeydown="pick.hidden = event.key === 'Tab'">
      <div id="pick" hidden style="position: absolute; width: 200px; height: 99px; background: #eee">Jan Feb Mar</div>
      <p><button onclick="tell(month.value)">Save</button>`);
    await act(
      { type: 'fill', ...at('#month'), value: '03/2027' },
      { type: 'click', ...at('button') },
    );
    expect(told()).toEqual(['03/2027']);
  });

  test('is closed without opening the next one, and a list of suggestions gets no key', async () => {
    const fields = (
      script,
    ) => `${JQUERY_UI}<form onsubmit="tell([due.value, end.value]); return false">
      <input id="due" style="display: block"><input id="end" style="display: block; margin-bottom: 30px"
      onfocus="value = 'focused'"><button>Save</button></form><script>${script}</script>`;
    await show(fields(`$('input').datepicker()`));
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027,']);
    await show(
      fields(
        `$(due).autocomplete({ source: ['1', '2', '3', '4'].map((n) => '02/03/2027 ' + n), autoFocus: true, delay: 0 })`,
      ),
    );
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027,']);
  });

  test('that covers Save is closed for the click', async () => {
    await show(
      form(
        `$(due).datepicker(); Object.assign(due.style, { display: 'block', marginBottom: '60px' })`,
      ),
    );
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027']);
  });

  test('that puts the old date back as Save is pressed keeps the form from being sent', async () => {
    await show(form(`onmousedown = () => (due.value = due.defaultValue)`));
    expect(await fillAndSave()).toMatch(/^ACTION_FAILED.*old value back/);
    expect(told()).toEqual([]);
  });
});

describe('type', () => {
  test("opens a grid cell's editor with the first key, at the focus or at a target", async () => {
    await show(`<div id="grid" style="height: 200px"></div><script src="/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
      agGrid.createGrid(grid, { columnDefs: [{ field: 'city', editable: true }], rowData: [{ city: 'Oslo' }, { city: 'Rome' }],
        onCellValueChanged: ({ oldValue, newValue }) => tell([oldValue, newValue]) })</script>`);
    const enter = { type: 'press', key: 'Enter' };
    expect(
      await act(
        { type: 'click', locator: { text: 'Oslo' } },
        { type: 'type', value: 'Lima' },
        enter,
      ),
    ).toContain('verified');
    await act({ type: 'type', locator: { text: 'Rome' }, value: 'Bern' }, enter);
    expect(told()).toEqual(['Oslo,Lima', 'Rome,Bern']);
  });

  test('gives the first key again to an editor that opens with the old value', async () => {
    await show(`<div role="grid"><div role="gridcell" tabindex="0" onkeydown="event.target === this && event.preventDefault(); field.hidden = false; field.focus()">
      Oslo <input id="field" value="Oslo" hidden></div></div>`);
    expect(await act({ type: 'type', locator: { role: 'gridcell' }, value: 'Lima' })).toContain(
      'value="Lima"',
    );
  });

  test('sends nothing to a cell of a plain table', async () => {
    await show(
      `<table onclick="tell('click')"><tr><td>Paid</table><script>onkeydown = () => tell('key')</script>`,
    );
    expect(await act({ type: 'type', locator: { text: 'Paid' }, value: 'e' })).toMatch(
      /^NOT_ACTIONABLE/,
    );
    expect(told()).toEqual([]);
  });

  test('stops after one key at a cell that opens none', async () => {
    await show(
      '<div role="grid"><div role="gridcell" tabindex="0" onkeydown="tell(event.key)">Fixed</div></div>',
    );
    expect(await act({ type: 'type', locator: { text: 'Fixed' }, value: 'abc' })).toMatch(
      /^ACTION_FAILED: It was clicked. The first key .* opened no editor/,
    );
    expect(told()).toEqual(['a']);
  });

  test.each(['maxlength="1"', 'style="width: 30px"'])(
    'waits for boxes with %s that pass the focus on late',
    async (limit) => {
      await show(`<form id="code" oninput="setTimeout(() => event.target.nextSibling.focus(), 50)">${`<input ${limit}>`.repeat(6)}<button type="button"
      onclick="tell([...code.elements].map(({ value }) => value))">Report</button></form>`);
      const result = await act(
        { type: 'type', ...at('input:first-child'), value: '493817' },
        { type: 'click', locator: { text: 'Report' } },
      );
      expect(result).toContain('over 6 fields');
      expect(told()).toEqual(['4,9,3,8,1,7,']);
    },
  );

  test('stops when the focus leaves in the middle of a text', async () => {
    await show(
      `<input id="first" oninput="this.value.length === 9 && other.focus()"><textarea id="other" oninput="tell(this.value)"></textarea>`,
    );
    expect(await act({ type: 'type', ...at('#first'), value: 'a rather long text' })).toMatch(
      /^ACTION_FAILED: 9 of 18 .* focus left/,
    );
    expect(told()).toEqual([]);
  });
});

test('fill sets a slider that has the role, and says what it takes', async () => {
  const page =
    await show(`<div id="it" role="slider" aria-label="Volume" tabindex="0" aria-valuemin="0" aria-valuemax="500" aria-valuenow="10"
    style="width: 200px; height: 20px" onkeydown="this.ariaValueNow = +this.ariaValueNow + ({ ArrowRight: 5, ArrowLeft: -5, PageUp: 50, PageDown: -50 }[event.key] ?? 0)"></div>
    <button onclick="tell(it.ariaValueNow)">Report</button>`);
  const fill = (value) =>
    act(
      { type: 'fill', ref: refIn(page, 'slider', 'Volume'), value },
      { type: 'click', locator: { text: 'Report' } },
    );
  expect(await fill('335')).toContain('(verified)');
  expect(await fill('0')).toContain('(verified)');
  expect(await fill('501')).toMatch(/^INVALID_ARGS: .* from 0 to 500/);
  expect(await fill('7')).toMatch(/^ACTION_FAILED: .* holds "(5|10)"/);
  expect(told()).toEqual(['335', '0']);
});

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

test('a ref lasts while a field loses its placeholder, or a folder its count', async () => {
  const page =
    await show(`<input name="q" placeholder="Search" onfocus="this.placeholder = ''; count.remove()" onkeydown="tell(event.key)">
    <nav><a href="/inbox" onclick="tell('inbox'); return false">Inbox <b id="count">3</b></a></nav>`);
  const ref = refIn(page, 'textbox', 'Search');
  await act(
    { type: 'fill', ref, value: 'a' },
    { type: 'press', ref, key: 'End' },
    { type: 'click', ref: refIn(page, 'link', 'Inbox 3') },
  );
  expect(told()).toEqual(['End', 'inbox']);
});

test.each([
  ['Look', ['looked']],
  ['Skip', []],
])(
  'the ref of a button that is renamed, and then drawn anew as %s, sends %j',
  async (name, sent) => {
    const button = (words) => `<button onclick=tell('looked')>${words}</button>`;
    const page = await show(`<input id="sql"
    oninput="bar.firstChild.textContent = 'Look selection'; bar.innerHTML = &quot;${button(name)}&quot;"><p id="bar">${button('Look')}</p>`);
    await act(
      { type: 'fill', ...at('#sql'), value: 'b' },
      { type: 'click', ref: refIn(page, 'button', 'Look') },
    );
    expect(told()).toEqual(sent);
  },
);

test('select picks from entries that have no role, beside a list that is only for screen readers', async () => {
  await show(`<span id="shown"></span><input role="combobox" aria-label="Region" aria-controls="unseen" readonly onclick="popup.hidden = false">
    <div id="popup" hidden><div id="unseen" role="listbox" style="width: 0; height: 0; overflow: hidden"><div role="option">East</div></div>
    ${['East', 'West'].map((name) => `<div style="cursor: pointer" onclick="tell(shown.textContent = '${name}'); popup.hidden = true">${name}</div>`).join('')}</div>`);
  expect(await act({ type: 'select', locator: { label: 'Region' }, value: 'West' })).toContain(
    'chose "West"',
  );
  expect(told()).toEqual(['West']);
});

test('select opens a dropdown whose choice lies over its field, and picks in a popup inside it', async () => {
  await show(`<div style="cursor: pointer; width: 200px"><div style="position: relative" onclick="popup.hidden = false">
    <input role="combobox" aria-label="Region" aria-controls="unseen" aria-owns="unseen" style="width: 190px"><span id="shown" style="position: absolute; inset: 0">East</span></div>
    <div id="popup" hidden><div id="unseen" role="listbox" style="width: 0; height: 0; overflow: hidden"></div>
    ${['East', 'West'].map((name) => `<div aria-selected="false" onclick="tell(shown.textContent = '${name}'); popup.hidden = true">${name}</div>`).join('')}</div></div>`);
  await act({ type: 'select', locator: { label: 'Region' }, value: 'West' });
  expect(told()).toEqual(['West']);
});

test('a checkbox that is only named "Checkbox" is found by the words after it', async () => {
  const box = (words) => `<p><span><span role="checkbox" aria-label="Checkbox" aria-checked="false"
    onclick="this.ariaChecked = true; tell('${words}')">☐</span></span><span>${words}</span>`;
  await show(box('Labels') + box('Donut'));
  await act({ type: 'check', locator: { role: 'checkbox', name: 'Donut' } });
  expect(told()).toEqual(['Donut']);
});

test.each([
  ['after', (box, words) => `${box} <!--v-if--><span hidden>Old</span><span>${words}</span>`],
  ['before', (box, words) => `<span>${words}</span>${box}`],
])('such a box takes only the seen words of its own row, %s it', async (_where, order) => {
  const box = (words) => `<span role="switch" aria-label="Switch" aria-checked="false"
    onclick="this.ariaChecked = true; tell('${words}')">o</span>`;
  const rows = ['Alpha', 'Beta', 'Gamma'].map((words) => `<div>${order(box(words), words)}</div>`);
  const page = await show(`${rows.join('')}<p><input type="checkbox" aria-label="Checkbox"
    ><textarea aria-label="API secret key">sk_abc123456789xyz</textarea>`);
  expect(page).toContain('switch "Switch Beta"');
  expect(page).not.toMatch(/sk_abc|Old/);
  await act({ type: 'check', locator: { role: 'switch', name: 'Beta' } });
  expect(told()).toEqual(['Beta']);
});

test('such boxes are named in one line too, are found by label, and lose their ref with their words', async () => {
  const box = '<input type="checkbox" aria-label="Checkbox" onclick="tell(nextSibling.data)">';
  const page =
    await show(`<div>Online status <span role="switch" aria-label="Switch">On</span></div>
    <p>${box}Apple ${box}Plum</p><div id="cake">${box}Donut</div>
    <button onclick="cake.lastChild.data = 'Eclair'">Next</button>`);
  expect(page).toContain('switch "Switch Online status"');
  await act({ type: 'check', locator: { label: 'Plum' } }, { type: 'click', ...at('button') });
  expect(await act({ type: 'check', ref: refIn(page, 'checkbox', 'Checkbox Donut') })).toMatch(
    /^TARGET_STALE/,
  );
  expect(told()).toEqual(['Plum']);
});

test('a click on a dropdown misses the chip that lies over its field', async () => {
  await show(`<div style="position: relative; width: 200px"><input role="combobox" style="width: 190px" onclick="tell('opened')"
    ><button style="position: absolute; left: 70px; width: 60px; top: 0" onclick="tell('removed')">East</button></div>`);
  await act({ type: 'click', ...at('input') });
  expect(told()).toEqual(['opened']);
});

test('the buttons of a bar keep their refs as it is drawn anew, unless their words are others', async () => {
  const bar = (filter) =>
    `<button onclick=tell(textContent)>Look</button><button aria-label='Remove' onclick=tell(textContent)>${filter}</button>`;
  const page = await show(
    `<input id="sql" oninput="bar.innerHTML = &quot;${bar('Owner')}&quot;"><p id="bar">${bar('Status')}</p>`,
  );
  const click = (name) => ({ type: 'click', ref: refIn(page, 'button', name) });
  expect(
    await act({ type: 'fill', ...at('#sql'), value: 'b' }, click('Look'), click('Remove')),
  ).toMatch(/^TARGET_STALE/);
  expect(told()).toEqual(['Look']);
});

test('a frame whose picture never ends leaves the network idle', async () => {
  const inner = stage.site.page(`<img src="${stage.site.page(() => undefined)}">`);
  await show(`<button onclick="pane.src = '${inner}'">Go</button><iframe id="pane"></iframe>`);
  expect(
    await act({ type: 'click', ...at('button') }, { type: 'wait', networkIdle: true }),
  ).toMatch(/^Ran: click.*wait/);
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

test('a locator whose within matches nothing says so', async () => {
  await show('<button>Remove</button>');
  const locator = { text: 'Remove', within: { css: '#menu' } };
  expect(await act({ type: 'click', locator, timeoutMs: 1 })).toContain(
    'Nothing matches its within.',
  );
});

test.each([
  [
    'its heading',
    (name) =>
      `who.textContent = '${name}'; bar.innerHTML = '<button onclick="tell(1)">Archive</button>'`,
  ],
  [
    'an attribute',
    (name) => `bar.innerHTML = '<button data-user="${name}" onclick="tell(1)">Archive</button>'`,
  ],
])(
  'a ref does not pass to a button that is drawn for another record, as %s shows',
  async (_sign, draw) => {
    const page = await show(`<h2 id="who"></h2><p id="bar"></p><button id="next">Next</button>
    <script>${draw('Ann')}; next.onclick = () => { ${draw('Bob')} }</script>`);
    const result = await act(
      { type: 'click', ...at('#next') },
      { type: 'click', ref: refIn(page, 'button', 'Archive') },
    );
    expect([result.split(':')[0], told()]).toEqual(['TARGET_STALE', []]);
  },
);

test('the wheel is not turned on a grant to read, and what it sends is judged', async () => {
  const page = `<div style="height: 200px; overflow: hidden" onwheel="fetch('/volume', { method: 'POST', body: 'up' })"><p>One<p>Two<p>Three</div>`;
  const [reading, acting] = await Promise.all(
    ['a.test', 'b.test'].map((host) => serveSite(thisTest, host, { '/': page })),
  );
  const agent = await launchAgent(thisTest, [`${reading.origin}=read`, acting]);
  await agent.open(reading.origin);
  expect(await agent.call('observe.collect')).toMatch(/^3 rows, partial: .* takes a grant to act/);
  const ref = Number(/\[(\d+)\] scrollable by wheel/.exec(await agent.open(acting.origin))[1]);
  expect(await agent.act({ type: 'scroll', ref, direction: 'down' })).toMatch(
    /^APPROVAL_UNAVAILABLE/,
  );
  expect([...reading.changes(), ...acting.changes()]).toEqual([]);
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

test('fill takes the one field inside its target, and none of several', async () => {
  await show(`<div id="one"><input type="search" oninput="tell(value)"></div>
    <div id="two"><input type="number"><input oninput="tell(value)"></div>`);
  expect(await act({ type: 'fill', ...at('#one'), value: 'a' })).toMatch(/^Ran: fill searchbox/);
  expect(await act({ type: 'fill', ...at('#two'), value: 'b' })).toMatch(/^NOT_ACTIONABLE/);
  expect(told()).toEqual(['a']);
});

test('a button keeps its ref as it is drawn anew without a flag that its last click has left', async () => {
  const button = `<button onclick=dataset.wave=false;tell(1)>Look</button>`;
  const page = await show(`<input oninput="bar.innerHTML = '${button}'"><p id="bar">${button}</p>`);
  const look = { type: 'click', ref: refIn(page, 'button', 'Look') };
  await act(look, { type: 'fill', ...at('input'), value: 'b' }, look);
  expect(told()).toEqual(['1', '1']);
});

test.each([
  ['visibility: hidden', { role: 'button', name: 'Archive' }],
  ['display: none', { text: 'Archive' }],
])('a button with "%s" until its row is hovered is said to be there', async (style, locator) => {
  const row = (name) => `<tr><td>${name}<td><button onclick="tell('${name}')">Archive</button>`;
  await show(
    `<style>tr:not(:hover) button { ${style} }</style><table>${row('Ann')}${row('Bob')}</table>`,
  );
  const failure = await act({ type: 'click', locator, timeoutMs: 100 });
  expect(failure).toMatch(/^LOCATOR_NOT_FOUND.* holds a hidden match[^]*hovers there/);
  await act({ type: 'hover', ref: refIn(failure, 'row', 'Bob') }, { type: 'click', locator });
  expect(told()).toEqual(['Bob']);
});

test('a row keeps its ref as the pointer brings out its buttons, and not when its words change', async () => {
  const page = await show(`<style>tr:hover .date, tr:not(:hover) button { display: none }</style>
    <table width="600"><tr onclick="tell(who.innerText); who.innerText = 'Bob'"><td id="who">Ann<td><span class="date">Monday</span><button>Archive</button></table>
    <div onclick="tell('card')" onmouseenter="insertAdjacentHTML('beforeend', '<button>Pin</button>')"><b>Cy</b></div>`);
  const [row, card] = page
    .match(/(?<=\[)\d+(?=] clickable)/g)
    .map((ref) => ({ type: 'click', ref: Number(ref) }));
  expect(await act(card, row, row)).toContain('TARGET_STALE');
  expect(told()).toEqual(['card', 'Ann']);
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

test('a cell that goes on below the screen says so', async () => {
  const row = (name) =>
    `<tr><td><div style="height: 30px">${name}</div><div style="height: 30px">Note</div><td>7`;
  const view = await show(
    `<div style="height: 90px; overflow: auto"><table>${row('Ann')}${row('Bob')}</table></div>`,
  );
  expect(view).toMatch(/Ann\W+Note \| 7 \|\n.*Bob … \|/);
});

test('a date field keeps the focus for the OK of its own picker', async () => {
  await show(`<input id="day" aria-label="Day" onfocus="picker.hidden = false" onblur="picker.hidden = true; value = ''">
    <div id="picker" hidden style="position: absolute" onmousedown="return false">26 27 28 <button onclick="tell(day.value)">OK</button></div>`);
  await act(
    { type: 'fill', ...at('#day'), value: '2027-04-06' },
    { type: 'click', ...at('button') },
  );
  expect(told()).toEqual(['2027-04-06']);
});
