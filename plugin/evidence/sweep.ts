import { readdir, rm, rmdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LEDGER_FILE } from './ledger.ts';
import { DAY_MS, type Limits, LIMITS_FILE, readLimits, writeLimits } from './limits.ts';

/** Deletes what is too old, and then the oldest until the rest fits. Facts go last. */
async function apply({ maxDays, maxBytes }: Limits, folders: string[]): Promise<void> {
  const isOld = (time: number): boolean => Date.now() - time > maxDays * DAY_MS;
  const files = [];
  for (const folder of folders) {
    const names = await readdir(folder).catch(() => []);
    const isSpent = names.join() === LIMITS_FILE;
    for (const name of names.filter((each) => each.endsWith('.json'))) {
      const path = join(folder, name);
      const { size = 0, mtimeMs = 0 } = (await stat(path).catch(() => undefined)) ?? {};
      if (name !== LIMITS_FILE) {
        files.push({ path, size, mtimeMs, rank: name === LEDGER_FILE ? 0 : 1 });
      } else if (isSpent && isOld(mtimeMs)) {
        await rm(path)
          .then(() => rmdir(folder))
          .catch(() => undefined);
      }
    }
  }
  let bytes = 0;
  for (const { path, size, mtimeMs } of files.sort(
    (a, b) => a.rank - b.rank || b.mtimeMs - a.mtimeMs,
  )) {
    if (isOld(mtimeMs) || (bytes += size) > maxBytes) await rm(path, { force: true });
  }
}

/**
 * Keeps each folder within its own limits. Those of `own.owner` follow that config's present ones.
 * A folder that states none is left alone, unless `isOwn` claims it.
 */
export async function sweep(
  folders: string[],
  own: Limits,
  isOwn: (folder: string) => boolean,
): Promise<void> {
  const groups = new Map<string, { limits: Limits; folders: string[] }>();
  for (const folder of folders) {
    let limits;
    try {
      limits = readLimits(folder);
    } catch {
      continue;
    }
    const follows = limits ? limits.owner === own.owner : isOwn(folder);
    if (follows && !isDeepStrictEqual(limits, own)) await writeLimits(folder, (limits = own));
    if (!limits) continue;
    const key = JSON.stringify(limits);
    const group = groups.get(key) ?? { limits, folders: [] };
    group.folders.push(folder);
    groups.set(key, group);
  }
  for (const group of groups.values()) await apply(group.limits, group.folders);
}
