import { type FileHandle, mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { isSystemError } from '../../bridge/system-error.ts';
import type { Config } from '../config/config.ts';

const KEPT_MS = 7 * 24 * 60 * 60_000;

const ownFolder = (): string => join(stateDirectory(), 'output');
export const temporaryFolder = (): string => join(ownFolder(), 'temporary');

export async function pruneTemporaryFiles(): Promise<void> {
  for (const name of await readdir(temporaryFolder())) {
    const path = join(temporaryFolder(), name);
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

/** As much of a session as saving needs. */
export interface Saver {
  settings: { config: Pick<Config, 'outputDir' | 'snapshotDir'> };
  hasReadSensitive: boolean;
}

type Content = string | Uint8Array;

export const NO_FILES =
  'This session has read a site that the user marked as sensitive, so it saves no file.';

function chosenFolder({ settings: { config } }: Saver, fileName: string): string | undefined {
  return (/\.(png|jpe?g)$/i.test(fileName) && config.snapshotDir) || config.outputDir;
}

export async function saveIn(folder: string, fileName: string, content: Content): Promise<string> {
  const { path, file } = await createFile(folder, fileName);
  try {
    await file.writeFile(content);
    await file.sync();
  } finally {
    await file.close();
  }
  return path;
}

/** Where a file goes that was asked for. It stays until the person deletes it. */
export function exportFolder(saver: Saver, fileName: string): string {
  if (!saver.hasReadSensitive) return chosenFolder(saver, fileName) ?? ownFolder();
  throw new BrowserError('POLICY_DENIED', NO_FILES, {
    hint: "Give the user the result in your answer, or use the site's own download.",
  });
}

export async function saveExport(
  saver: Saver,
  fileName: string,
  content: Content,
): Promise<string> {
  return saveIn(exportFolder(saver, fileName), fileName, content);
}

/** For what is too long for a result, or is no text. Undefined after a sensitive site was read. */
export async function saveTemporary(
  saver: Saver,
  fileName: string,
  content: Content,
): Promise<string | undefined> {
  if (saver.hasReadSensitive) return undefined;
  return saveIn(chosenFolder(saver, fileName) ?? temporaryFolder(), fileName, content);
}
