import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { refIn } from '../support/agent.ts';
import { linesOf } from '../support/reading.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const list = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));
const times = (count, make) => list(count, make).join('');
const withoutRefs = (result) => linesOf(result.replace(/\[\d+\]/g, '[N]'));
const view = async (html) => withoutRefs(await show(html));
const click = (page, role, name) => act({ type: 'click', ref: refIn(page, role, name) });

describe('a table', () => {
  test('keeps each value in its column, as the tables script does', async () => {
    const rows = ['| a | Berlin | 32 |', '| b | Berlin | 64 |', '| Sum | Sum | 96 |', '| Done |'];
    const lines = await view(`<table><tr><th>Name<th>City<th>Size<tr><td>a<td rowspan=2>Berlin<td>32
      <tr><td>b<td>64<tr><td colspan=2>Sum<td>96<tr><td colspan=3>Done</table>`);
    expect(lines.slice(2)).toEqual(rows);
    for (const section of ['content', 'tables']) {
      expect(linesOf(await stage.agent.observe({ sections: [section] })).slice(-4)).toEqual(rows);
    }
    const script = await stage.agent.call('script.run_builtin', { scriptId: 'tables' });
    expect(script).toMatch(/"b",\s*"City":\s*"Berlin",\s*"Size":\s*"64"/);
  });

  test('does so when the spanning cell starts above the screen, or a cell is transparent', async () => {
    await show(
      `<table><tr><td rowspan=99>Berlin<td>0<td>0${times(98, (at) => `<tr><td style="opacity: 0">x<td>${at}`)}</table>`,
    );
    expect(linesOf(await act({ type: 'scroll', to: 'bottom' })).at(-1)).toBe('| Berlin | | 98 |');
  });

  test('marks a number that one cell holds for two columns', async () => {
    expect(
      await view('<table><tr><th>Item<th colspan=2>2026<tr><td>Rent<td colspan=2>$100</table>'),
    ).toEqual(['| Item | 2026 | 2026 |', '|-|-|-|', '| Rent | $100 | $100 (same cell) |']);
  });

  test('is made of cells that are each placed by themselves', async () => {
    const cells = ['a', '1', 'b', '2'].map(
      (text, at) =>
        `<div style="position: absolute; left: ${(at % 2) * 50}px; top: ${(at >> 1) * 30}px">${text}</div>`,
    );
    expect(
      await view(`<div style="position: relative; height: 99px">${cells.reverse().join('')}</div>`),
    ).toEqual(['| a | 1 |', '| b | 2 |']);
  });

  test('is not made of placed things that stand in other columns, or inside a cell', async () => {
    const placed = (...parts) =>
      `<div style="position: relative; width: 300px; height: 60px">${parts
        .map(
          ([text, x, y]) =>
            `<div style="position: absolute; left: ${x}px; top: ${y}px">${text}</div>`,
        )
        .join('')}</div>`;
    const week = placed(['Mon', 0, 0], ['Tue', 99, 0], ['Gym', 99, 30], ['Call', 198, 30]);
    expect((await view(week)).join()).not.toContain('|');
    const faces = placed(['A', 0, 0], ['B', 25, 0], ['C', 0, 20], ['D', 25, 20]);
    expect(
      (await view(`<table><tr><th>Team<th>Who<th>Budget<tr><td>Red<td>${faces}<td>10</table>`)).at(
        -1,
      ),
    ).toMatch(/^\| Red \| A.*D \| 10 \|$/);
  });

  test.each([
    ['Monitor', 'Monitor'],
    ['<input aria-label="Count">', '[N] textbox "Count"'],
  ])(
    'marks a cell that a toast covers beside %s, and does not show it as empty',
    async (html, shown) => {
      const lines =
        await view(`<table><tr><th>Product<th>Sum<tr><td width=200>${html}<td>59k</table>
      <div style="position: fixed; left: 200px; top: 32px; width: 99px; height: 40px; background: #333"></div>`);
      expect(lines.at(-1)).toBe(`| ${shown} | (covered) |`);
    },
  );

  test('marks the cells of a row that is scrolled almost out of sight', async () => {
    const lines =
      await view(`<div style="height: 30px; overflow: auto"><table style="border-spacing: 0"><tr><td>a<td>1
      <tr onclick=""><td style="padding-top: 20px">b<td style="padding-top: 20px">2</table></div>`);
    expect(lines.at(-1)).toMatch(/clickable.*\| …/);
  });

  test('gives each card of a board a line, under its column', async () => {
    const card = (name) =>
      `<div draggable="true"><div><a href="/1">#1</a></div><div><a href="/2">${name}</a> Kim</div></div>`;
    expect(
      (
        await view(
          `<table><tr><th>Open<th>Done<tr><td>${card('Paint')}${card('Sand')}<td>${card('Buy')}</table>`,
        )
      ).slice(2),
    ).toEqual([
      '| column 1: Open',
      ...['Paint', 'Sand'].map(
        (name) => ` [N] clickable draggable [N] link "#1" [N] link "${name}" Kim`,
      ),
      '| column 2: Done',
      ' [N] clickable draggable [N] link "#1" [N] link "Buy" Kim',
    ]);
    expect(await stage.agent.observe({ sections: ['tables'] })).toMatch(
      /table 1: 1 rows[^]*column 1: Open\n.*Paint.*\n.*Sand.*\n.*column 2: Done\n.*Buy/,
    );
  });

  test("puts a row's ref in its first cell, and gives a cell that is only a link one ref", async () => {
    expect(
      await view(`<table><tr><th>File<th>Size<tr onclick=""><td>a.txt<td>3 kB
        <tr><td onclick=""><a href="/b">b.txt</a><td>4 kB</table>`),
    ).toEqual([
      '| File | Size |',
      '|-|-|',
      '| [N] clickable a.txt | 3 kB |',
      '| [N] link "b.txt" | 4 kB |',
    ]);
  });
});

