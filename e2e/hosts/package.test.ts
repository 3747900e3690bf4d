import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { LAUNCH_FLAGS, RELAXED, startAgent } from '../support/agent.ts';
import { mustRun } from '../support/processes.ts';
import { tempFolder, thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

/** A repository with what is in the work tree now, committed or not. */
async function gitUrl() {
  const cwd = await tempFolder(thisTest);
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const { stdout } = await mustRun('git', listing, { cwd: PACKAGE_ROOT });
  for (const file of stdout
    .split('\0')
    .filter((name) => name && existsSync(join(PACKAGE_ROOT, name)))) {
    await cp(join(PACKAGE_ROOT, file), join(cwd, file));
  }
  const author = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Test']]) {
    await mustRun('git', args, { cwd });
  }
  return `git+${pathToFileURL(cwd)}`;
}

test.each([
  ['the tarball', () => inject('tarball')],
  ['a git URL', gitUrl],
])(
  'installed from %s with no DSH, it serves a launched browser over MCP',
  { timeout: 400_000 },
  async (_source, specOf) => {
    const cwd = await tempFolder(thisTest);
    await writeFile(join(cwd, 'package.json'), '{}');
    // As from a user's shell: without this project's npm settings, or the Node among its packages.
    const inherited = Object.keys(process.env).filter((name) =>
      /^npm_config_(legacy|local|omit|allow)/i.test(name),
    );
    const PATH = process.env.PATH.split(/(?<=[:;])/)
      .filter((entry) => !entry.includes('node_modules'))
      .join('');
    const env = { ...Object.fromEntries(inherited.map((name) => [name, undefined])), PATH };
    await mustRun(
      'npm',
      ['install', '--no-audit', '--no-fund', '--prefer-offline', await specOf()],
      { cwd, env },
    );

    const { packages } = JSON.parse(await readFile(join(cwd, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages).filter((path) => path.includes('@deepseek-ai'))).toEqual([]);
    expect(Object.keys(packages).filter((path) => packages[path].hasInstallScript)).toEqual([]);

    const site = await serveSite(thisTest, 'a.test', { '/': COUNTER_PAGE });
    const agent = await startAgent(thisTest, {
      program: [join(cwd, 'node_modules', '.bin', 'dsh-chrome')],
      env: { PATH },
      flags: [...LAUNCH_FLAGS, ...RELAXED, '--allow', site.origin],
    });
    await agent.open(site.origin);
    await agent.click('Count');
    expect(site.posts('/click')).toHaveLength(1);
  },
);
