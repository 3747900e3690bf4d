import { messageOf } from '../../../bridge/protocol/errors.ts';
import { type Format, upgraded } from '../../../bridge/protocol/formats.ts';
import type { Cipher, Encrypted } from './cipher.ts';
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
/** With `lasting`, the value itself is kept only until Chrome closes, and reads as that afterwards. */
type Write = [key: string, value: Stored, lasting?: Stored];

/** For what is large, or is read a piece at a time: runs, their rows, schedules and drafts. */
export class Database {
  readonly #table: Table;
  readonly #storage: LocalStorage;
  readonly #cipher: Cipher;
  #lastChange = Promise.resolve();

  constructor(table: Table, storage: LocalStorage, cipher: Cipher) {
    this.#cipher = cipher;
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
    const all = await this.#table.list(prefix);
    return (await Promise.all(all.map(([, stored]) => this.#decrypted(stored)))).map((stored) => {
      try {
        return upgraded(stored, format);
      } catch (error) {
        throw new Error(`The record of what is done is ${messageOf(error)}.`, { cause: error });
      }
    });
  }

  write(...write: Write): Promise<void> {
    return this.writeAll([write]);
  }

  writeAll(writes: Write[]): Promise<void> {
    const entries = Promise.all(
      writes.map(async ([key, value, lasting]): Promise<[string, Stored]> => [
        key,
        lasting ? { ...lasting, encrypted: await this.#cipher.encrypt(value) } : value,
      ]),
    );
    return this.#inOrder(async () => this.#table.put(await entries));
  }

  remove(key: string): Promise<void> {
    return this.#inOrder(() => this.#table.remove(key));
  }

  removeAll(prefix: string): Promise<void> {
    return this.#inOrder(() => this.#table.removeAll(prefix));
  }

  /** A write that is still being encrypted must not land after a later one. */
  #inOrder(change: () => Promise<void>): Promise<void> {
    return (this.#lastChange = this.#lastChange.then(change, change));
  }

  async #decrypted(stored: unknown): Promise<unknown> {
    const { encrypted } = (stored ?? {}) as { encrypted?: Encrypted };
    return (encrypted && (await this.#cipher.decrypt(encrypted))) ?? stored;
  }

  async #checked<T>(key: string, stored: unknown, format: Format<T>): Promise<T | undefined> {
    try {
      return stored === undefined ? undefined : upgraded(await this.#decrypted(stored), format);
    } catch {
      await this.#storage.setAside(key, stored);
      await this.#table.remove(key);
      return undefined;
    }
  }
}
