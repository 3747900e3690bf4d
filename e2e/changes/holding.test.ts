import { describe, expect, test } from 'vitest';
import { CANNOT_WAIT, changePage, READY, TRANSPORTS } from '../support/change-pages.ts';
import { answerCard, cardsIn } from '../support/chrome.ts';
import { personsChrome } from '../support/person.ts';

const stage = personsChrome();
const { newAgent, newSite, answered, press } = stage;
const card = () => cardsIn(stage.panel);
const CLICK = { type: 'click', selector: '#it' };

async function opened(html, routes = {}) {
  const [agent, site] = [await newAgent(), await newSite(routes, 'act')];
  const url = site.page(html);
  await agent.act({ type: 'goto', url }, ...(html.includes('Ready') ? [READY] : []));
  return { agent, site, url };
}

test('each way of sending waits for a yes, and is then sent once, as it was', async () => {
  const [agent, site] = [await newAgent(), await newSite({}, 'act')];
  for (const transport of Object.keys(TRANSPORTS)) {
    site.requests.length = 0;
    await agent.act({ type: 'goto', url: site.page(changePage({ transport })) }, READY);
    const pending = agent.act(CLICK);
    await expect.poll(() => card().count(), { message: transport }).toBe(1);
    expect(site.changes(), transport).toEqual([]);
    let result = await answered(pending, 'Allow');
    if (CANNOT_WAIT.includes(transport) && result.startsWith('ACTION_FAILED')) {
      expect(result, transport).toMatch(/was not sent[^]*allowed it now. Repeat the step/);
      result = await agent.act(CLICK);
    }
    expect(result, transport).toMatch(/^Ran: [^]*\nSent: \w+ \/(api\/thing|n42)/);
    await expect.poll(site.changes, { message: transport }).toHaveLength(1);
    const [{ url, body }] = site.changes();
    expect(url + body, transport).toContain('n42');
  }
}, 240_000);

test.each(['the debugger detaches', 'the worker is stopped'])(
  "a click that reaches a busy page after %s is not taken for the person's",
  async (fault) => {
    const BUSY = `<script>it.onpointerdown = () => {
      fetch('/busy');
      for (const until = Date.now() + 4000; Date.now() < until; );
    }</script>`;
    const { agent, site, url } = await opened(changePage({ transport: 'XHR' }) + BUSY);
    const pending = agent.act(CLICK);
    await expect.poll(() => site.requests.map(({ path }) => path)).toContain('/busy');
    if (fault === 'the worker is stopped') await stage.chrome.stopWorker();
    else await stage.chrome.detachDebugger(url);
    await expect.poll(async () => site.changes().length + (await card().count())).toBe(1);
    expect(site.changes()).toEqual([]);
    await answered(pending, 'Allow');
    await expect.poll(site.changes).toHaveLength(1);
  },
);

