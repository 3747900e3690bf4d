import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeFile } from 'atomically';
import { packTar, type TarEntry } from 'modern-tar';
import { PACKAGE, PACKAGE_ROOT } from '../../bridge/package-info.ts';

/** pnpm refuses a package that wants to run something, and the built one has no need to. */
const BUILD_FIELDS = ['scripts', 'devDependencies', 'allowScripts'];

function entry(path: string, body: Buffer): TarEntry {
  const name = `package/${path.replaceAll(sep, '/')}`;
  return { header: { name, size: body.length, mode: 0o644, mtime: new Date(0) }, body };
}

async function entriesUnder(path: string): Promise<TarEntry[]> {
  const source = join(PACKAGE_ROOT, path);
  if ((await stat(source)).isFile()) return [entry(path, await readFile(source))];
  const entries: TarEntry[] = [];
  for (const name of (await readdir(source)).sort()) {
    entries.push(...(await entriesUnder(join(path, name))));
  }
  return entries;
}

/**
 * Packs this very package into the state directory, where it stays for pnpm's later installs.
 * pnpm knows a tarball by its path, so the name holds a hash of the content.
 */
export async function packPlugin(stateDir: string): Promise<string> {
  const manifest = Object.entries(PACKAGE).filter(([field]) => !BUILD_FIELDS.includes(field));
  const contents = await Promise.all([...PACKAGE.files, 'README.md', 'LICENSE'].map(entriesUnder));
  const tar = await packTar([
    entry('package.json', Buffer.from(JSON.stringify(Object.fromEntries(manifest), null, 2))),
    ...contents.flat(),
  ]);
  const hash = createHash('sha256').update(tar).digest('hex').slice(0, 12);
  const path = join(stateDir, 'packages', `${PACKAGE.name}-${PACKAGE.version}-${hash}.tgz`);
  await writeFile(path, gzipSync(tar));
  return path;
}
