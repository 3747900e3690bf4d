import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { writeFile } from 'atomically';
import pLimit from 'p-limit';
import { messageOf } from '../../bridge/protocol/errors.ts';
import type { Format } from '../../bridge/protocol/formats.ts';
import type { Settings } from '../config/config.ts';
import { readStored } from '../files/storage.ts';
import { type Limits, LIMITS_FILE, limitsIn, writeLimits } from './limits.ts';

const PAGE_FILE = /^(\d+(?:-\w+)?)\.json$/;

/** The names of the observations that a session's folder holds, the oldest first. */
export async function namesIn(folder: string): Promise<string[]> {
  const files = await readdir(folder).catch(() => []);
  return files
    .flatMap((file) => PAGE_FILE.exec(file)?.[1] ?? [])
    .sort((a, b) => parseInt(a) - parseInt(b));
}

/** A session's folder. An observation that is not to be written, or cannot be, stays in memory. */
export class SessionFolder {
  readonly folder: string;
  readonly settings: Settings;
  readonly #owner: string;
  readonly #unwritten = new Map<string, object>();
  readonly #inTurn = pLimit(1);
  #writtenLimits: Limits | undefined;

  constructor(folder: string, settings: Settings, owner: string) {
    this.folder = folder;
    this.settings = settings;
    this.#owner = owner;
  }

  get usesDisk(): boolean {
    return this.settings.config.evidence === 'disk';
  }

  /** Returns its size. No call waits for the disk. */
  put(name: string, value: object, isPrivate: boolean): number {
    const text = JSON.stringify(value);
    this.#unwritten.set(name, value);
    if (this.usesDisk && !isPrivate) this.#queue(() => this.#write(name, text));
    return Buffer.byteLength(text);
  }

  async get<T>(name: string, format: Format<T>): Promise<T | undefined> {
    const unwritten = this.#unwritten.get(name);
    if (unwritten) return unwritten as T;
    // A search reads thousands, and must leave the host room to breathe.
    await setImmediate();
    return readStored(this.#pathOf(name), format);
  }

  remove(name: string): void {
    this.#unwritten.delete(name);
    this.#queue(() => rm(this.#pathOf(name), { force: true }));
  }

  flush(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  /** Before anything is written to the folder. */
  async stateLimits(): Promise<void> {
    const limits = limitsIn(this.settings, this.#owner);
    const isStated = isDeepStrictEqual(limits, this.#writtenLimits);
    if (isStated && existsSync(join(this.folder, LIMITS_FILE))) return;
    await writeLimits(this.folder, limits);
    this.#writtenLimits = limits;
  }

  #pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }

  async #write(name: string, text: string): Promise<void> {
    if (!this.#unwritten.has(name)) return;
    await this.stateLimits();
    await writeFile(this.#pathOf(name), text, { mode: 0o600, fsync: false });
    this.#unwritten.delete(name);
  }

  #queue(work: () => Promise<void>): void {
    this.#inTurn(work).catch((error: unknown) => {
      const { warnings } = this.settings;
      const start = 'Evidence could not be written';
      if (!warnings.some((each) => each.startsWith(start))) {
        warnings.push(`${start}: ${messageOf(error)}`);
      }
    });
  }
}
