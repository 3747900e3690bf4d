import { beforeAll, describe, expect, test } from 'vitest';
import { launchAgent, refIn, RELAXED } from '../support/agent.ts';
import { linesOf, readAll } from '../support/reading.ts';
import { sharedScope, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const shared = sharedScope();
let agent;
let site;
let partner;

beforeAll(async () => {
  site = await serveSite(shared, 'a.test');
  partner = await serveSite(shared, 'b.test');
  agent = await launchAgent(shared, [site, partner], RELAXED);
});

const show = (html) => agent.open(site.page(html));
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1)).join('');
const post = (name) => `fetch('/pressed', {method: 'POST', body: '${name}'})`;

describe('the screen', () => {
  test('has roles, names, states, values and validation messages', async () => {
    const page = await show(`<h1>Order</h1><label>Mail <input value="kim" aria-invalid="true"
      aria-errormessage="why" required></label><p id="why">Needs an @</p>
      <label><input type="checkbox" checked disabled> Gift</label>
      <p><select aria-label="Size"><option>S<option selected>M</select>
      <p><button><i class="fa fa-trash" style="padding: 8px"></i></button>
      <table><tr><th>Item<th>Price<tr><td>Tea<td>3</table>`);
    expect(linesOf(page.replace(/\[\d+\]/g, '[N]'))).toEqual([
      '# Order',
      '[N] textbox "Mail" required invalid value="kim" "Needs an @"',
      'Needs an @',
      '[N] checkbox "Gift" checked disabled',
      '[N] combobox "Size" value="M" options="S","M"',
      '[N] button "trash" (hint)',
      '| Item | Price |',
      '|-|-|',
      '| Tea | 3 |',
    ]);
  });

  test('leaves out what a person cannot see', async () => {
    const styles = [
      'display: none',
      'visibility: hidden',
      'opacity: 0',
      'color: white',
      'color: transparent',
      'font-size: 0',
      'position: absolute; left: -999px',
      'position: absolute; width: 1px; height: 1px; overflow: hidden',
      'height: 0; overflow: hidden',
      'clip-path: inset(100%)',
      'transform: scale(0)',
    ];
    const hidden = styles.map((style) => `<p style="${style}">Unseen ${style}</p>`).join('');
    const page = await show(`<style>b::after { content: " drawn" }</style><b>Seen</b>${hidden}
      <details><summary>More</summary>Unseen</details>`);
    expect(page).toContain('Seen drawn');
    expect(page).not.toContain('Unseen');
    expect(await agent.observe({ sections: ['content'] })).not.toContain('Unseen');
  });

  test('names a control by what is drawn, and keeps a label that its name leaves out', async () => {
    const page = await show(`<style>i::before { content: "Code"; visibility: hidden }</style>
      <p><a href="/code"><i>Code</i></a>
      <p><input type="checkbox" id="mail"><label for="mail" aria-label="A tip">Hide mail</label>`);
    expect(page).toContain('link "Code"\n');
    expect(page).toContain('Hide mail');
  });

  test.each([
    '<dialog id="d"><button>Stay</button></dialog><script>d.showModal()</script>',
    `<div style="position: fixed; inset: 0; background: #0008">
      <div role="dialog" style="background: white; margin: 30vh"><button>Stay</button></div></div>`,
  ])('announces a modal whose parent is off screen, and drops the rest (%#)', async (modal) => {
    const page = await show(
      `<a href="/">Under</a><div style="margin-top: 300vh">Far${modal}</div>`,
    );
    expect(page).toMatch(/a modal is open[^]*dialog\n +\[\d+\] button "Stay"/);
    expect(page).not.toContain('Under');
  });

  test('reads the words of a drawing in a button, and the parts of one outside', async () => {
    const page =
      await show(`<p><button aria-label="Inbox"><svg width="30" height="30"><text y="20">42</text></svg></button>
      <p><svg width="24" height="24"><rect width="20" height="20" style="cursor: pointer"
        aria-label="March"/></svg>`);
    expect(page).toMatch(/"Inbox" 42\n\[\d+\] clickable "March"/);
  });

  test('drops the words that a control draws outside its box, under a banner', async () => {
    const page = await show(`<div role="combobox" aria-label="Size" style="position: relative">Small
      <div style="position: absolute; top: 200px">Painted over</div></div>
      <div style="position: fixed; inset: 150px 0 0; background: white">Banner</div>`);
    expect(page).toContain('combobox "Size" Small');
    expect(page).not.toContain('Painted over');
  });

  test('counts the cells of a heat map, which the list of controls still has', async () => {
    const cell = (at) => `<rect x="${at * 10}" width="8" height="8" style="cursor: pointer"/>`;
    const page = await show(`<svg width="800" height="60">${times(60, cell)}</svg>`);
    expect(page).toMatch(/^(\[\d+\] clickable \(black rect 8×8\) ?){4}\n» 56 more with no name/m);
    const controls = await agent.observe({ sections: ['controls'] });
    expect(controls.match(/\] clickable/g)).toHaveLength(60);
  });

  test('tells which entries of a drawn menu have a tick', async () => {
    const page = await show(`<p><a href="#" class="item checked">bug</a>
      <p><a href="#" class="item">question</a>`);
    expect(page).toMatch(/link "bug" checked\n.*link "question"\n/);
  });

  test('has a pinned banner whose parent is off screen', async () => {
    const page = await show(`<p>Top<footer style="margin-top: 500vh">Far<div><div
      style="position: fixed; bottom: 0">We use cookies <button>Accept</button></div></div></footer>`);
    expect(page).toMatch(/We use cookies \[\d+\] button "Accept"/);
    expect(page).not.toContain('Far');
  });

  test('lists shadow roots, slots and plain elements with listeners, and each can be used', async () => {
    const page = await show(`<x-open><span>Slotted</span></x-open><div id="shut"></div>
      <div id="plain">Plain</div><div>Inert</div><script>
      document.querySelector('x-open').attachShadow({mode: 'open'}).innerHTML =
        \`<button onclick="${post('open')}"><slot></slot></button>\`;
      shut.attachShadow({mode: 'closed'}).innerHTML = \`<button onclick="${post('shut')}">Shut</button>\`;
      plain.addEventListener('click', () => ${post('plain')})</script>`);
    expect(page).toMatch(/^Inert$/m);
    await agent.act(
      { type: 'click', ref: refIn(page, 'button', 'Slotted') },
      { type: 'click', ref: refIn(page, 'button', 'Shut') },
      { type: 'click', ref: refIn(page, 'clickable', 'Plain') },
    );
    expect(site.posts('/pressed').slice(-3)).toEqual(['open', 'shut', 'plain']);
  });

  test('reads nested frames of granted sites, and only names the others', async () => {
    const stranger = await serveSite(thisTest, 'c.test', {}, '<p>Private');
    const inner = site.page(`<button onclick="${post('inner')}">Innermost</button>`);
    const middle = partner.page(`<p>Middle<iframe src="${inner}" style="margin: 30px"></iframe>`);
    await show(`<iframe src="${stranger.origin}"></iframe><script>setTimeout(() =>
      document.body.insertAdjacentHTML('beforeend', '<iframe src="${middle}" width="500" height="300">'), 100)</script>`);
    await agent.call('act.wait', { text: 'Innermost' });
    const page = await agent.observe({ full: true });
    expect(page).toMatch(/frame ".*c\.test.*" not granted[^]*Middle[^]*button "Innermost"/);
    expect(page).not.toContain('Private');
    await agent.act({ type: 'click', ref: refIn(page, 'button', 'Innermost') });
    expect(site.posts('/pressed').at(-1)).toBe('inner');
  });
});

