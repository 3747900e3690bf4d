import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { layoutPage, LISTS, PLACING_CSS } from '../support/layouts.ts';
import { linesOf, readAll } from '../support/reading.ts';

const stage = actingAgent();
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1)).join('');
const rows = (count) =>
  times(
    count,
    (at) => `<tr><td><a href="/o/${at}">Order ${at}</a><td>Open<td><button>Edit</button>`,
  );

describe('a view of a long page', () => {
  const cases = Object.keys(LISTS).flatMap((kind, at) => [
    { kind, seed: 1001 + at * 7919, rowCount: 1200, sheetFrom: 'site' },
    { kind, seed: 2003 + at * 104_729, rowCount: 1200, sheetFrom: 'site' },
    {
      kind,
      seed: 3001 + at * 611,
      ...(at % 2 ? { rowCount: 1200, sheetFrom: 'other' } : { rowCount: 400, sheetFrom: 'site' }),
    },
  ]);

  test.each(cases)(
    'has what Chrome draws on screen: $kind, $rowCount rows, a style sheet from $sheetFrom, seed $seed',
    async ({ kind, seed, rowCount, sheetFrom }) => {
      const host = stage[sheetFrom];
      host.routes['/placing.css'] = (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/css' }).end(PLACING_CSS);
      await stage.show(layoutPage(seed, kind, rowCount, `${host.origin}/placing.css`));
      await expect.poll(stage.told, { timeout: 20_000 }).toHaveLength(1);
      const { whole, touched } = JSON.parse(stage.told()[0]);
      const view = await readAll(stage.agent, { full: true, maxChars: 30_000 });
      const shown = view.join(' ').match(/m\d+x/g);
      expect(whole.length).toBeGreaterThan(5);
      expect(whole.filter((word) => !shown.includes(word))).toEqual([]);
      // Of a row that is on screen in part, a view may give a word more.
      expect(shown.length).toBeLessThanOrEqual(touched.length + 5);
    },
  );

  test('has what a rule pins after the page was first seen', async () => {
    await stage.show(`<style>.late { color: black } :checked ~ table .note { position: fixed; top: 99px }</style>
      <input type="checkbox" aria-label="Pin" onchange="Object.assign(document.styleSheets[0].cssRules[0].style,
        { position: 'fixed', top: '50px', pointerEvents: 'none' })">
      <table>${rows(900)}<tr><td><p class="late">By a script</p><p class="note">By a state</p></table>`);
    const page = await stage.act({ type: 'check', locator: { label: 'Pin' } });
    expect(page).toContain('By a script');
    expect(page).toContain('By a state');
  });

  test('has a toast in a part that a ticked box shows', async () => {
    await stage.show(`<style>.part { display: none } :checked ~ footer .part { display: block }</style>
      <input type="checkbox" aria-label="Show"><footer style="margin-top: 3000px">End<div class="part">
      <p style="position: fixed; top: 40px; pointer-events: none">Shown now</div></footer>`);
    expect(await stage.act({ type: 'check', locator: { label: 'Show' } })).toContain('Shown now');
  });

  test.each(['', 'x-toast'])('marks what a toast covers in a row: %s', async (host) => {
    const toast = `<div style="position: fixed; inset: 0 auto auto 0; width: 60px; height: 300px; background: #333"></div>`;
    const holder = host
      ? `<${host} style="display: block; height: 9px"><template shadowrootmode="closed">${toast}</template></${host}>`
      : toast;
    const page = await stage.show(`${holder}<table width="900">${rows(900)}</table>`);
    expect(page).toMatch(/link "Order 3" covered.*button "Edit" \|/);
    expect(page).toMatch(/link "Order 20" \|/);
  });

  test('maps the nearest headings and fields, however many come before', async () => {
    await stage.show(
      `<form>${times(1500, (at) => `<section style="height: 2000px"><h2>Part ${at}</h2><input aria-label="Field ${at}"></section>`)}
      <button>Send</button></form>`,
    );
    const lines = linesOf(await stage.act({ type: 'scroll', to: 'Part 1000' }));
    expect(lines[0]).toMatch(
      /above: # Part 999 · .* 994 more headings · \[\d+\] textbox "Field 999"/,
    );
    expect(lines.at(-1)).toMatch(
      /below: # Part 1001 · .* 495 more headings · \[\d+\] textbox "Field 1001".* button "Send"$/,
    );
  });
});

describe('a search of a long page', () => {
  /** Runs the code each time that the page gets its turn after a long task, such as a slice of a search. */
  const afterLongTasks = (code, most) => `<script>onload = () => {
    let [last, count] = [performance.now(), 0];
    setInterval(() => {
      if (window.isArmed && performance.now() - last > 25 && count++ < ${most}) { ${code}; document.body.offsetTop; }
      last = performance.now();
    }, 1);
  }</script><input aria-label="Arm" onfocus="setTimeout(() => (isArmed = true), 500)">`;
  const arm = async () => {
    await stage.act({ type: 'click', locator: { label: 'Arm' } }, { type: 'wait', seconds: 0.7 });
  };

  test('lets the page run meanwhile', async () => {
    await stage.show(`<h1>0</h1><table>${rows(2000)}</table><h1>0</h1><script>let count = 0;
      setInterval(() => { count += 1; for (const { firstChild } of document.querySelectorAll('h1')) firstChild.data = count }, 20)</script>`);
    const [first, last] = linesOf(await stage.agent.observe({ sections: ['outline'] }));
    expect(Number(last.slice(2))).toBeGreaterThan(Number(first.slice(2)));
  });

  test.each([{ role: 'button', name: 'Pay' }, { text: 'Pay' }, { css: '.pay' }])(
    'counts a match that is drawn again in a part already searched: %j',
    async (locator) => {
      const pay = `<button class=pay onclick=tell(1)>Pay</button>`;
      const move = `early.innerHTML = '${pay}'; late.innerHTML = ''`;
      await stage.show(
        `${afterLongTasks(move, 1)}<p id="early"></p><table>${rows(6000)}</table><p id="late">${pay}</p>${pay}`,
      );
      await arm();
      expect(await stage.act({ type: 'click', locator })).toMatch(
        /^LOCATOR_AMBIGUOUS: .*2 elements/,
      );
      expect(stage.told()).toEqual([]);
    },
  );

  test('reads each row once, though the list is drawn again meanwhile', async () => {
    await stage.show(
      `${afterLongTasks('list.innerHTML += ""', 2)}<table id="list">${rows(1500)}</table>`,
    );
    await arm();
    expect(await stage.agent.observe({ find: 'Edit' })).toContain('1500 matching lines');
  });

  test('does not take a text for gone while its list is drawn again', async () => {
    await stage.show(
      `${afterLongTasks('list.innerHTML += ""', 2)}<table id="list">${rows(4000)}</table>`,
    );
    await arm();
    const wait = { type: 'wait', text: 'Order 4000', state: 'hidden', timeoutMs: 100 };
    expect(await stage.act(wait)).toMatch(/^DEADLINE: /);
  });

  test('comes to an end on a page that is drawn again at every pause', async () => {
    await stage.show(
      `${afterLongTasks('list.append(list.firstChild)', Infinity)}<table id="list">${rows(3000)}</table>`,
    );
    await arm();
    expect(await stage.act({ type: 'wait', text: 'Order 3000' })).not.toMatch(/^[A-Z_]+: /);
  });

  test('finds words in a late row, wherever a view would get them from', async () => {
    const cells = [
      '<td>Needle',
      '<td>Nee<td>dle',
      '<td>N<b>ee</b><i hidden>x</i>dle',
      '<td><input aria-label="Needle">',
      '<td><input aria-label="Part" id="typed">',
      '<td><input type="checkbox" id="labelled">',
      '<td><button aria-labelledby="far">Go</button>',
      '<td><button class="icon-needle" style="padding: 9px"></button>',
      '<td><span class="generated">Pin</span>',
      '<td><select aria-label="Tool"><option>Needle</select>',
      '<td><img alt="Needle" width="20" height="20">',
      '<td><span id="host"></span>',
    ];
    await stage.show(`<style>.generated::after { content: "Needle" }</style>
      <table><tr><th>Name<th>State${rows(60)}${cells.map((cell) => `<tr>${cell}${rows(2)}`).join('')}</table>
      <label for="labelled">Needle</label><p id="far" hidden>Needle</p>
      <script>typed.value = 'Needle'; host.attachShadow({ mode: 'closed' }).append('Needle')</script>`);
    const lines = linesOf(await stage.agent.observe({ find: 'needle' }));
    expect(lines.slice(0, 2)).toEqual([`» ${cells.length} matching lines`, '| Name | State |']);
  });
});

test('a search stops when its call is cancelled', async () => {
  const [isReading, mayGoOn] = [Promise.withResolvers(), Promise.withResolvers()];
  stage.site.routes['/reading'] = (_request, response) => {
    isReading.resolve();
    void mayGoOn.promise.then(() => response.end());
  };
  // The page learns of each item that is read, by the question whether it has a listener.
  await stage.show(`<p style="height: 2000px">Top</p>${times(5000, (at) => `<p class="item">Item ${at}</p>`)}<script>
    let read = 0;
    for (const item of document.querySelectorAll('.item')) item.addEventListener('click', () => {});
    const { preventDefault } = Event.prototype;
    Event.prototype.preventDefault = function () {
      if (this.target.className === 'item' && (read += 1) === 100) {
        const request = new XMLHttpRequest();
        request.open('GET', '/reading', false);
        request.send();
        let last;
        const watch = setInterval(() => (last === read ? (clearInterval(watch), tell(read)) : (last = read)), 1000);
      }
      preventDefault.call(this);
    }</script>`);
  const cancel = stage.agent.begin('observe.read', { find: 'Item 5000' });
  await isReading.promise;
  await cancel();
  // This call waits in line until the cancel has reached the extension.
  await stage.agent.call('target.list');
  // The page's part of a search lasts a quarter of a second, and then has to be asked for again.
  await sleep(300);
  mayGoOn.resolve();
  await expect.poll(stage.told).toHaveLength(1);
  expect(Number(stage.told()[0])).toBeLessThan(5000);
});
