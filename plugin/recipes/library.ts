import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Config } from '../config/config.ts';
import { withLock } from '../files/lock.ts';
import { readStored, writeStored } from '../files/storage.ts';
import { type Asset, ASSET_FORMAT, assetSchema, idSchema } from './assets.ts';

/** One JSON file for each recipe, replaced whole or not at all. */
export class Library {
  readonly folder: string;

  constructor({ automationAssets }: Config) {
    if (!automationAssets.enabled) {
      throw new BrowserError(
        'CAPABILITY_UNAVAILABLE',
        'The config has turned the library of recipes off.',
        { hint: 'automation.run_recipe still runs steps.' },
      );
    }
    this.folder = automationAssets.directory ?? join(stateDirectory(), 'recipes');
  }

  pathOf(id: string): string {
    return join(this.folder, `${idSchema.parse(id)}.json`);
  }

  async get(id: string): Promise<Asset> {
    const path = this.pathOf(id);
    // A list reads hundreds, and must leave the host room to breathe.
    await setImmediate();
    try {
      const stored = readStored(path, ASSET_FORMAT);
      if (stored) return { ...stored, id };
    } catch (error) {
      throw new BrowserError('INVALID_ARGS', messageOf(error), {
        hint: 'Ask the user to correct or delete the file.',
      });
    }
    throw new BrowserError(
      'NOT_FOUND',
      `There is no recipe ${JSON.stringify(id)} in ${this.folder}.`,
      {
        hint: 'automation.search with status "all" lists them.',
      },
    );
  }

  /** A file that cannot be read costs only itself. */
  async list(): Promise<{ assets: Asset[]; problems: string[] }> {
    const [assets, problems]: [Asset[], string[]] = [[], []];
    for (const file of (await readdir(this.folder).catch(() => [])).sort()) {
      const id = file.replace(/\.json$/, '');
      if (id === file || !idSchema.safeParse(id).success) continue;
      await this.get(id).then(
        (asset) => assets.push(asset),
        (error: unknown) => problems.push(messageOf(error)),
      );
    }
    return { assets, problems };
  }

  has(id: string): boolean {
    return existsSync(this.pathOf(id));
  }

  /** No other writer, in any process, runs during `work`. What it reads is therefore still so when it writes. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.folder, 'library'), work);
  }

  async put(asset: Asset): Promise<void> {
    await writeStored(this.pathOf(asset.id), assetSchema.parse(asset));
  }

  async remove(id: string): Promise<void> {
    await rm(this.pathOf(id));
  }
}
