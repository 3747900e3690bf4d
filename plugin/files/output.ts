import { type FileHandle, mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { isSystemError } from '../../bridge/system-error.ts';
import type { Config } from '../engine/config.ts';

const KEPT_MS = 7 * 24 * 60 * 60_000;

let hasPruned = false;

async function prune(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if (Date.now() - (await stat(path)).mtimeMs > KEPT_MS) await rm(path);
  }
}

/** Makes a file that was not there: a name that is taken gets `-1`, `-2` and so on. */
export async function createFile(
  folder: string,
  fileName: string,
): Promise<{ path: string; file: FileHandle }> {
  const { name, ext } = parse(fileName);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const taken = new Set(await readdir(folder));
    for (let count = 0; ; count += 1) {
      const candidate = count === 0 ? fileName : `${name}-${count}${ext}`;
      if (taken.has(candidate)) continue;
      const path = join(folder, candidate);
      const file = await open(path, 'wx', 0o600).catch((error: unknown) => {
        if (!isSystemError(error, 'EEXIST')) throw error;
      });
      if (file) return { path, file };
    }
  } catch (error) {
    throw new BrowserError(
      'ACTION_FAILED',
      `No file could be made in ${folder}: ${messageOf(error)}`,
      {
        hint: 'Ask the user to make that folder writable, or to name another in the config.',
      },
    );
  }
}

export async function openOutput(
  { outputDir }: Pick<Config, 'outputDir'>,
  fileName: string,
): ReturnType<typeof createFile> {
  const folder = outputDir ?? join(stateDirectory(), 'output');
  // Only our own folder is ours to tidy.
  if (!outputDir && !hasPruned) {
    hasPruned = true;
    await prune(folder).catch(() => undefined);
  }
  return createFile(folder, fileName);
}

/** Saves what is too long for a result, or is no text, and returns its path. */
export async function saveOutput(
  config: Pick<Config, 'outputDir'>,
  fileName: string,
  content: string | Uint8Array,
): Promise<string> {
  const { path, file } = await openOutput(config, fileName);
  try {
    await file.writeFile(content);
  } finally {
    await file.close();
  }
  return path;
}

export function savePicture(config: Config, fileName: string, base64: string): Promise<string> {
  const outputDir = config.snapshotDir ?? config.outputDir;
  return saveOutput({ outputDir }, fileName, Buffer.from(base64, 'base64'));
}
