import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import type { z } from 'zod';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { decode } from '../../bridge/protocol/messages.ts';
import type { Settings } from '../engine/config.ts';

/** JSON files in an owner-only folder. What is not to be written, or cannot be, stays in memory. */
export class Shelf {
  readonly #folder: string;
  readonly #settings: Settings;
  readonly #unwritten = new Map<string, string>();
  #writing: Promise<void> = Promise.resolve();

  constructor(folder: string, settings: Settings) {
    this.#folder = folder;
    this.#settings = settings;
  }

  /** Returns its size. No call waits for the disk. */
  put(name: string, value: unknown): number {
    const text = JSON.stringify(value);
    this.#unwritten.set(name, text);
    if (this.#settings.config.evidence === 'disk') this.#queue(() => this.#write(name, text));
    return Buffer.byteLength(text);
  }

  async get<T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const text =
      this.#unwritten.get(name) ??
      (await readFile(this.#pathOf(name), 'utf8').catch(() => undefined));
    return decode(schema, text);
  }

  async writtenNames(): Promise<string[]> {
    const files = await readdir(this.#folder).catch(() => []);
    return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
  }

  remove(name: string): void {
    this.#unwritten.delete(name);
    this.#queue(() => rm(this.#pathOf(name), { force: true }));
  }

  flush(): Promise<void> {
    return this.#writing;
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${name}.json`);
  }

  async #write(name: string, text: string): Promise<void> {
    if (this.#unwritten.get(name) !== text) return;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(this.#pathOf(name), text, { mode: 0o600, fsync: false });
    if (this.#unwritten.get(name) === text) this.#unwritten.delete(name);
  }

  #queue(work: () => Promise<void>): void {
    this.#writing = this.#writing.then(work).catch((error: unknown) => {
      const { warnings } = this.#settings;
      const start = 'Evidence could not be written';
      if (!warnings.some((each) => each.startsWith(start))) {
        warnings.push(`${start}: ${messageOf(error)}`);
      }
    });
  }
}
