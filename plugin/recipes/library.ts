import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { MEBIBYTE } from '../../bridge/protocol/files.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Config } from '../engine/config.ts';
import { cleanFileName } from '../files/file-names.ts';
import { readJsonFile } from '../files/json-file.ts';
import { type Asset, assetSchema, idSchema } from './assets.ts';

/** One JSON file for each recipe, replaced whole or not at all. */
export class Library {
  readonly folder: string;

  constructor({ automationAssets }: Config) {
    if (!automationAssets.enabled || automationAssets.persistenceMode === 'off') {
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
    if (existsSync(path)) return { ...(await readJsonFile(path, assetSchema, MEBIBYTE)), id };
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

  freeId(name: string): string {
    const words = name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-');
    const slug = [...(words ?? 'recipe')].slice(0, 40).join('');
    // Windows keeps some names for devices.
    const stem = cleanFileName(`${slug}.json`) === `${slug}.json` ? slug : `recipe-${slug}`;
    let id = stem;
    for (let count = 2; existsSync(this.pathOf(id)); count += 1) id = `${stem}-${count}`;
    return id;
  }

  async put(asset: Asset): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(
      this.pathOf(asset.id),
      `${JSON.stringify(assetSchema.parse(asset), null, 2)}\n`,
      { mode: 0o600 },
    );
  }

  async remove(id: string): Promise<void> {
    await rm(this.pathOf(id));
  }
}
