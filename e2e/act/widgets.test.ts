import { describe, expect, test } from 'vitest';
import { actingAgent, PASS_FOCUS } from '../support/acting.ts';
import { launchAgent, refIn } from '../support/agent.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const at = (css) => ({ locator: { css } });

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

  test.each(['click', 'keydown'])(
    'clicks a cell once, though its %s passes the focus through elements that go',
    async (event) => {
      await show(`<div role="grid" onmousedown="tell('pressed')">
        <div role="gridcell" tabindex="0" on${event}="passFocusTo(field)">Oslo</div></div>
        <input id="field" hidden onchange="tell(value)">${PASS_FOCUS}`);
      await act(
        { type: 'type', locator: { role: 'gridcell' }, value: 'Lima' },
        { type: 'press', key: 'Enter' },
      );
      expect(told()).toEqual(['pressed', 'Lima']);
    },
  );

  test.each(['click', 'keydown'])(
    "waits for a cell's editor while its %s leaves the focus on a button for a moment",
    async (event) => {
      await show(`<div role="grid"><div role="gridcell" tabindex="0"
        on${event}="tool.focus(); setTimeout(() => { field.hidden = false; field.focus() }, 150)">Oslo</div></div>
        <button id="tool">Undo</button><input id="field" hidden>`);
      expect(await act({ type: 'type', locator: { role: 'gridcell' }, value: 'Lima' })).toContain(
        'value="Lima"',
      );
    },
  );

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

test('fill takes the one field inside its target, and none of several', async () => {
  await show(`<div id="one"><input type="search" oninput="tell(value)"></div>
    <div id="two"><input type="number"><input oninput="tell(value)"></div>`);
  expect(await act({ type: 'fill', ...at('#one'), value: 'a' })).toMatch(/^Ran: fill searchbox/);
  expect(await act({ type: 'fill', ...at('#two'), value: 'b' })).toMatch(/^NOT_ACTIONABLE/);
  expect(told()).toEqual(['a']);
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

test('a cell that goes on below the screen says so', async () => {
  const row = (name) =>
    `<tr><td><div style="height: 30px">${name}</div><div style="height: 30px">Note</div><td>7`;
  const view = await show(
    `<div style="height: 90px; overflow: auto"><table>${row('Ann')}${row('Bob')}</table></div>`,
  );
  expect(view).toMatch(/Ann\W+Note \| 7 \|\n.*Bob … \|/);
});
