import {
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { LAUNCH_FLAGS, launchAgent, startAgent } from '../support/agent.ts';
import { configFile, pairedHome } from '../support/home.ts';
import { cli } from '../support/processes.ts';
import { thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

const PAGE = Array.from({ length: 10 }, (_, index) => `<p>Price ${index}.50`).join('');
const STEPS = { url: 'https://a.test/', steps: [{ type: 'extract' }] };

async function setUp(config = {}) {
  const [home, site] = [
    await pairedHome(thisTest),
    await serveSite(thisTest, 'a.test', { '/': PAGE }),
  ];
  const flags = ['--session', 'kept', '--config', await configFile(config)];
  const start = (...more) => launchAgent(thisTest, [site], [...flags, ...more], { env: home.env });
  /** Returns the function that records the price of that index. */
  const reading = async (agent) => {
    const [observationId] = /tab\d+-dom[\d.]+\d/.exec(await agent.open(site.origin));
    return (index) =>
      agent.call('evidence.record_facts', {
        records: [
          {
            recordId: `item${index}`,
            fields: [{ name: 'price', sourceRef: { observationId, query: `${index}.50` } }],
          },
        ],
      });
  };
  const state = stateDirectory(home.path);
  return {
    home,
    site,
    state,
    start,
    reading,
    files: (pattern) => globSync(pattern, { cwd: state }).map((path) => join(state, path)),
  };
}

function cut(path) {
  truncateSync(path, Math.floor(statSync(path).size / 2));
  return readFileSync(path, 'utf8');
}

const copyNamedIn = (text) =>
  readFileSync(/set aside (?:as|in) (.*unreadable-\w+)/.exec(text)[1], 'utf8');

test('a fact is on disk when it is said to be recorded', async () => {
  const { start, reading } = await setUp();
  for (const index of [1, 2, 3]) {
    const agent = await start();
    const record = await reading(agent);
    expect(await record(index)).toMatch(/^Recorded/);
    process.kill(agent.pid, 'SIGKILL');
  }
  expect((await (await start()).call('evidence.recall')).match(/item\d/g)).toHaveLength(3);
});

test('two processes on one session keep all their facts and pages', async () => {
  const { start, reading } = await setUp();
  const agents = [await start(), await start()];
  const records = await Promise.all(agents.map(reading));
  await Promise.all(Array.from({ length: 10 }, (_, index) => records[index % 2](index)));
  await Promise.all(agents.map(({ client }) => client.close()));
  const next = await start();
  expect((await next.call('evidence.recall')).match(/item\d/g)).toHaveLength(10);
  expect((await next.call('evidence.recall', { mode: 'bundles' })).match(/-dom\d/g)).toHaveLength(
    2,
  );
});

test('saves and policy changes at once lose nothing, in one process or two', async () => {
  const { start, files } = await setUp({
    automationAssets: { maxDrafts: 99, maxModelDraftWritesPerSession: 99 },
  });
  const agents = [await start(), await start()];
  const saves = Array.from({ length: 40 }, (_, index) =>
    agents[index % 4 === 0 ? 1 : 0].call('automation.develop', {
      action: 'save',
      name: `Job ${index >> 1}`,
      ...STEPS,
    }),
  );
  for (const text of await Promise.all(saves)) expect(text).toContain('revision 1');
  expect(files('recipes/*')).toHaveLength(40);

  const limits = [{ burst: 1 }, { maxDepth: 1 }, { retryLimit: 1 }, { maxConcurrency: 1 }];
  await Promise.all(
    limits.map((each, index) =>
      agents[index % 2].call('runtime.set_usage_policy', { ...each, reason: 'Slow site' }),
    ),
  );
  expect(JSON.parse(await agents[0].call('inspect.policy'))).toMatchObject({
    revision: 4,
    usagePolicy: Object.assign({}, ...limits),
  });
});

test.each([
  ['cut', cut, 'damaged'],
  [
    'newer',
    (path) => (writeFileSync(path, '{"format":9}'), '{"format":9}'),
    'from a newer release',
  ],
])('a %s ledger is set aside and named', async (_name, spoil, cause) => {
  const { start, reading, files } = await setUp();
  const first = await start();
  await (
    await reading(first)
  )(1);
  await first.client.close();
  const spoilt = spoil(files('evidence/*/ledger.json')[0]);

  const agent = await start();
  const record = await reading(agent);
  const refusal = await record(2);
  expect(refusal).toMatch(new RegExp(`^ACTION_FAILED: .*ledger.json is ${cause}`));
  expect(await record(2)).toMatch(/^Recorded 1/);
  expect([
    copyNamedIn(refusal),
    copyNamedIn(await (await start()).call('evidence.recall')),
  ]).toEqual([spoilt, spoilt]);
});

test('a cut policy brings back no profile, and only the person can replace it', async () => {
  const storageStatePath = await configFile({ cookies: [] });
  const { start, state, site } = await setUp({
    authProfiles: { old: { storageStatePath, allowedDomains: ['a.test'] } },
  });
  const agent = await start();
  await agent.call('runtime.remove_auth_profile', { id: 'old', reason: 'Not needed' });
  const spoilt = cut(join(state, 'policy.json'));
  const refusal = await agent.call('target.open', { url: site.origin, authProfile: 'old' });
  expect(refusal).toMatch(/^POLICY_DENIED: .*policy.json is damaged/);
  expect(await agent.call('runtime.status')).toContain('policy.json is damaged');
  expect(await agent.call('runtime.reset_policy', { reason: 'To go on' })).toMatch(
    /^APPROVAL_UNAVAILABLE/,
  );
  const free = await start('--mode', 'unrestricted');
  expect(await free.call('runtime.reset_policy', { reason: 'To go on' })).toMatch(/^Revision 1/);
  expect(copyNamedIn(refusal)).toBe(spoilt);
});

test("a cut session file does not turn a session to the person's Chrome", async () => {
  const { home, files } = await setUp();
  const call = (...args) => cli(['call', ...args], home.env).finished;
  thisTest.defer(() => call('--end'));
  await call('runtime.status', ...LAUNCH_FLAGS, '--idle', '1');
  cut(files('sessions/*.json')[0]);
  expect(await call('runtime.status')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/is damaged[^]*call --end/),
  });
});

