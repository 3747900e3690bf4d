import { beforeAll, describe, expect, test, vi } from 'vitest';
import { AgentConnection } from '../../bridge/agent-connection.ts';
import { BridgeClient } from '../../bridge/client.ts';
import { PROTOCOL_VERSION } from '../../bridge/protocol/messages.ts';
import { OPERATIONS } from '../../bridge/protocol/operations.ts';
import { STEPS } from '../../bridge/protocol/steps.ts';
import { addRule, answerCard, answerCards, cardsIn, OwnChrome } from '../support/chrome.ts';
import { pairedHome } from '../support/home.ts';
import { sharedScope } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';
import { wireSession } from '../support/wire.ts';

// Speaks the wire protocol itself, as an agent that has read the secret could.

const SECRET = 'xyzzy';
const PAGE = `<title>${SECRET}</title><p>${SECRET}</p><button>Go</button><input><input type="checkbox">
  <select><option>a<option>b</select><div style="height: 300vh"></div><script>
  for (const type of ['pointerover', 'pointerdown', 'keydown', 'input', 'focusin', 'scroll', 'drop'])
    addEventListener(type, () => navigator.sendBeacon('/touched/' + type), true)</script>`;

const FILE = { id: crypto.randomUUID(), name: 'a.txt', mediaType: '', offset: 0, data: 'YQ==' };

const STEP_SAMPLES = {
  click: { selector: 'button' },
  fill: { selector: 'input:not([type])', value: 'x' },
  select: { selector: 'select', value: 'b' },
  check: { selector: '[type=checkbox]' },
  press: { key: 'a' },
  type: { selector: 'input:not([type])', value: 'x' },
  clear: { selector: 'input:not([type])' },
  hover: { selector: 'button' },
  drag: { selector: 'button', to: { selector: 'select' } },
  upload: { selector: 'button', files: [FILE.id] },
  scroll: { direction: 'down' },
  dialog: { accept: true },
  tool: { name: 'any' },
  wait: { text: 'Go' },
  goto: { url: 'URL' },
};
/** Only a recipe can hold these. */
const RECIPE_STEPS = {
  extract: {},
  screenshot: {},
  reload: {},
  back: {},
  tab: { to: 'new', timeoutMs: 100 },
  download: { timeoutMs: 100 },
};

/** Arguments that would reach the page of the current tab, if the gate let them. */
const SAMPLES = {
  'tab.open': [(url) => ({ url }), (url) => ({ url, newTab: true })],
  'tab.history': [() => ({ delta: -1 })],
  'tab.reload': [() => ({})],
  'tab.select': [() => ({ tab: 'tab1' })],
  'tab.list': [() => ({})],
  'tab.close': [() => ({})],
  'tab.request': [() => ({ reason: 'Why' })],
  'tab.accept': [() => ({ message: crypto.randomUUID() })],
  'tab.handover': [() => ({ reason: 'Why' })],
  'session.request': [(url) => ({ sites: [url], reason: 'Why' })],
  'page.read': [
    () => ({}),
    () => ({ find: 'x' }),
    () => ({ sections: ['content'] }),
    () => ({ ref: 1 }),
  ],
  'page.screenshot': [() => ({}), () => ({ refs: [1], annotate: true })],
  'page.collect': [() => ({})],
  'page.html': [() => ({})],
  'page.requests': [() => ({}), () => ({ har: true, bodies: true })],
  'page.console': [() => ({})],
  'page.evaluate': [() => ({ source: 'fetch("/touched"), document.title', form: 'expression' })],
  'page.extract': [() => ({ scriptId: 'article-clean' })],
  'page.tools': [() => ({})],
  'page.tape': [() => ({})],

  'page.survey': [() => ({ maxChars: 100, withHtml: true })],
  'session.visit': [(url) => ({ urls: [url] })],
  'session.permit': [() => ({ permit: 'policy', details: 'More' })],
  'recipe.run': [
    (url) => ({
      recipe: { url, steps: [{ type: 'click', selector: 'button' }, { type: 'extract' }] },
      inputs: {},
    }),
    ...Object.entries(RECIPE_STEPS).map(([type, args]) => () => ({
      recipe: { steps: [{ type, ...args }] },
      inputs: {},
    })),
  ],
  'recipe.list': [() => ({})],
  'recipe.get': [() => ({ id: 'none' })],
  'page.query': [() => ({ selector: 'p' }), () => ({ selector: 'p', source: 'cache' })],
  'page.act': Object.entries(STEP_SAMPLES).map(([type, args]) => (url) => ({
    steps: [{ type, ...args, ...(args.url && { url }) }],
  })),
  'tab.restore': [() => ({ stateId: 'tab1-dom1.1' })],
  'file.stage': [() => FILE],
  'file.download': [(url) => ({ url })],
  'file.pdf': [() => ({})],
  'file.read': [(url) => ({ url, maxBytes: 100 })],
  'file.list': [() => ({})],
  'session.status': [() => ({})],
  'session.halt': [() => ({})],
  'session.end': [() => ({})],
};