describe('the items under one listener', () => {
  const delegated = (html) =>
    `${html}<script>all.addEventListener('click', (event) => tell(event.target.textContent.trim()))</script>`;

  test.each([
    ['a list', '<ul id="all"><li>Ann<li>Bob<li>Cy</ul>'],
    [
      'plain boxes',
      '<div id="all" style="cursor: pointer"><div>Ann</div><div>Bob</div><div>Cy</div></div>',
    ],
    [
      'a large pane',
      `<div id="all" style="height: 95vh"><div><p class="file">Ann<p class="file on">Bob<p class="file">Cy</div></div>`,
    ],
    [
      'rows of several classes',
      '<div id="all"><div class="folder">Ann</div><div class="file">Bob</div><div class="link">Cy</div></div>',
    ],
    [
      'a drawing',
      `<svg id="all" height="99">${['Ann', 'Bob', 'Cy'].map((name, at) => `<g transform="translate(${at * 60})"><rect width="50" height="30" fill="#ccc"/><text x="9" y="20">${name}</text></g>`).join('')}</svg>`,
    ],
    [
      'a box beside another plain box',
      '<div>Pick</div><div id="all"><b class="chip">Ann</b><b class="chip">Bob</b><b class="chip">Cy</b></div>',
    ],
    [
      'a toolbar',
      '<div id="all"><span class="tool">Ann</span> <span class="tool">Bob</span> <span class="tool">Cy</span></div>',
    ],
  ])('get a ref each, in %s', async (_name, html) => {
    const page = await show(delegated(html));
    expect(page.match(/clickable "\w+/g)).toEqual(
      ['Ann', 'Bob', 'Cy'].map((name) => `clickable "${name}`),
    );
    await click(page, 'clickable', 'Bob');
    expect(told()).toEqual(['Bob']);
  });

  test('are the rows of a table, the squares of a calendar, and handles', async () => {
    expect(
      await view(
        delegated(
          '<table id="all"><tr><td>a.txt<td>Today<tr class="selected"><td>b.txt<td>Monday</table>',
        ),
      ),
    ).toEqual(['| [N] clickable a.txt | Today |', '| [N] clickable selected b.txt | Monday |']);
    expect(
      await view(delegated('<table id="all"><tr><th>Mo<th>Tu<tr><td>1<td>2</table>')),
    ).toContain('| [N] clickable 1 | [N] clickable 2 |');
    const item = (name) =>
      `<li><span class="drag-handle" style="cursor: grab; padding: 8px"></span>${name}`;
    expect(await view(delegated(`<ul id="all">${item('Ann')}${item('Bob')}</ul>`))).toEqual(
      ['Ann', 'Bob'].map(
        (name) => `- [N] clickable "${name}" [N] clickable "drag-handle" (hint) draggable`,
      ),
    );
  });

  test('are those of each group, under its heading', async () => {
    const group = (title, ...names) =>
      `<div class="group"><h4>${title}</h4>${names.map((name) => `<div data-id="${name}">${name}</div>`).join('')}</div>`;
    expect(
      await view(
        delegated(`<div id="all">${group('A', 'Al', 'Ann')}${group('B', 'Bea', 'Bob')}</div>`),
      ),
    ).toEqual([
      '#### A',
      '[N] clickable "Al"',
      '[N] clickable "Ann"',
      '#### B',
      '[N] clickable "Bea"',
      '[N] clickable "Bob"',
    ]);
  });

  test('are not all the handles of a dialog, of which one does', async () => {
    const handles = ['n', 'e', 'se', 'sw'].map(
      (side) => `<div style="cursor: ${side}-resize; height: 9px"></div>`,
    );
    const count = async (role) =>
      (await show(`<div role="${role}">Size${handles.join('')}</div>`)).match(/resizes/g).length;
    expect([await count('dialog'), await count('group')]).toEqual([1, 4]);
    const cropping = await show(`<div role="dialog">Crop<div>${handles.join('')}</div></div>`);
    expect(cropping.match(/resizes/g)).toHaveLength(4);
  });

  test('are not the parts of one card', async () => {
    const card = (name) =>
      `<div class="card" onclick=""><div>${name}</div><div>Today</div><div>3 kB</div></div>`;
    expect(await view(card('Ann') + card('Bob'))).toEqual([
      '[N] clickable "Ann Today 3 kB"',
      '[N] clickable "Bob Today 3 kB"',
    ]);
  });
});

describe('a name', () => {
  test.each([
    'opacity: 0',
    'color: transparent',
    'color: white',
    'font-size: 0',
    'visibility: hidden',
    'position: absolute; left: -9999px',
    'position: absolute; width: 1px; height: 1px; overflow: hidden',
  ])('leaves out text with %s, or marks it', async (style) => {
    const hidden = `<span style="${style}">and more</span>`;
    const page =
      await show(`<div onclick="tell(1)">Open ${hidden}</div><p><a href="#">Read ${hidden}</a>
        <div onclick="" style="width: 40px; height: 40px">${hidden}</div>`);
    expect(withoutRefs(page).slice(0, 2)).toEqual(['[N] clickable "Open"', '[N] link "Read"']);
    expect(withoutRefs(page)[2]).toMatch(/^\[N\] clickable( "and more" \(hidden text\))?$/);
    expect(
      await act({ type: 'click', locator: { role: 'clickable', name: 'Open', exact: true } }),
    ).toMatch(/^Ran: click clickable "Open"\n/);
  });

  test('of an icon is its tooltip, or else a hint, and finds it', async () => {
    const icons = [
      ['<button data-bs-original-title="Archive"><i class="fa fa-box"></i></button>', '"Archive"'],
      [
        '<button class="ui-button ui-spinner-button ui-spinner-up ui-corner-tr ui-button-icon-only"><span class="ui-button-icon ui-icon ui-icon-triangle-1-n"></span></button>',
        '"spinner-up" (hint)',
      ],
      ['<button id="btnZoomIn" class="p-2 text-gray-500"></button>', '"zoom-in" (hint)'],
      ['<button><img src="/img/print_24.png" width="9" height="9"></button>', '"print" (hint)'],
      [
        '<button><svg width="9" height="9"><use xlink:href="#paperclip"/></svg></button>',
        '"paperclip" (hint)',
      ],
      ['<button class="css-1x2y3z flex"></button>', ''],
    ];
    const lines = await view(
      `<body onclick="tell(event.target.id)"><style>button { padding: 9px }</style>${icons.map(([html]) => `<p>${html}`).join('')}`,
    );
    expect(lines).toEqual(icons.map(([, name]) => `[N] button ${name}`.trim()));
    await act({ type: 'click', locator: { role: 'button', name: 'zoom-in' } });
    expect(told()).toEqual(['btnZoomIn']);
  });

  test('tells the state that an icon shows, and is given once for an item and its link', async () => {
    expect(
      await view(`<p><a href="#" title="Completed"><i class="fa fa-check-square-o"></i>Pay</a>
        <p>Mail <span title="With attachment" style="padding: 8px"></span>
        <ul role="tree"><li role="treeitem" aria-selected="true"><a href="/inbox">Inbox</a></ul>`),
    ).toEqual([
      '[N] link "Pay" ("Completed")',
      'Mail [N] img "With attachment"',
      '[N] link "Inbox" selected',
    ]);
  });

  test('of a link to a mail address has that address beside it, unless it shows it', async () => {
    expect(
      await view(
        `<a href="mailto:kim@shop.test">Kim Lee</a> <a href="mailto:bo@shop.test">bo@shop.test</a>`,
      ),
    ).toEqual(['[N] link "Kim Lee" (kim@shop.test) [N] link "bo@shop.test"']);
  });

  test.each([
    ['mailto:lee@shop.test', 'kim.lee@shop.test', 'lee@shop.test'],
    ['mailto:kim%40shop.test', 'Kim', 'kim@shop.test'],
    ['tel:+1 555 0100', 'Call', '+15550100'],
  ])('of a link to %s that reads "%s" has the address too', async (href, words, address) => {
    expect(await view(`<a href="${href}">${words}</a>`)).toEqual([
      `[N] link "${words}" (${address})`,
    ]);
  });

  test('that several have comes with where each one is', async () => {
    await show(`<nav aria-label="Main"><button>Save</button></nav><h2>Billing</h2><p><button>Save</button>
      <h2 style="margin-top: 200vh">Shipping</h2><p><button>Save</button>`);
    expect(
      withoutRefs(
        (await act({ type: 'click', locator: { text: 'Save' } })).split('</')[0] +
          '</untrusted-page>',
      ),
    ).toEqual([
      expect.stringMatching(/"Save".* in the navigation "Main", at \d+, \d+$/),
      expect.stringMatching(/"Save".* under "Billing", at \d+, \d+$/),
      expect.stringMatching(/"Save".* under "Shipping", below the screen$/),
    ]);
  });
});

test('a drawing has one control for a shape with its label, and describes the rest', async () => {
  const page =
    await show(`<svg width="400" height="100"><g><rect width="100" height="40" fill="#fc0" onclick="tell('node')"/>
    <text x="20" y="25" style="pointer-events: none">Inject</text>
    <g transform="translate(95, 15)"><rect width="10" height="10" fill="#999" onmousedown=""/></g></g>
    <circle cx="200" cy="20" r="15" fill="#d11" style="cursor: pointer"/></svg><p><canvas width="300" height="100"></canvas>`);
  expect(
    withoutRefs(page)
      .join(' ')
      .match(/\[N\] \w+( "\w+"| \(.*?\))?/g),
  ).toEqual([
    '[N] clickable "Inject"',
    '[N] clickable (grey rect 10×10)',
    '[N] clickable (red circle 30×30)',
    '[N] canvas (300×100, needs a screenshot)',
  ]);
  await act({ type: 'click', locator: { text: 'Inject' } });
  await click(page, 'clickable', 'Inject');
  expect(told()).toEqual(['node', 'node']);
});

describe('text', () => {
  test('with a line through it is marked, in a control too, and is still found', async () => {
    expect(
      await view(`<p>Was <del>$<b>20</b></del> now $10<p><a href="/1" style="text-decoration: line-through">Old task</a>
        <p><a href="/2">Shoes <s>$9</s> $7</a><p><s>Gone <span style="display: inline-block">new</span></s>`),
    ).toEqual([
      'Was ~~$20~~ now $10',
      '[N] link "Old task" struck',
      '[N] link Shoes ~~$9~~ $7',
      '~~Gone~~ new',
    ]);
    expect(await stage.agent.observe({ find: 'was $20 now' })).toContain('Was ~~$20~~ now $10');
    expect(await stage.agent.observe({ sections: ['content'] })).toContain('~~Old task~~');
  });

  test('keeps the indents that the page draws, in any font', async () => {
    const message = (text) => `<div style="white-space: pre-wrap">${text}</div>`;
    expect(await view(message('ports:\n  - 80') + message('Hello,\nDana'))).toEqual([
      '```',
      'ports:',
      '  - 80',
      '```',
      'Hello,',
      'Dana',
    ]);
  });
});

describe('the order and the sides', () => {
  test('a wide right-to-left page shows what is on screen, and what lies to each side', async () => {
    const first = await show(
      `<body dir="rtl"><table style="width: 6000px; table-layout: fixed"><tr>${times(20, (at) => `<th>C${at}`)}<tr>${times(20, (at) => `<td>v${at}`)}</table>`,
    );
    expect(first).toMatch(/\| C1 \| C2 [^]*» \d screens to the left: # C\d/);
    expect(first).not.toContain('to the right');
    const left = { type: 'scroll', direction: 'left' };
    await act(left, left);
    const lines = linesOf(await stage.agent.observe({ full: true }));
    const columns = lines[0].match(/\d+/g).map(Number);
    expect(columns).toEqual(list(columns.length, (at) => columns[0] + at - 1));
    expect(columns[0]).toBeGreaterThan(5);
    expect(lines.slice(-2)).toEqual([
      expect.stringContaining(`to the left: # C${columns.at(-1) + 1} `),
      expect.stringContaining(`to the right: # C${columns[0] - 1} `),
    ]);
  });

  test('rows that a style has moved are in the order that they are seen', async () => {
    const placed = (name, top) => `<p style="position: absolute; top: ${top}px">${name}`;
    expect(
      await view(`<div style="display: flex; flex-direction: column-reverse"><p>Two<p>One</div>
        <div style="display: grid"><p style="order: 1">Four<p>Three</div>
        <div style="position: relative; height: 99px">${placed('Six', 30)}${placed('Five', 0)}</div>`),
    ).toEqual(['One', 'Two', 'Three', 'Four', 'Five', 'Six']);
  });
});

describe('collect', () => {
  const collect = (args) => stage.agent.call('observe.collect', args);
  const PANE = 'id="pane" style="height: 300px; width: 600px; position: relative; overflow:';

  test('turns the wheel for a list that loads by it', async () => {
    await show(`<div ${PANE} auto"></div><script>let count = 0;
      const more = () => { for (let n = 0; n < 20 && count < 60; n += 1) pane.insertAdjacentHTML('beforeend', '<p>Row ' + (count += 1)) };
      more();
      pane.addEventListener('wheel', (event) => event.isTrusted && event.deltaY > 0 && more())</script>`);
    expect(linesOf(await collect())).toEqual(list(60, (at) => `Row ${at}`));
  });

  test('and for one that only the wheel moves, which a scroll step does too', async () => {
    const page =
      await show(`<div aria-label="Rows" ${PANE} hidden">${times(10, () => '<div style="height: 30px"></div>')}</div><script>let top1 = 0;
      const draw = () => [...pane.children].forEach((row, at) => row.textContent = 'Row ' + (top1 + at + 1));
      draw();
      pane.onwheel = (event) => draw(top1 = Math.max(0, Math.min(50, top1 + Math.round(event.deltaY / 30))))</script>`);
    const ref = refIn(page, 'scrollable', 'Rows');
    expect(await act({ type: 'scroll', ref, direction: 'down' })).toContain('Row 18');
    const result = await collect();
    expect(result).toMatch(/^60 rows, to the end/);
    expect(linesOf(result)).toEqual(list(60, (at) => `Row ${at}`));
  });

  const cellsOf = (row) => `| ${list(30, (at) => `r${row}c${at}`).join(' | ')} |`;

  test('reads every column of a grid that draws a few', async () => {
    await show(`<div id="grid" style="height: 400px; width: 900px"></div><script src="/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
      const range = (length) => Array.from({ length }, (_, at) => at + 1);
      agGrid.createGrid(grid, {
        columnDefs: range(30).map((at) => ({ field: 'c' + at, pinned: at === 1 && 'left' })),
        rowData: range(30).map((row) => Object.fromEntries(range(30).map((at) => ['c' + at, 'r' + row + 'c' + at]))),
      })</script>`);
    expect(await stage.agent.observe({ sections: ['tables'] })).toMatch(/rows, \d+ of 30 columns/);
    const lines = linesOf(await collect({ maxItems: 20 }));
    expect(lines[0]).toBe(`| ${list(30, (at) => `C${at}`).join(' | ')} |`);
    expect(lines.slice(2)).toEqual(list(20, cellsOf));
  });

  test('and of one that places each cell by itself', async () => {
    await show(`<div ${PANE} auto"><div id="room" style="width: 3000px; height: 750px"></div></div><script>
      (pane.onscroll = () => {
        const [column, row] = [pane.scrollLeft / 100, pane.scrollTop / 30].map(Math.floor);
        let html = '';
        for (let y = row; y < Math.min(25, row + 11); y += 1) for (let x = column; x < Math.min(30, column + 7); x += 1)
          html += '<div style="position: absolute; width: 100px; height: 30px; left: ' + x * 100 + 'px; top: ' + y * 30 + 'px">r' + (y + 1) + 'c' + (x + 1) + '</div>';
        room.innerHTML = html;
      })()</script>`);
    expect(linesOf(await collect())).toEqual(list(25, cellsOf));
  });

  test('names the canvas that a grid is drawn on, and takes no menu for it', async () => {
    await show(
      `<div><div>File</div><div>Edit</div><div>View</div></div><canvas width="1000" height="500"></canvas>`,
    );
    expect(await collect()).toMatch(/^NOT_FOUND: No list .* drawn on \[\d+\] canvas/);
  });
});
