import { readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import type { MarkedSites } from '../../bridge/protocol/messages.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Settings } from '../config/config.ts';
import { Evidence } from './evidence.ts';
import { limitsIn } from './limits.ts';
import { hashOf, purgeFolder, withNewMarks } from './purge.ts';
import { SessionFolder } from './session-folder.ts';
import { sweep } from './sweep.ts';

export type HostKind = 'dsh' | 'cli';

/** The evidence of every session, running or not. */
export class EvidenceStore {
  readonly #settings: Settings;
  readonly #root: string;
  readonly #hostKind: HostKind;
  /** By folder. */
  readonly #live = new Map<string, Evidence>();
  /** By browser, as last told. */
  readonly #sensitive = new Map<string, string[]>();
  readonly #inTurn = pLimit(1);

  constructor(settings: Settings, hostKind: HostKind, root = join(stateDirectory(), 'evidence')) {
    this.#settings = settings;
    this.#root = root;
    this.#hostKind = hostKind;
  }

  of(session: string): Evidence {
    const folder = this.#folderOf(session);
    const evidence =
      this.#live.get(folder) ??
      new Evidence(new SessionFolder(folder, this.#settings, this.#owner));
    this.#live.set(folder, evidence);
    return evidence;
  }

  release(session: string): void {
    this.#live.delete(this.#folderOf(session));
  }

  purge(browserId: string, sites: MarkedSites): Promise<void> {
    return this.#inTurn(async () => {
      // Another process may have seen to the files already, but not to what this one holds.
      const known = this.#sensitive.get(browserId) ?? sites.sensitive;
      const sensitive = sites.sensitive.filter((site) => !known.includes(site));
      this.#sensitive.set(browserId, sites.sensitive);
      for (const evidence of this.#live.values()) await evidence.purge({ ...sites, sensitive });
      await withNewMarks(this.#root, browserId, sites, async (fresh) => {
        const all = [...fresh.blocked, ...fresh.sensitive];
        for (const folder of all.length > 0 ? await this.#folders() : []) {
          await purgeFolder(folder, all);
        }
      });
    });
  }

  clear(): Promise<void> {
    return this.#inTurn(async () => {
      for (const evidence of this.#live.values()) await evidence.clear();
      await rm(this.#root, { recursive: true, force: true });
    });
  }

  sweep(): Promise<void> {
    // The command line has many configs, so none of them can claim a folder from before limits were stated.
    const isOwn = (folder: string): boolean =>
      this.#hostKind === 'dsh' && basename(folder).startsWith('dsh-');
    return this.#inTurn(async () =>
      sweep(await this.#folders(), limitsIn(this.#settings, this.#owner), isOwn),
    );
  }

  get #owner(): string {
    return hashOf(`${this.#hostKind} ${this.#settings.source ?? ''}`);
  }

  #folderOf(session: string): string {
    return join(this.#root, `${this.#hostKind}-${hashOf(session)}`);
  }

  async #folders(): Promise<string[]> {
    const entries = await readdir(this.#root, { withFileTypes: true }).catch(() => []);
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(this.#root, name));
  }
}