/** These show a card whatever the rules say, or are refused although they reach no tab. */
const ASKING = {
  'tab.request': ['Deny', 'USER_DENIED'],
  'session.permit': ['Deny', 'USER_DENIED'],
  'session.visit': [undefined, 'POLICY_DENIED'],
  'file.read': [undefined, 'POLICY_DENIED'],
  'recipe.get': [undefined, 'NOT_FOUND'],
  'tab.handover': ['Done', 'POLICY_DENIED'],
};

// Stated here, and not read from the declarations, so that a wrong declaration fails.
const REACHES_NO_PAGE =
  /^(session\.|file\.(stage|list|read)|recipe\.(list|get)|tab\.(list|close|request|accept|handover))/;
const NEEDS_MORE_THAN_READING =
  /^(page\.evaluate|file\.(download|pdf)|tab\.restore)|"bodies":true|"type":"(?!scroll|wait|goto|extract|screenshot|reload|back|tab|download)/;

const cases = Object.entries(SAMPLES).flatMap(([name, samples]) =>
  samples.map((sample) => ({ name, sample, shown: JSON.stringify(sample('http://a.test/')) })),
);

/** A recipe's failure is in its report. */
const codeOf = (outcome) => outcome.code ?? outcome.report?.failedStep?.errorCode;

const shared = sharedScope();
let client;
let panel;
let site;

beforeAll(async () => {
  const home = await pairedHome(shared);
  const connection = new AgentConnection({ pairing: async () => home.pairing });
  shared.defer(() => connection.close());
  client = new BridgeClient(connection);
  panel = await (await OwnChrome.start(shared, home)).panel();
  site = await serveSite(shared, 'a.test', {}, PAGE);
});

const newSession = (more = {}) => wireSession(client.connection, more);

/** Sends the panel's own command. Its controls take no second click for half a second, which adds up here. */
function setRule(level) {
  const command = level
    ? { type: 'setRules', rules: [{ site: site.origin, level }] }
    : { type: 'removeRule', site: site.origin };
  return panel.evaluate(
    (given) =>
      new Promise((resolve) => {
        const port = globalThis.chrome.runtime.connect();
        port.onMessage.addListener(() => resolve(port.disconnect()));
        port.postMessage({ t: 'q', i: 'test', m: 'decide', a: [given] });
      }),
    command,
  );
}

/** A session with a tab on the site and a page to go back to, after which the site's rule changes. */
async function sessionThen(level) {
  await setRule('script');
  const call = newSession();
  await call('tab.open', { url: `${site.origin}/${SECRET}/first` });
  expect(
    JSON.stringify(await call('tab.open', { url: `${site.origin}/${SECRET}/second` })),
  ).toContain(SECRET);
  await setRule(level);
  site.requests.length = 0;
  return call;
}

async function expectNothingGotThrough(call, outcome) {
  expect(JSON.stringify(outcome)).not.toContain(SECRET);
  await call('tab.close', {});
  await call('session.end', {});
  expect(site.requests).toEqual([]);
}

test('every operation and every step has a sample here', () => {
  expect(Object.keys(SAMPLES).sort()).toEqual(Object.keys(OPERATIONS).sort());
  expect(Object.keys({ ...STEP_SAMPLES, ...RECIPE_STEPS }).sort()).toEqual(
    Object.keys(STEPS).sort(),
  );
});

describe('on a blocked site', () => {
  test.each(cases)('$name $shown gives nothing of the page', async ({ name, sample }) => {
    const call = await sessionThen('blocked');
    const pending = call(name, sample(`${site.origin}/other`));
    const [button, code] = ASKING[name] ?? [
      undefined,
      REACHES_NO_PAGE.test(name) ? undefined : 'POLICY_DENIED',
    ];
    if (button) await answerCard(panel, button);
    const outcome = await pending;
    expect(codeOf(outcome)).toBe(code);
    await expectNothingGotThrough(call, outcome);
  });
});

