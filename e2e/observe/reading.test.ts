import { readFile } from 'node:fs/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { LAUNCH_FLAGS, refIn, RELAXED, startAgent } from '../support/agent.ts';
import { AG_GRID_PAGE, npmPackages } from '../support/packages.ts';
import { pdfOf } from '../support/pdf.ts';
import { linesOf, readAll } from '../support/reading.ts';
import { sharedScope, tempFolder } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const shared = sharedScope();
let agent;
let site;

beforeAll(async () => {
  site = await serveSite(shared, 'a.test', {}, npmPackages);
  agent = await startAgent(shared, {
    env: { DSH_HOME: await tempFolder(shared) },
    flags: [...LAUNCH_FLAGS, ...RELAXED, '--allow', site.origin],
  });
});

const show = (html) => agent.open(site.page(html));
const list = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));

describe('sections', () => {
  const article = `<h1>Guide</h1><p>See <a href="/faq?token=abc">the FAQ</a>.</p>
    <div style="height: 200vh"></div><h2>Steps</h2><ol><li>Boil<li>Pour</ol><pre>a\n  b</pre>`;

  test.each([
    [
      'content',
      ['# Guide', 'See the FAQ.', '## Steps', '1. Boil', '2. Pour', '```', 'a', '  b', '```'],
    ],
    ['outline', ['# Guide', '## Steps']],
    ['links', [expect.stringMatching(/^\[\d+\] link "the FAQ" http:.*\/faq\?token=\*\*\*$/)]],
    ['tables', ['» tables: none']],
  ])('%s covers the whole page', async (section, lines) => {
    await show(article);
    expect(await readAll(agent, { sections: [section] })).toEqual(lines);
  });

  test('ref reads one part', async () => {
    const page = await show(`<p>Outside<div aria-label="Log" style="height: 50px; overflow: auto">
      ${list(30, (at) => `<p>Entry ${at}`).join('')}</div>`);
    const part = await agent.observe({ ref: refIn(page, 'scrollable', 'Log') });
    expect(part).toContain('Entry 30');
    expect(part).not.toContain('Outside');
  });

  test('controls gives each a locator that reaches it and no other', async () => {
    const button = (id, name) =>
      `<button onclick="fetch('/hit', {method: 'POST', body: '${id}'})">${name}</button>`;
    await show(`${button(1, 'Save')}${button(2, 'Save all')}${button(3, 'Twin')}${button(4, 'Twin')}
      <ul><li>Anna ${button(5, 'Edit')}<li>Bo ${button(6, 'Edit')}</ul>
      <iframe src="${site.page(button(7, 'Save'))}"></iframe>`);
    for (const line of await readAll(agent, { sections: ['controls'] })) {
      await agent.act({ type: 'click', locator: JSON.parse(line.split(' locator=')[1]) });
    }
    expect(site.posts('/hit').join('')).toBe('1234567');
  });

  test('controls finds one with no role by its text, unless another has the same', async () => {
    const item = (id, name) =>
      `<div onclick="fetch('/item', {method: 'POST', body: '${id}'})"><b>${name}</b></div>`;
    await show(['Rename', 'Rename all', 'Twin', 'Twin'].map((name, at) => item(at, name)).join(''));
    const locators = (await readAll(agent, { sections: ['controls'] })).map((line) =>
      JSON.parse(line.split(' locator=')[1]),
    );
    expect(locators.map(({ text }) => text)).toEqual([
      'Rename',
      'Rename all',
      undefined,
      undefined,
    ]);
    for (const locator of locators) await agent.act({ type: 'click', locator });
    expect(site.posts('/item').join('')).toBe('0123');
  });

  test('tables says when rows are missing', async () => {
    await show('<div><table><tr><th>A<tr><td>1</table><a rel="next" href="?p=2">Next</a></div>');
    expect(await agent.observe({ sections: ['tables'] })).toContain('more rows are on other pages');
    await show(AG_GRID_PAGE);
    expect(await agent.observe({ sections: ['tables'] })).toMatch(/\d+ of 5000 rows; the rest/);
  });
});

