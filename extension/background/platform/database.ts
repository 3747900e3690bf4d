import { messageOf } from '../../../bridge/protocol/errors.ts';
import { type Format, upgraded } from '../../../bridge/protocol/formats.ts';
import type { LocalStorage } from './storage.ts';

/** Values by key. A write is on disk when it resolves. */
export interface Table {
  get(key: string): Promise<unknown>;
  /** In the order of their keys. */
  list(prefix: string): Promise<[key: string, value: unknown][]>;
  /** All of them or none. */
  put(entries: [key: string, value: unknown][]): Promise<void>;
  remove(key: string): Promise<void>;
  removeAll(prefix: string): Promise<void>;
}

type Stored = { format: number } & Record<string, unknown>;

/** For what is large, or is read a piece at a time: runs, their rows, schedules and drafts. */
export class Database {
  readonly #table: Table;
  readonly #storage: LocalStorage;

  constructor(table: Table, storage: LocalStorage) {
    this.#table = table;
    this.#storage = storage;
  }

  /** What cannot be read is set aside, where the panel names it. */
  async read<T>(key: string, format: Format<T>): Promise<T | undefined> {
    return this.#checked(key, await this.#table.get(key), format);
  }

  async readAll<T>(prefix: string, format: Format<T>): Promise<T[]> {
    const all: T[] = [];
    for (const [key, stored] of await this.#table.list(prefix)) {
      const value = await this.#checked(key, stored, format);
      if (value !== undefined) all.push(value);
    }
    return all;
  }

  /** For what says that something has been done. To go on without it could do that again, so this throws instead. */
  async readAllOrFail<T>(prefix: string, format: Format<T>): Promise<T[]> {
    return (await this.#table.list(prefix)).map(([, stored]) => {
      try {
        return upgraded(stored, format);
      } catch (error) {
        throw new Error(`The record of what is done is ${messageOf(error)}.`, { cause: error });
      }
    });
  }

  write(key: string, value: Stored): Promise<void> {
    return this.#table.put([[key, value]]);
  }

  writeAll(entries: [key: string, value: Stored][]): Promise<void> {
    return this.#table.put(entries);
  }

  remove(key: string): Promise<void> {
    return this.#table.remove(key);
  }

  removeAll(prefix: string): Promise<void> {
    return this.#table.removeAll(prefix);
  }

  async #checked<T>(key: string, stored: unknown, format: Format<T>): Promise<T | undefined> {
    try {
      return stored === undefined ? undefined : upgraded(stored, format);
    } catch {
      await this.#storage.setAside(key, stored);
      await this.#table.remove(key);
      return undefined;
    }
  }
}
