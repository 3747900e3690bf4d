// Locks of the operating system. A process that dies lets go of its own, so none is ever stale.
import { mkdir, open, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSystemError } from '../../bridge/system-error.ts';

const RETRY_MS = 10;
const WAIT_MS = 30_000;

export type Unlock = () => Promise<void>;

/** Undefined while someone else, in this process or another, holds the lock on `path`. */
export async function tryLock(path: string): Promise<Unlock | undefined> {
  const system = await import('fs-native-extensions');
  const lockPath = `${path}.lock`;
  for (;;) {
    const file = await open(lockPath, 'a+', 0o600);
    if (!system.tryLock(file.fd)) return file.close().then(() => undefined);
    const [held, named] = await Promise.all([
      file.stat({ bigint: true }),
      stat(lockPath, { bigint: true }).catch(() => undefined),
    ]);
    if (held.ino === named?.ino) {
      return () => rm(lockPath, { force: true }).finally(() => file.close());
    }
    // Its last holder deleted it between our opening and our locking.
    await file.close();
  }
}

export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const end = Date.now() + WAIT_MS;
  for (;;) {
    const unlock = await tryLock(path).catch((error: unknown) => {
      // Windows answers so while the last holder's file is being deleted.
      if (!isSystemError(error, 'EPERM') || Date.now() > end) throw error;
    });
    if (unlock) return Promise.resolve().then(work).finally(unlock);
    if (Date.now() > end) throw new Error(`Another process has been holding ${path} for too long.`);
    await sleep(RETRY_MS);
  }
}
