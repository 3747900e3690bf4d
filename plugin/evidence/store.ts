import { createHash } from 'node:crypto';
import { readdir, rm, rmdir, stat } from 'node:fs/promises';
import { join, basename } from 'node:path';
import { z } from 'zod';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Settings } from '../engine/config.ts';
import { DAY_MS } from './archive.ts';
import { Evidence } from './evidence.ts';
import { LEDGER_NAME } from './ledger.ts';
import { Shelf } from './shelf.ts';

const hashOf = (name: string): string =>
  createHash('sha256').update(name).digest('hex').slice(0, 32);

export type Front = 'dsh' | 'cli';

/** The evidence of every session, running or not. */
export class EvidenceStore {
  readonly #settings: Settings;
  readonly #root: string;
  readonly #front: Front;
  /** By folder. */
  readonly #live = new Map<string, Evidence>();
  #chores: Promise<unknown> = Promise.resolve();

  /** DSH and the command line have configs of their own, so each keeps to its own limits. */
  constructor(settings: Settings, front: Front, root = join(stateDirectory(), 'evidence')) {
    this.#settings = settings;
    this.#root = root;
    this.#front = front;
  }

  of(session: string): Evidence {
    const folder = this.#folderOf(session);
    const evidence = this.#live.get(folder) ?? new Evidence(folder, this.#settings);
    this.#live.set(folder, evidence);
    return evidence;
  }

  release(session: string): void {
    this.#live.delete(this.#folderOf(session));
  }

  /** Reading every file takes time, so it is done only for the sites that are newly blocked. */
  purge(browserId: string, sites: string[]): Promise<void> {
    return this.#inTurn(async () => {
      for (const evidence of sites.length > 0 ? this.#live.values() : []) {
        await evidence.purge(sites);
      }
      const marks = new Shelf(this.#root, this.#settings);
      const name = `purged-${hashOf(browserId)}`;
      const done = (await marks.get(name, z.array(z.string()))) ?? [];
      const hashes = sites.map(hashOf);
      if (hashes.join() === done.join()) return;
      for (const folder of hashes.every((hash) => done.includes(hash))
        ? []
        : await this.#folders()) {
        if (!this.#live.has(folder)) await new Evidence(folder, this.#settings).purge(sites);
      }
      marks.put(name, hashes);
      await marks.flush();
    });
  }

  clear(): Promise<void> {
    return this.#inTurn(async () => {
      for (const evidence of this.#live.values()) await evidence.clear();
      await rm(this.#root, { recursive: true, force: true });
    });
  }

  /** Deletes what is too old, and then the oldest until the rest fits. Facts go last. */
  sweep(): Promise<void> {
    return this.#inTurn(async () => {
      const { evidenceMaxBytes, evidenceMaxDays } = this.#settings.config;
      const folders = (await this.#folders()).filter((folder) =>
        basename(folder).startsWith(this.#front),
      );
      const files = [];
      for (const folder of folders) {
        for (const name of await readdir(folder).catch(() => [])) {
          const path = join(folder, name);
          const { size = 0, mtimeMs = 0 } = (await stat(path).catch(() => undefined)) ?? {};
          files.push({ path, size, mtimeMs, rank: name.startsWith(LEDGER_NAME) ? 0 : 1 });
        }
      }
      let bytes = 0;
      for (const { path, size, mtimeMs } of files.sort(
        (a, b) => a.rank - b.rank || b.mtimeMs - a.mtimeMs,
      )) {
        const isOld = Date.now() - mtimeMs > evidenceMaxDays * DAY_MS;
        if (isOld || (bytes += size) > evidenceMaxBytes) await rm(path, { force: true });
      }
      // Only the empty ones can be removed so.
      await Promise.allSettled(
        folders.filter((folder) => !this.#live.has(folder)).map((folder) => rmdir(folder)),
      );
    });
  }

  #folderOf(session: string): string {
    return join(this.#root, `${this.#front}-${hashOf(session)}`);
  }

  async #folders(): Promise<string[]> {
    const entries = await readdir(this.#root, { withFileTypes: true }).catch(() => []);
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(this.#root, name));
  }

  #inTurn(chore: () => Promise<void>): Promise<void> {
    const turn = this.#chores.then(chore);
    this.#chores = turn.catch(() => undefined);
    return turn;
  }
}