describe('collect', () => {
  async function collect(args = {}) {
    const text = await agent.call('observe.collect', args);
    const [, path] = /^All of them are in (.*)$/m.exec(text) ?? [];
    const rows = path ? (await readFile(path, 'utf8')).trim().split('\n') : linesOf(text);
    return { text, rows };
  }

  test('reads all 5,000 rows of a virtual grid, into a file', async () => {
    await show(AG_GRID_PAGE);
    const { text, rows } = await collect();
    expect(text).toMatch(/^5000 rows, to the end/);
    expect(text.length).toBeLessThanOrEqual(8000);
    expect(rows.slice(-5000)).toEqual(
      list(5000, (at) => `| ${at} | Customer ${at} | ${((at - 1) * 7) % 100} |`),
    );
  });

  test('keeps rows that read the same, in a list that reuses its elements', async () => {
    await show(`<div id="pane" style="height: 300px; overflow: auto"><div id="room"
      style="height: 6000px; position: relative">${'<div></div>'.repeat(12)}</div></div><script>
      (pane.onscroll = () => [...room.children].forEach((row, at) => {
        const index = Math.min(188, Math.floor(pane.scrollTop / 30)) + at;
        row.style.cssText = 'position: absolute; width: 100%; height: 30px; top: ' + index * 30 + 'px';
        row.textContent = 'Payment ' + Math.floor(index / 4);
      }))()</script>`);
    expect((await collect()).rows).toEqual(
      list(200, (at) => `Payment ${Math.floor((at - 1) / 4)}`),
    );
  });

  test('follows an endless feed to maxItems, or to its end', async () => {
    site.routes['/more'] = (_request, response) => setTimeout(() => response.end(), 150);
    const feed = `<ul id="feed"></ul><p id="end">Loading</p><script>let count = 0;
      new IntersectionObserver(async ([{ isIntersecting }]) => {
        if (!isIntersecting || count >= 200) return;
        await fetch('/more');
        for (let n = 0; n < 50; n += 1) feed.insertAdjacentHTML('beforeend', '<li>Post ' + (count += 1));
      }).observe(end)</script>`;
    await show(feed);
    expect((await collect({ maxItems: 70 })).text).toMatch(/^70 rows, partial: maxItems/);
    await show(feed);
    expect((await collect()).rows).toEqual(list(200, (at) => `- Post ${at}`));
  });

  test('says so when there is no list', async () => {
    await show('<p>Alone');
    expect((await collect()).text).toMatch(/^NOT_FOUND: No list/);
  });
});

describe('html and query', () => {
  const query = async (args) =>
    linesOf(await agent.call('observe.query', args)).map((line) => JSON.parse(line));

  test('read the live page in each mode', async () => {
    await show('<p class="a" title="One">1 <b>x</b></p><p class="a">2</p>');
    expect(await query({ selector: '.a' })).toEqual(['1 x', '2']);
    expect(await query({ selector: '.a', mode: 'html', limit: 1 })).toEqual(['1 <b>x</b>']);
    expect(await query({ selector: 'b', mode: 'outer' })).toEqual(['<b>x</b>']);
    expect(await query({ selector: '.a', attribute: 'title' })).toEqual(['One', null]);
    expect(await agent.call('observe.query', { selector: 'p', mode: 'count' })).toMatch(
      /^2 matches/,
    );
    expect(await agent.call('observe.query', { selector: 'p:has-text(1)' })).toMatch(
      /^INVALID_ARGS/,
    );
  });

  test('a copy stays out of the conversation, and outlasts the page', async () => {
    await show('<p>Earlier</p><input type="password" value="hunter2"><script>"key"</script>');
    const kept = await agent.call('observe.html');
    const revision = Number(/revision (\d+)/.exec(kept)[1]);
    expect(kept).not.toContain('Earlier');
    await show('<p>Later');
    await agent.call('observe.html');
    expect(await query({ selector: 'p', source: 'cache' })).toEqual(['Later']);
    expect(await query({ selector: 'body', mode: 'html', revision })).toEqual([
      '<p>Earlier</p><input type="password" value="***"><script></script>',
    ]);
    expect(await agent.call('observe.query', { selector: 'p', revision: 99 })).toMatch(
      /^NOT_FOUND/,
    );
  });
});

describe('a PDF', () => {
  const signedIn =
    (body, headers = {}) =>
    (request, response) =>
      request.headers.cookie === 'user=kim'
        ? response.writeHead(200, { 'content-type': 'application/pdf', ...headers }).end(body)
        : response.writeHead(403).end('Sign in');

  beforeAll(() => show('<script>document.cookie = "user=kim"</script>'));
  const statement = pdfOf('Balance 1,204.50', 'Fees <b>none</b>');

  test.each([{}, { 'content-disposition': 'attachment; filename=a.pdf' }])(
    'behind the sign-in reads as text (%j)',
    async (headers) => {
      expect(await show(signedIn(statement, headers))).toMatch(
        /## Page 1\nBalance 1,204.50\n## Page 2\nFees <b>none<\/b>/,
      );
    },
  );

  test('reads from a link and in a frame', async () => {
    const url = site.page(signedIn(statement));
    await show(`<a href="${url}">Statement</a>`);
    expect(await agent.click('Statement')).toContain('Balance 1,204.50');
    expect(await show(`<iframe src="${url}" height="400"></iframe>`)).toContain('Balance 1,204.50');
  });

  test('that is damaged says so', async () => {
    expect(await show(signedIn('%PDF-1.4 and no more'))).toContain('This PDF could not be read');
  });
});
