import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { addRule, cardsIn, eventually } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';
import { linesOf } from '../support/reading.ts';
import { redirectTo } from '../support/site.ts';

const stage = actingAgent(['--mode', 'unrestricted']);
const { show } = stage;
const evaluate = (expression, more) => stage.agent.call('script.evaluate', { expression, ...more });
const builtin = (scriptId, more) => stage.agent.call('script.run_builtin', { scriptId, ...more });
const valueIn = (text) =>
  JSON.parse(linesOf(text.replace(/(<\/untrusted-page>)[^]*/, '$1')).join('\n'));
const fileIn = (text) => readFileSync(/All of it is in (.*)/.exec(text)[1], 'utf8');
const userscript = (match, body) =>
  `// ==UserScript==\n// @name Tidy\n// @match ${match}\n// @grant none\n// ==/UserScript==\n${body}`;

const SHOP = `<nav><a href="/a">Home</a> <a href="/b">Help</a> <a href="/c">Cart</a></nav><main><h1>Lamps</h1><div>
  ${Array.from(
    { length: 24 },
    (
      _,
      n,
    ) => `<div class="card ${n % 5 ? '' : 'sale'}"><h3><a href="/p/${n}">${n ? `Lamp ${n}` : '=SUM(A1)'}</a></h3>
    <span class="price">$${n}.50</span>${n % 2 ? '<em class="badge">New</em>' : ''}</div>`,
  ).join('')}</div>
  <table><tr><th>Size<th>Watts<tr><td>S<td>5<tr><td>L<td>9</table>
  <form action="/find"><input name="q" value="private words"></form></main>
  <script type="application/ld+json">{"@type": "Product", "name": "Lamp"}</script>`;

describe('script.evaluate', () => {
  // First, since V8 keeps the setting that an earlier script in the same process left.
  test('is not held by a debugger statement on a busy page', async () => {
    await show(`<p>Busy<script>
      const work = setInterval(() => { for (const end = Date.now() + 50; Date.now() < end; ); });
    </script>`);
    expect(valueIn(await evaluate('debugger; clearInterval(work); return 1'))).toBe(1);
  });

  test('returns a response, and what it cannot read as such', async () => {
    await show(`<iframe src="${stage.other.origin}"></iframe>`);
    expect(
      valueIn(await evaluate('({ answer: await fetch("/"), frames: [frames[0]] })')),
    ).toMatchObject({ answer: { status: 404 }, frames: ['[Unreadable]'] });
  });

  test('runs an expression or a body, under a strict CSP', async () => {
    await stage.agent.open(
      stage.site.page((_request, response) =>
        response
          .writeHead(200, {
            'content-type': 'text/html',
            'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'",
          })
          .end('<title>Strict</title><p>Hi'),
      ),
    );
    expect(valueIn(await evaluate('document.title // its name'))).toBe('Strict');
    expect(valueIn(await evaluate('const n = await Promise.resolve(2); return { n };'))).toEqual({
      n: 2,
    });
    expect(await evaluate('null.x')).toMatch(
      /^ACTION_FAILED: The script threw "TypeError: Cannot read/,
    );
    expect(await evaluate('1 +* 2')).toMatch(/^INVALID_ARGS: .*SyntaxError/);
  });

  test.each(['site', 'other'])('runs in a chosen frame of the %s', async (name) => {
    await show(
      `<iframe id="f" src="${stage[name].page('<script>window.mark = 7</script><p>In')}"></iframe>`,
    );
    expect(valueIn(await evaluate('window.mark', { framePath: ['#f'] }))).toBe(7);
  });

  test.each(['for (;;);', 'debugger; await new Promise((done) => setTimeout(done)); for (;;);'])(
    'stops %s and keeps the page',
    async (loop) => {
      await show('<script>window.kept = 1</script><p>Here');
      expect(await evaluate(loop, { timeoutMs: 1500 })).toMatch(/^DEADLINE.* was stopped/);
      expect(valueIn(await evaluate('kept'))).toBe(1);
    },
  );

  test('returns cycles, BigInt, and elements with refs that work', async () => {
    await show(`<button onclick="tell('hit')">Go</button>`);
    const value = valueIn(
      await evaluate(
        'const a = { big: 2n ** 70n, node: document.querySelector("button") }; a.self = a; return a',
      ),
    );
    expect(value).toMatchObject({
      big: '1180591620717411303424n',
      self: '[Circular]',
      node: { tag: 'button', text: 'Go' },
    });
    await stage.act({ type: 'click', ref: value.node.ref });
    expect(stage.told()).toEqual(['hit']);
    expect(
      valueIn(
        await evaluate(`[__q(${value.node.ref}).localName, __get(${value.node.ref}).localName]`),
      ),
    ).toEqual(['button', 'button']);
  });

  test('previews a long result, and saves it whole', async () => {
    await show('<p>Any');
    const text = await evaluate('Array.from({ length: 5000 }, (_, n) => ({ n }))');
    expect(text.length).toBeLessThan(8000);
    expect(JSON.parse(fileIn(text))).toHaveLength(5000);
  });

  test('has helpers that leave no globals', async () => {
    await show(SHOP);
    const value = valueIn(
      await evaluate(`({ data: __data('Product'), rows: __records().length, found: __find(/^Lamp 7$/).length,
      outline: __skeleton('nav'), near: __clickable('.price').length, globals: Object.getOwnPropertyNames(window).filter((name) => name.startsWith('__')) })`),
    );
    expect(value).toMatchObject({
      data: [{ name: 'Lamp' }],
      rows: 24,
      found: 1,
      outline: expect.stringContaining('nav'),
      near: 1,
      globals: [],
    });
  });
});

