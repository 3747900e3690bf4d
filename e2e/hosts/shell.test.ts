import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { LAUNCH_FLAGS, refIn, RELAXED } from '../support/agent.ts';
import { pairedHome } from '../support/home.ts';
import { cli, isAlive, start } from '../support/processes.ts';
import { thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

async function shell() {
  const [home, site] = [
    await pairedHome(thisTest),
    await serveSite(thisTest, 'a.test', { '/': COUNTER_PAGE }),
  ];
  const call = (...args) =>
    cli(
      [
        'call',
        '--session',
        'mine',
        ...args.map((arg) => (typeof arg === 'object' ? JSON.stringify(arg) : arg)),
      ],
      home.env,
    ).finished;
  thisTest.defer(() => call('--end'));
  return { home, site, call, flags: [...LAUNCH_FLAGS, ...RELAXED, '--allow', site.origin] };
}

test('call keeps tabs, refs and the journal, and its options after it has gone idle', async () => {
  const { site, call, flags } = await shell();
  const { stdout: page } = await call('target.open', { url: site.origin }, ...flags, '--idle', '4');
  const clicked = await call('act.click', { ref: refIn(page, 'button', 'Count') }, '--json');
  expect(JSON.parse(clicked.stdout)).toMatchObject({ ok: true, action: 'act.click' });
  expect(site.posts('/click')).toHaveLength(1);
  expect((await call('automation.develop', { action: 'journal' })).stdout).toContain(
    '"name":"Count"',
  );
  expect((await call('act.click', '{ref')).code).toBe(2);
  expect((await call('target.open', { url: 'http://other.test' })).code).toBe(3);
  expect(await call('target.list', '--launch')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('other browser options'),
  });
  await expect
    .poll(async () => (await call('runtime.status')).stdout, { interval: 6000 })
    .toContain('a launched browser · starts at the first call');
});

test('launch holds a browser for call, until it is interrupted', async () => {
  const { home, site, call, flags } = await shell();
  const launch = cli(['launch', '--session', 'mine', ...flags], home.env);
  thisTest.defer(() => launch.stop());
  await expect.poll(() => launch.stdout).toContain('ready');
  expect((await call('target.open', { url: site.origin })).stdout).toContain('button "Count"');
  await launch.stop();
  expect((await call('runtime.status')).stdout).toContain('starts at the first call');
});

test('a kill during a write leaves the library whole', async () => {
  const home = await pairedHome(thisTest);
  const module = pathToFileURL(join(PACKAGE_ROOT, 'dist/plugin/recipes/library.js'));
  const program = `import { Library } from '${module}';
    const library = new Library({ automationAssets: { enabled: true } });
    for (let revision = 1; ; revision += 1) {
      await library.put({ format: 2, id: 'big', name: 'Big', revision, source: 'x'.repeat(60000) });
      console.log(revision);
    }`;
  for (let round = 0; round < 3; round += 1) {
    const writer = start(process.execPath, ['--input-type=module', '-e', program], {
      env: home.env,
    });
    await expect.poll(() => writer.stdout).toContain('3');
    await writer.stop('SIGKILL');
    expect(
      JSON.parse(readFileSync(join(home.path, 'data/chrome-agent/recipes/big.json'), 'utf8'))
        .source,
    ).toHaveLength(60_000);
  }
});

test('a launched browser leaves no process and no profile after a kill', async () => {
  const { home, flags } = await shell();
  const temp = await mkdtemp(join(tmpdir(), 'k'));
  thisTest.defer(() => rm(temp, { recursive: true, force: true }));
  const launch = cli(['launch', ...flags], { ...home.env, TMPDIR: temp, TEMP: temp });
  await expect.poll(() => launch.stdout).toContain('ready');
  const profiles = () => readdirSync(temp).filter((name) => name.startsWith('dsh-chrome-'));
  const [, pid] = /-(\d+)$/.exec(
    readlinkSync(join(temp, profiles()[0], 'profile', 'SingletonLock')),
  );
  await launch.stop('SIGKILL');
  await expect.poll(profiles).toEqual([]);
  await expect.poll(() => isAlive(Number(pid))).toBe(false);
});
