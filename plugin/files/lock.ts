import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { isSystemError } from '../../bridge/system-error.ts';

/** Time enough for whoever has made the file to write its id there. */
const FRESH_MS = 2000;

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks, on Windows too.
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return isSystemError(error, 'EPERM');
  }
}

/** Returns the function that unlocks, or undefined while a living process holds the lock. */
export async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  for (;;) {
    try {
      await writeFile(path, String(process.pid), { flag: 'wx' });
      return () => rm(path, { force: true });
    } catch (error) {
      if (!isSystemError(error, 'EEXIST')) throw error;
    }
    const [owner, { mtimeMs = 0 } = {}] = await Promise.all([
      readFile(path, 'utf8').catch(() => ''),
      stat(path).catch(() => undefined),
    ]);
    if (owner === '' ? Date.now() - mtimeMs < FRESH_MS : isAlive(Number(owner))) return undefined;
    await rm(path, { force: true });
  }
}