describe('a page that is made to wait', () => {
  const page = (code) => `<p id="log"></p><button id="it" onclick="act()">Done</button><script>
    const note = (text) => (log.textContent += ' ' + text); async function act() { ${code} }</script>`;

  test('sees a refusal as a network error, and its retries are refused until it is left', async () => {
    const { agent, site } = await opened(
      page(`const request = new XMLHttpRequest(); request.open('POST', '/thing');
        request.onerror = async () => {
          note('error ' + request.status + ' at ' + request.readyState);
          await fetch('/thing', { method: 'POST', body: 'a=1' }).catch((error) => note(error.name));
        };
        request.send('a=1')`),
    );
    const result = await answered(agent.act(CLICK), 'Deny');
    expect(result).toMatch(
      /^USER_DENIED: .*The input landed, but POST \/thing was not sent, and the page may show otherwise/,
    );
    await agent.act({ type: 'wait', text: 'error 0 at 4 TypeError' });
    expect(await agent.act(CLICK)).toMatch(/^USER_DENIED: .*until the page is left/);
    expect(site.changes()).toEqual([]);
    await agent.call('target.reload');
    await answered(agent.act(CLICK), 'Allow');
    expect(site.posts('/thing')).toEqual(['a=1']);
  });

  test('can still abort, and then nothing is sent', async () => {
    const { agent, site } = await opened(
      page(`const request = new XMLHttpRequest(); request.open('POST', '/thing'); request.onabort = () => note('aborted');
        request.send(); request.abort();
        await fetch('/thing', { method: 'POST', signal: AbortSignal.timeout(50) }).catch((error) => note(error.name))`),
    );
    const pending = agent.act(CLICK);
    await expect
      .poll(() => stage.chrome.inPage(site.origin, 'log.textContent'))
      .toBe(' aborted TimeoutError');
    expect(await answered(pending, 'Allow')).toMatch(/^ACTION_FAILED: .*the page gave up on it/);
    expect(site.changes()).toEqual([]);
  });

  test('can put another request in the place of one that waits', async () => {
    const { agent, site } = await opened(
      page(`await fetch('/thing', { method: 'POST', body: 'first', signal: AbortSignal.timeout(100) }).catch(() => note('replaced'));
        fetch('/thing', { method: 'POST', body: 'second' })`),
    );
    const pending = agent.act(CLICK);
    await expect.poll(() => stage.chrome.inPage(site.origin, 'log.textContent')).toBe(' replaced');
    expect(await answered(pending, 'Allow')).toMatch(/^Ran: [^]*Sent: POST \/thing → HTTP 200/);
    expect(site.posts('/thing')).toEqual(['second']);
  });

  test('keeps its upload progress, its streamed answer and its headers', async () => {
    let finish;
    const { agent, site } = await opened(
      page(`const request = new XMLHttpRequest(); request.open('POST', '/big'); request.setRequestHeader('x-mark', 'kept');
        request.upload.onprogress = ({ loaded, total }) => loaded === total && note('uploaded ' + total);
        request.onload = () => note(request.responseText);
        request.send(new Blob([new Uint8Array(3e6)]));
        const { body } = await fetch('/stream', { method: 'POST' });
        for await (const piece of body.pipeThrough(new TextDecoderStream())) note(piece)`),
      {
        '/big': (request, response) => response.end(request.headers['x-mark']),
        '/stream': (_request, response) => {
          response.writeHead(200, { 'content-type': 'application/json' }).write('first');
          finish = () => response.end('last');
        },
      },
    );
    await answered(agent.act(CLICK), 'Allow');
    for (const text of ['uploaded 3000000', 'kept', 'first']) {
      expect(await agent.act({ type: 'wait', text })).not.toMatch(/^DEADLINE/);
    }
    finish();
    expect(await agent.act({ type: 'wait', text: 'last' })).not.toMatch(/^DEADLINE/);
    expect(site.posts('/big')[0]).toHaveLength(3e6);
  });

  test("keeps a socket's order, though its pings go on meanwhile", async () => {
    const { agent, site } = await opened(
      `${page(`for (const text of ['one', new Blob(['two']), '{"type":"ping"}', '{"type":"getAll"}', 'three']) socket.send(text); socket.close()`)}
      <script>const socket = new WebSocket(origin.replace('http', 'ws')); socket.onopen = () => note('Ready')</script>`,
    );
    const bodies = () => site.changes().map(({ body }) => body);
    const pending = agent.act(CLICK);
    await expect.poll(bodies).toEqual(['{"type":"ping"}']);
    await answered(pending, 'Allow');
    await expect
      .poll(bodies)
      .toEqual(['{"type":"ping"}', 'one', 'two', '{"type":"getAll"}', 'three']);
  });

  test('sends the form that a click would, with its file, its button and its encoding', async () => {
    const { agent, site } = await opened(
      `<form method="post" action="/one" onsubmit="setTimeout(() => this.remove())"><input name="action" value="a b">
      <input type="file" name="file" id="file"><button id="it" name="way" value="x" formaction="/two" formenctype="multipart/form-data">Save</button></form>
      <script>const list = new DataTransfer(); list.items.add(new File(['inside'], 'a.txt')); file.files = list.files</script>`,
    );
    expect(await answered(agent.act(CLICK), 'Allow')).toContain('Received');
    expect(site.changes()).toHaveLength(1);
    expect(site.posts('/two')[0]).toMatch(
      /"action"\s+a b[^]*filename="a.txt"[^]*inside[^]*"way"\s+x/,
    );
  });
});

