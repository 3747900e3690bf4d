import { chmod, mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import semver from 'semver';
import { BUILT_EXTENSION } from './package-info.ts';
import { BrowserError } from './protocol/errors.ts';
import { type Build, BUILD_FILE, buildSchema } from './protocol/installation.ts';
import { decode } from './protocol/messages.ts';
import { stagedExtension } from './state-directory.ts';

export async function readBuild(folder: string): Promise<Build | undefined> {
  const text = await readFile(join(folder, BUILD_FILE), 'utf8').catch(() => undefined);
  return decode(buildSchema, text);
}

export async function packagedBuild(): Promise<Build> {
  const build = await readBuild(BUILT_EXTENSION);
  if (build) return build;
  throw new BrowserError('CAPABILITY_UNAVAILABLE', `No built extension is in ${BUILT_EXTENSION}.`, {
    hint: 'Reinstall dsh-chrome-agent, or run "npm run build" in a checkout.',
  });
}

/** A copy staged by a newer release is not outdated: an older plugin leaves it alone. */
export function isOutdated(staged: Build | undefined, packaged: Build): boolean {
  if (!staged) return true;
  const order = semver.valid(staged.version)
    ? semver.compare(staged.version, packaged.version)
    : -1;
  return order < 0 || (order === 0 && staged.id !== packaged.id);
}

/** Copies the built extension over whatever is in the folder, which Chrome may have loaded. */
export async function copyExtension(folder: string): Promise<void> {
  await packagedBuild();
  const paths = await readdir(BUILT_EXTENSION, { recursive: true });
  // A running extension reloads when the build file changes, so that file comes last.
  for (const path of [...paths.filter((name) => name !== BUILD_FILE), BUILD_FILE]) {
    const source = join(BUILT_EXTENSION, path);
    if ((await stat(source)).isDirectory()) continue;
    await writeFile(join(folder, path), await readFile(source), { fsync: false });
  }
}

/** Puts the extension in the owner-only state directory, and returns its folder. */
export async function stageExtension(
  stateDir: string,
  when: 'always' | 'outdated',
): Promise<string> {
  const folder = stagedExtension(stateDir);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await chmod(stateDir, 0o700);
  if (when === 'always' || isOutdated(await readBuild(folder), await packagedBuild())) {
    await copyExtension(folder);
  }
  return folder;
}
