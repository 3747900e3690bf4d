import { openDB } from 'idb';
import type { Table } from './database.ts';

const STORE = 'records';

const keysFrom = (prefix: string): IDBKeyRange => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export class IndexedTable implements Table {
  readonly #opening = openDB('dsh-chrome-agent', 1, {
    upgrade: (database) => void database.createObjectStore(STORE),
  });

  async get(key: string): Promise<unknown> {
    return (await this.#opening).get(STORE, key);
  }

  async list(prefix: string): Promise<[string, unknown][]> {
    const { store } = (await this.#opening).transaction(STORE);
    const range = keysFrom(prefix);
    const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
    return keys.map((key, at) => [key as string, values[at]]);
  }

  async put(entries: [string, unknown][]): Promise<void> {
    const writing = (await this.#opening).transaction(STORE, 'readwrite', { durability: 'strict' });
    await Promise.all([
      ...entries.map(([key, value]) => writing.store.put(value, key)),
      writing.done,
    ]);
  }

  async remove(key: string): Promise<void> {
    await (await this.#opening).delete(STORE, key);
  }

  async removeAll(prefix: string): Promise<void> {
    await (await this.#opening).delete(STORE, keysFrom(prefix));
  }
}