describe('a held change', () => {
  async function held() {
    const { agent, site, url } = await opened(changePage({ transport: 'a keep-alive fetch' }));
    const pending = agent.act(CLICK).catch(() => 'gone');
    await card().waitFor();
    /** A request of the page's own has gone there and back since. */
    const expectNothingSent = async () => {
      await stage.chrome.inPage(
        url,
        `new Promise((done) => setTimeout(done, 500)).then(() => fetch('/')).then(() => 0)`,
      );
      expect(site.changes()).toEqual([]);
    };
    return { agent, site, url, pending, expectNothingSent };
  }

  test('is not sent when the debugger detaches, and is sent once on a yes', async () => {
    const { site, url, pending, expectNothingSent } = await held();
    await stage.chrome.detachDebugger(url);
    await expectNothingSent();
    expect(await answered(pending, 'Allow')).toContain('Sent: POST /api/thing → HTTP 200');
    expect(site.changes()).toHaveLength(1);
  });

  test('is not sent when the session ends', async () => {
    const { agent, expectNothingSent } = await held();
    await agent.client.close();
    await card().waitFor({ state: 'detached' });
    await expectNothingSent();
  });

  test.each(['Stop', 'Take over'])('is not sent on %s', async (control) => {
    const { agent, pending, expectNothingSent } = await held();
    await press(control);
    expect(await pending).toMatch(/^STOPPED_BY_USER/);
    await press('Resume');
    expect(await agent.observe()).toMatch(/^stateId/);
    await expectNothingSent();
    expect(await card().count()).toBe(0);
  });

  test('waits for Resume after a yes in a pause', async () => {
    const { site, pending, expectNothingSent } = await held();
    await press('Pause');
    await answerCard(stage.panel, 'Allow');
    await expectNothingSent();
    await press('Resume');
    await pending;
    expect(site.changes()).toHaveLength(1);
  });

  test('is not sent when the worker is stopped, and the same call rejoins it', async () => {
    const { agent, site, pending, expectNothingSent } = await held();
    await stage.chrome.stopWorker();
    expect(await pending).toMatch(/^OUTCOME_UNKNOWN/);
    await expectNothingSent();
    const result = await answered(agent.act(CLICK), 'Allow');
    expect(result).toMatch(
      /^Ran: click .*earlier, not repeated[^]*Sent: POST \/api\/thing → HTTP 200/,
    );
    expect(site.changes()).toHaveLength(1);
  });

  test('is sent once when it is allowed after its call gave up, and no call repeats its input', async () => {
    const [first, second] = [await held(), await opened(changePage({ transport: 'XHR' }))];
    const results = await Promise.all([first.pending, second.agent.act(CLICK)]);
    for (const result of results) {
      expect(result).toMatch(/^APPROVAL_PENDING[^]*Not sent yet[^]*repeats nothing/);
    }
    await answerCard(stage.panel, 'Allow');
    await answerCard(stage.panel, 'Always');
    await expect.poll(second.site.changes).toHaveLength(1);
    expect(await first.agent.act(CLICK)).toMatch(/earlier, not repeated[^]*Sent: POST/);
    expect(await second.agent.click('Done')).toMatch(
      /^NOT_ACTIONABLE: That input landed[^]*Sent: POST/,
    );
    expect([first, second].map(({ site }) => site.changes().length)).toEqual([1, 1]);
  });

  test('is not sent when the extension reloads, and the page then works for the person', async () => {
    const { site, url, expectNothingSent } = await held();
    await stage.chrome.turnOnDeveloperMode();
    await stage.chrome.inWorker('void setTimeout(() => chrome.runtime.reload())');
    await expectNothingSent();
    await stage.chrome.inPage(url, 'send()');
    await expectNothingSent();
    const page = (await stage.chrome.context()).pages().find((each) => each.url() === url);
    await page.bringToFront();
    await page.click('#it');
    await expect.poll(site.changes).toHaveLength(1);
  });
});
