import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newPairing } from '../../bridge/pairing.ts';
import { EXTENSION_ID, pairingCode } from '../../bridge/protocol/installation.ts';
import { startAgent } from '../support/agent.ts';
import { OwnChrome, showView } from '../support/chrome.ts';
import { freePort, pairedHome } from '../support/home.ts';
import { cli, start } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';

const statusIn = (panel) => () => panel.getByRole('status').innerText();
const doctor = async (home) => (await cli(['doctor', '--no-plugin'], home.env).finished).stdout;

async function complaintsOf(chrome) {
  const read = `chrome.developerPrivate.getExtensionInfo('${EXTENSION_ID}').then(({ manifestErrors, runtimeErrors, installWarnings }) =>
    [...manifestErrors, ...runtimeErrors, ...installWarnings].map((each) => each.message ?? each))`;
  return chrome.inPage('chrome://extensions', read);
}

test('Chrome has no warning and no error for the extension, with no agent, another program on the port, or an agent', async () => {
  const home = await pairedHome(thisTest);
  const chrome = await OwnChrome.start(thisTest, undefined);
  await chrome.turnOnDeveloperMode();
  await chrome.loadExtension(home.extension);
  const panel = await chrome.panel();
  await expect.poll(statusIn(panel)).toContain('No agent is running');

  const other = createServer((_request, response) => response.end());
  await once(other.listen(home.pairing.port, '127.0.0.1'), 'listening');
  thisTest.defer(() => other.close());
  await expect.poll(statusIn(panel)).toContain(`Another program holds port ${home.pairing.port}`);
  other.close().closeAllConnections();
  await startAgent(thisTest, { env: home.env });
  await expect.poll(statusIn(panel)).toMatch(/^Connected/);
  expect(await complaintsOf(chrome)).toEqual([]);

  await chrome.inWorker('console.error("Canary")');
  await expect.poll(() => complaintsOf(chrome)).toEqual(['Canary']);
});

test('the panel, doctor and the agent each name a wrong pairing code', async () => {
  const home = await pairedHome(thisTest);
  const panel = await (await OwnChrome.start(thisTest, home)).panel();
  await showView(panel, 'Settings');
  const paste = async (pairing) => {
    await panel.getByLabel('Pairing code').fill(pairingCode(pairing));
    await panel.getByRole('button', { name: 'Pair' }).click();
  };
  await paste(newPairing(home.pairing.port));
  expect(await doctor(home)).toMatch(/FAIL +Chrome .*its pairing code is wrong.*\n.*setup --code/);
  const agent = await startAgent(thisTest, { env: home.env });
  expect(await agent.call('target.list')).toMatch(/^NOT_CONNECTED: .*its pairing code is wrong/);
  await expect
    .poll(statusIn(panel))
    .toContain('The pairing code that you pasted is not the agent’s');

  await panel.getByRole('button', { name: 'Forget it' }).click();
  await expect.poll(statusIn(panel)).toMatch(/^Connected/);
  const port = await freePort();
  await paste({ ...home.pairing, port });
  await expect
    .poll(statusIn(panel))
    .toContain(`port ${port}, which your pasted pairing code names`);
});

describe.skipIf(process.platform === 'win32')('setup', () => {
  /** As in the person's own shell, which has none of this project's programs. */
  const PATH = process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter);

  /** A `dsh` that notes its arguments. */
  async function fakeDsh(...folders) {
    const path = join(await tempFolder(thisTest), ...folders, 'dsh');
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, '#!/bin/sh\necho "$@" >> "$0.log"\necho 0.2.2', { mode: 0o755 });
    return { bin: dirname(path), log: () => readFile(`${path}.log`, 'utf8').catch(() => '') };
  }

  const setup = async (home, ...bins) =>
    (
      await cli(['setup', '--wait', '0'], {
        ...home.env,
        PATH: [...bins, process.env.PATH].join(delimiter),
      }).finished
    ).stdout;

  test('in a bare clone ends with commands that start DSH and check it, from any folder', async () => {
    const home = await pairedHome(thisTest);
    const [starting, checking] = (await setup(home)).match(/(?<=^ +)npm .*/gm);
    const options = { cwd: await tempFolder(thisTest), env: { ...home.env, PATH } };
    const web = start('sh', ['-c', `exec ${starting} -- --port 0 --no-open`], {
      ...options,
      detached: true,
    });
    thisTest.defer(() => (process.kill(-web.pid), web.finished));
    await expect.poll(() => web.stdout, { timeout: 60_000 }).toMatch(/http:\/\/127/);
    const [origin] = /http:\/\/127[\d.:]+/.exec(web.stdout);
    await OwnChrome.start(thisTest, home);
    const state = async () => (await (await fetch(`${origin}/chrome-agent/status`)).json()).state;
    await expect.poll(state).toBe('connected');
    expect(await start('sh', ['-c', checking], options).finished).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(starting),
    });
  });

  test("uses the person's own dsh, and not the clone's", async () => {
    const [home, own] = [await pairedHome(thisTest), await fakeDsh()];
    const env = { ...home.env, PATH: [process.env.PATH, own.bin].join(delimiter) };
    expect((await cli(['setup', '--wait', '0'], env).finished).stdout).toMatch(/^ +dsh web$/m);
    expect(await own.log()).toMatch(/^plugin --profile web add \/.*\.tgz$/m);
  });

  test("gives DSH Desktop's profile to Desktop's own command alone", async () => {
    const [home, npms, desktops] = [
      await pairedHome(thisTest),
      await fakeDsh(),
      await fakeDsh('runtime', 'cli', 'bin'),
    ];
    await mkdir(join(home.path, 'profiles', 'desktop'), { recursive: true });
    await writeFile(join(home.path, 'profiles', 'desktop', 'package.json'), '{}');
    expect(await setup(home)).toMatch(/In DSH Desktop, open Plugins[^]*\n +\/.*\.tgz\n/);
    expect((await cli(['doctor'], home.env).finished).stdout).toMatch(
      /FAIL +Plugin +The profile "desktop" has no/,
    );
    // It has no terminal in which to ask whether Desktop has been quit.
    expect(await setup(home, npms.bin, desktops.bin)).toContain('again with "--profile desktop"');
    expect(await desktops.log()).toBe('');
    const env = { ...home.env, PATH: [npms.bin, desktops.bin, process.env.PATH].join(delimiter) };
    const { stdout } = await cli(['setup', '--wait', '0', '--profile', 'desktop'], env).finished;
    expect(stdout).toContain('Open DSH Desktop');
    const addsIn = async ({ log }) => (await log()).match(/--profile \w+ add \//g);
    expect([await addsIn(npms), await addsIn(desktops)]).toEqual([
      ['--profile web add /'],
      ['--profile desktop add /'],
    ]);
  });
});