describe('a diff', () => {
  const rows = times(
    20,
    (at) => `<div id="r${at}">Line ${at} says a good deal more than this</div>`,
  );

  test('is one line for no change, and just the edits for two far apart', async () => {
    await show(`<button onclick="r2.append('!'); r19.remove()">Edit</button>${rows}`);
    expect(await agent.call('act.wait', { seconds: 0.1 })).toMatch(/^[^\n]*nochange[^\n]*$/);
    expect(linesOf(await agent.click('Edit'))).toEqual([
      '-| Line 2 says a good deal more than this',
      '+| Line 2 says a good deal more than this!',
      '-| Line 19 says a good deal more than this',
    ]);
  });

  test('gives way to a full view after eight', async () => {
    await show(`<button onclick="r1.append('!')">Edit</button>${rows}`);
    const modes = [];
    while (modes.length < 10) modes.push(/mode: (\w)/.exec(await agent.click('Edit'))[1]);
    expect(modes.join('')).toBe('iiiiiiiifi');
  });

  test('says when the tab went elsewhere between calls', async () => {
    const next = site.page('<p>Elsewhere');
    const leave = Promise.withResolvers();
    const signal = site.page((_request, response) => leave.promise.then(() => response.end()));
    await show(
      `<script>new EventSource('${signal}').onerror = () => location = '${next}'</script>`,
    );
    leave.resolve();
    await expect.poll(() => site.requests.at(-1).url).toBe(new URL(next).pathname);
    await expect.poll(() => agent.observe()).toMatch(/Elsewhere[^]*went to this page since/);
  });
});

