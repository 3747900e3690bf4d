import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { EXTENSION_ID } from '../../bridge/protocol/installation.ts';
import { startAgent } from '../support/agent.ts';
import { answerCard, OwnChrome, showView } from '../support/chrome.ts';
import { pairedHome } from '../support/home.ts';
import { cli, mustRun } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

test("the store's zip holds no secret, and works under its own id once paired by code", async () => {
  const [home, folder, site] = [
    await pairedHome(thisTest),
    await tempFolder(thisTest),
    await serveSite(thisTest, 'a.test'),
  ];
  const [zip, tarball] = (
    await mustRun(process.execPath, [join(PACKAGE_ROOT, 'scripts/release.js'), folder])
  ).stdout
    .trim()
    .split('\n');
  const files = unzipSync(readFileSync(zip));
  expect(Object.keys(files).filter((name) => /pairing|launch/.test(name))).toEqual([]);
  // Every page that the agent opens parses this script, and a stray import can double it.
  expect(files['extension/content/index.js'].length).toBeLessThan(250_000);
  const packed = (await mustRun('tar', ['tzf', tarball])).stdout.trim().split('\n');
  expect(
    packed
      .filter((name) => !/^package\/(dist|docs)\//.test(name) || name.includes('.test.'))
      .sort(),
  ).toEqual(
    [
      'CHANGELOG.md',
      'LICENSE',
      'README.md',
      'README.zh-CN.md',
      'cordis.patch.yml',
      'package.json',
    ].map((name) => `package/${name}`),
  );

  const readme = readFileSync(join(PACKAGE_ROOT, 'README.md'), 'utf8');
  const links = [...readme.matchAll(/(?:\]\(|src=")(?!https:)([^)"#]+)/g)].map(
    ([, path]) => `package/${path}`,
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((link) => !packed.includes(link))).toEqual([]);

  for (const [name, bytes] of Object.entries(files)) {
    writeFileSync(join(folder, 'loaded', name), bytes, { fsync: false });
  }
  const chrome = await OwnChrome.start(thisTest, undefined);
  const { id } = await chrome.loadExtension(join(folder, 'loaded'));
  expect(id).not.toBe(EXTENSION_ID);
  const { stdout } = await cli(
    ['setup', '--no-plugin', '--wait', '0', '--extension-id', id],
    home.env,
  ).finished;
  const panel = await (await chrome.context()).newPage();
  await panel.goto(`chrome-extension://${id}/extension/panel/index.html`);
  await showView(panel, 'Settings');
  await panel.locator('#pairingCode').fill(/dsh1\..*\.end/.exec(stdout)[0]);
  await panel.keyboard.press('Enter');
  const pending = (await startAgent(thisTest, { env: home.env })).open(site.origin);
  await answerCard(panel, 'Once');
  expect(await pending).toContain('Received');
});