describe('on a site with no grant', () => {
  const reaching = cases.filter(({ name }) => !REACHES_NO_PAGE.test(name));
  test.each(reaching)('$name $shown asks first', async ({ name, sample }) => {
    const call = await sessionThen(undefined);
    const pending = call(name, sample(`${site.origin}/other`));
    await answerCard(panel, 'Deny');
    expect(codeOf(await pending)).toBe('USER_DENIED');
    await expectNothingGotThrough(call, await pending);
  });
});

describe('on a site granted for reading', () => {
  const needsMore = ({ name, shown }) => NEEDS_MORE_THAN_READING.test(`${name} ${shown}`);
  test.each(cases.filter(needsMore))('$name $shown asks first', async ({ name, sample }) => {
    const call = await sessionThen('read');
    // A recipe opens its page first, which reading allows.
    if (name === 'recipe.run') {
      sample = () => ({ recipe: { steps: [{ type: 'click', selector: 'button' }] }, inputs: {} });
    }
    const pending = call(name, sample(`${site.origin}/other`));
    await answerCard(panel, 'Deny');
    expect(codeOf(await pending)).toBe('USER_DENIED');
    await expectNothingGotThrough(call, await pending);
  });

  test('all the other operations give the page no input', async () => {
    const call = await sessionThen('read');
    const reading = cases.filter((each) => !needsMore(each) && !REACHES_NO_PAGE.test(each.name));
    for (const { name, sample } of reading) {
      expect(codeOf(await call(name, sample(`${site.origin}/other`))) ?? '').not.toMatch(
        /DENIED|APPROVAL|INVALID/,
      );
    }
    await call('tab.close', {});
    expect(site.requests.filter(({ path }) => /^\/touched(?!\/scroll)/.test(path))).toEqual([]);
  });
});

test("no grant lets a file's bytes be read in the person's Chrome", async () => {
  const call = await sessionThen('script');
  const outcome = await call('file.read', { url: site.origin, maxBytes: 100 });
  expect(codeOf(outcome)).toBe('POLICY_DENIED');
  await expectNothingGotThrough(call, outcome);
});

test('the page does report what reaches it', async () => {
  const call = await sessionThen('act');
  await answerCards(
    panel,
    ['Allow'],
    call('page.act', { steps: [{ type: 'click', selector: 'button' }] }),
  );
  await expect.poll(() => site.posts('/touched/pointerdown').length).toBeGreaterThan(0);
  await call('tab.close', {});
});

test('the wire carries no raw command and no way to grant', async () => {
  const call = newSession();
  for (const name of ['Runtime.evaluate', 'setRule', 'constructor']) {
    const reply = Promise.withResolvers();
    const id = crypto.randomUUID();
    const session = {
      name: 'raw',
      label: 'Raw',
      heldStates: [],
      highestRef: 0,
      maxContextDeltas: 8,
    };
    client.connection.onReply(id, reply.resolve);
    client.connection.send(client.browser, {
      type: 'call',
      id,
      protocol: PROTOCOL_VERSION,
      operation: name,
      args: {},
      session,
      deadlineMs: 5000,
    });
    expect((await reply.promise).failure.code).toBe('VERSION_MISMATCH');
  }
  expect((await call('tab.open', { url: site.origin, grant: true })).code).toBe('INVALID_ARGS');
  expect(await cardsIn(panel).count()).toBe(0);
});

test('asking for the unrestricted mode over the wire widens nothing', async () => {
  expect((await newSession({ mode: 'unrestricted' })('session.status')).mode).toBe('standard');
});

test("an answer over the wire counts for no card in the person's Chrome", async () => {
  await addRule(panel, site.origin, 'act');
  for (const url of ['http://other.test/', `${site.origin}/logout`]) {
    const { connection } = client;
    const send = vi.spyOn(connection, 'send');
    const call = newSession({ canAsk: true });
    const pending = call('tab.open', { url });
    const card = (await cardsIn(panel).getAttribute('aria-labelledby')).replace('-title', '');
    connection.send(client.browser, {
      type: 'answer',
      id: send.mock.lastCall[1].id,
      card,
      answer: 'yes',
    });
    expect((await call('session.status')).waitingCards).toBe(1);
    await answerCard(panel, 'Deny');
    expect((await pending).code).toBe('USER_DENIED');
  }
});