describe('a long page', () => {
  const row = (at) => `<tr><td>Order ${at}<td><button>Open</button>`;
  const table = `<h1>Orders</h1><table><tr><th>Name<th>Action${times(5000, row)}</table><h2>Totals</h2>`;

  test('is bounded, says what is left, and find and cursor reach its last row', async () => {
    const page = await show(table);
    expect(page.length).toBeLessThan(8000);
    expect(page).toMatch(/screen 1 of \d{3}[^]*screens below: # Totals/);
    expect(linesOf(await agent.observe({ find: 'order 5000' })).slice(1)).toEqual([
      '# Orders',
      '| Name | Action |',
      expect.stringMatching(/^\| Order 5000 \| \[\d+\] button "Open" \|$/),
    ]);
    const lines = await readAll(agent, { sections: ['tables'] });
    expect(lines[0]).toBe('» table 1: 5000 rows');
    expect(lines.slice(3)).toEqual(
      times(5000, (at) => `| Order ${at} | Open |\n`)
        .trim()
        .split('\n'),
    );
  });

  test("maps a list's next page and a form's fields, and not the controls of each row", async () => {
    const item = (at) =>
      `<div style="height: 99px"><input type="checkbox" aria-label="Pick ${at}"> Order ${at} <button>Edit</button></div>`;
    const page = await show(`${times(30, item)}<a rel="next" href="?page=2">Older</a>
      <form><input type="checkbox" aria-label="Notify"><button>Save</button></form>`);
    expect(
      linesOf(page)
        .at(-1)
        .replace(/\[\d+\] /g, ''),
    ).toMatch(/below: checkbox "Notify" · button "Save" · link "Older"$/);
  });

  test('scrolls by screen, to a number, to an end and to a text, and tracks what was seen', async () => {
    await show(table);
    const scroll = (args) => agent.call('act.scroll', args);
    await scroll({ direction: 'down' });
    expect(await scroll({ direction: 'down' })).toMatch(/screen 3 of \d+ · seen 1-2\n/);
    expect(await scroll({ page: 50 })).toMatch(/screen 50 of \d+ · seen 1-2,50\n/);
    expect(await scroll({ to: 'bottom' })).toContain('## Totals');
    expect(await scroll({ direction: 'down' })).toContain('nothing moved');
    expect(await scroll({ to: 'Order 777' })).toContain('| Order 777 |');
  });

  test('scrolls nested and sideways containers', async () => {
    const cards = times(12, (at) => `<div style="flex: 0 0 200px">Card ${at}</div>`);
    const page = await show(`<div aria-label="Log" style="height: 200px; overflow: auto">
      <div aria-label="Cards" style="display: flex; width: 400px; overflow: auto">${cards}</div>
      ${times(40, (at) => `<p>Entry ${at}`)}</div>`);
    expect(page).not.toMatch(/Card 4|Entry 40/);
    const right = { ref: refIn(page, 'scrollable', 'Cards'), direction: 'right' };
    expect(await agent.call('act.scroll', right)).toContain('Card 4');
    const down = { ref: refIn(page, 'scrollable', 'Log'), to: 'bottom' };
    expect(await agent.call('act.scroll', down)).toContain('Entry 40');
  });
});

describe('an odd page gives a useful answer', () => {
  const file = (type, body) => (_request, response) =>
    response.writeHead(200, { 'content-type': type }).end(body);
  const gif = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
  const nest = `<body><script>let at = document.body;
    for (let depth = 0; depth < 1500; depth += 1) at = at.appendChild(document.createElement('span'));
    at.innerHTML = '<button>Deepest</button>'</script>`;

  test.each([
    ['an image', file('image/gif', gif), /1×1[^]*image\/gif[^]*screenshot/],
    [
      'SVG',
      file(
        'image/svg+xml',
        '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Chart</text></svg>',
      ),
      /Chart/,
    ],
    ['JSON', file('application/json', '{"total": 42}'), /"total": 42/],
    [
      'XML',
      file('application/xml', '<order><total>42</total></order>'),
      /<total>\s*42\s*<\/total>/,
    ],
    [
      'an empty error',
      (_request, response) => response.writeHead(503).end(),
      /NAVIGATION_FAILED.*503/,
    ],
    // Chrome's own layout can crash at a few thousand.
    ['1,500 levels', nest, /button "Deepest"/],
  ])('%s', async (_name, route, answer) => {
    expect(await show(route)).toMatch(answer);
    expect(await show('<p>Still working')).toContain('Still working');
  });
});