test('each archive keeps its own limits, and an export stays', async () => {
  const { home, start, reading, files, state } = await setUp({ evidenceMaxDays: 30 });
  const agent = await start();
  await (
    await reading(agent)
  )(1);
  await agent.call('evidence.recall', { saveAs: 'csv', filename: 'prices' });
  await agent.client.close();
  const afterDays = async (days) => {
    const then = new Date(Date.now() - days * 86_400_000);
    for (const path of files('{evidence,output}/**/*.*')) utimesSync(path, then, then);
    const other = await startAgent(thisTest, { env: home.env });
    await other.call('evidence.recall', { saveAs: 'json' });
    await other.client.close();
    return files('evidence/*/{ledger,[0-9]*}.json').length;
  };
  expect([await afterDays(10), await afterDays(31)]).toEqual([2, 0]);
  expect(readFileSync(join(state, 'output', 'prices.csv'), 'utf8')).toContain('1.50');
});

describe('a config', () => {
  const statusWith = async (bytes) => {
    const [home, path] = [await pairedHome(thisTest), await configFile({})];
    writeFileSync(path, bytes);
    return cli(['run', 'none', '--config', path], home.env).finished;
  };

  test.each([
    [Buffer.from('downloadDir: ~/Téléchargements', 'latin1'), 'it is not UTF-8 text'],
    [
      Buffer.from('\ufeffautomationAssets:\r\n  enabled: false', 'utf16le'),
      'has turned the library of recipes off',
    ],
    ['automationAssets:\n  enabeld: false', 'Unrecognized key: "enabeld"'],
  ])('is read right, or refused with its cause', async (bytes, message) => {
    expect((await statusWith(bytes)).stderr).toContain(message);
  });

  test('of DSH restricts the command line too, and an edit reaches a session that runs', async () => {
    const { home, site } = await setUp();
    const patch = join(home.path, 'profiles', 'web', 'cordis.patch.yml');
    const path = await configFile({ automationMode: 'relaxed' });
    const call = (...args) => cli(['call', ...args], home.env).finished;
    const click = async () => (await call('act.click', '{"selector":"button"}')).stdout;
    thisTest.defer(() => call('--end'));
    mkdirSync(dirname(patch), { recursive: true });
    writeFileSync(patch, '- id: chrome-agent\n  config:\n    evidence: memory\n');
    await call(
      'target.open',
      JSON.stringify({ url: site.page(COUNTER_PAGE) }),
      ...LAUNCH_FLAGS,
      '--allow',
      site.origin,
      '--config',
      path,
    );
    expect(await click()).toMatch(/^Ran/);
    writeFileSync(path, 'automationMode: read-only');
    expect(await click()).toMatch(/^POLICY_DENIED: The mode is read-only/);
    writeFileSync(path, '');
    writeFileSync(
      patch,
      '- id: chrome-agent\n  config:\n    automationMode: read-only\n    evidence: memory\n',
    );
    expect(await click()).toMatch(/^POLICY_DENIED: The mode is read-only/);
    expect([
      site.posts('/click').length,
      existsSync(join(stateDirectory(home.path), 'evidence')),
    ]).toEqual([1, false]);
  });
});