describe('script.run_builtin', () => {
  test('keeps a featured item, and the text that runs across inline markup', async () => {
    const item = (n) =>
      `<article class="${n % 3 ? '' : 'featured '}post"><h2>Best <span class="hl">lamp</span> ${n}<b hidden>x</b></h2>${n === 1 ? '<p class="t red">Sale</p>' : ''}<p class="t big">$<span>10</span>.99<br>each</p></article>`;
    await show([0, 1, 2, 3, 4, 5].map(item).join(''));
    const rows = valueIn(await builtin('records'));
    expect(rows).toHaveLength(6);
    expect(rows[1]).toEqual({ title: 'Best lamp 1', t: '$10.99 each', 't 2': 'Sale' });
  });

  test('reads a table with a corner, a group, pictures and links', async () => {
    await show(
      `<table><tr><td><th>Q1<tr><th colspan="2">Group<tr><td><a href="/a">Alpha</a><td><img alt="Yes"><tr><td><td></table>`,
    );
    expect(valueIn(await builtin('records')).slice(1)).toEqual([
      { 'column 1': 'Alpha', 'column 1 url': `${stage.site.origin}/a`, Q1: 'Yes' },
    ]);
  });

  test('finds every product with no selector, and a formula stays text in CSV', async () => {
    await show(SHOP);
    const text = await builtin('records', { saveAs: 'csv' });
    const rows = valueIn(text).map((row) => Object.values(row));
    expect(rows).toHaveLength(24);
    expect(rows[23]).toEqual(
      expect.arrayContaining(['Lamp 23', '$23.50', 'New', `${stage.site.origin}/p/23`]),
    );
    expect(fileIn(text)).toContain("'=SUM(A1)");
  });

  test('reads the article, links, JSON-LD, tables, and forms without their values', async () => {
    await show(SHOP);
    expect(valueIn(await builtin('article')).text).toMatch(/^# Lamps/);
    expect(valueIn(await builtin('links'))).toHaveLength(27);
    expect(valueIn(await builtin('jsonld'))).toEqual([{ '@type': 'Product', name: 'Lamp' }]);
    expect(valueIn(await builtin('tables'))).toEqual([
      [
        { Size: 'S', Watts: '5' },
        { Size: 'L', Watts: '9' },
      ],
    ]);
    const forms = await builtin('forms');
    expect(forms).toContain('"q"');
    expect(forms).not.toContain('private words');
  });
});

test('a userscript runs with its inputs, and not after a redirect out of its @match', async () => {
  const source = userscript(
    `${stage.site.origin}/*`,
    `await fetch('/ran', { method: 'POST' }); return __DSH_INPUTS__.n + 1;`,
  );
  const run = (url) => stage.agent.call('script.run_userscript', { url, source, inputs: { n: 2 } });
  expect(valueIn(await run(stage.site.page('<p>Here')))).toBe(3);
  expect(await run(stage.site.page(redirectTo(stage.other.origin)))).toMatch(
    /^POLICY_DENIED: .*@match/,
  );
  expect(stage.other.posts('/ran')).toEqual([]);
});

describe("in the person's Chrome", () => {
  const own = personsChrome();

  test("a script's card shows its source and its hash", async () => {
    const [agent, b] = [await own.newAgent(), await own.newSite()];
    await addRule(own.panel, b.origin, 'script');
    const source = userscript(`${b.origin}/*`, 'return "<b>ran</b>";');
    const pending = agent.call('script.run_userscript', { url: b.origin, source });
    const card = await cardsIn(own.panel).innerText();
    expect(card).toContain(createHash('sha256').update(source).digest('hex'));
    expect(card).toContain('return "<b>ran</b>";');
    expect(valueIn(await own.answered(pending, 'Allow'))).toBe('<b>ran</b>');
  });

  test('emulation holds for one tab, and is undone when it is handed back', async () => {
    const facts =
      'String([innerWidth, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.userAgent])';
    const [agent, url] = [
      await own.newAgent(),
      own.a.page(`<body><script>document.write(${facts})</script>`),
    ];
    const emulation = {
      viewport: { width: 411, height: 700 },
      locale: 'de-DE',
      timezoneId: 'Asia/Tokyo',
      userAgent: 'Probe/1',
    };
    expect(await agent.call('target.open', { url, ...emulation })).toContain(
      '411,de-DE,Asia/Tokyo,Probe/1',
    );
    await agent.client.close();
    await eventually(async () =>
      expect(await own.chrome.inPage(url, facts)).not.toMatch(/^411|de-DE|Tokyo|Probe/),
    );
  });
});
