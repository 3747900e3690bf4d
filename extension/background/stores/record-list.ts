import type { Format } from '../../../bridge/protocol/formats.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { Database } from '../platform/database.ts';

/** Records of one kind, all in memory and each stored by itself. What belongs to one goes when it does. */
export class RecordList<T extends { format: number; id: string }> {
  readonly changes: Changes;
  readonly #byId = new Map<string, T>();
  readonly #database: Database;
  readonly #name: string;
  readonly #format: Format<T>;
  readonly #lastingOf: ((record: T) => T | undefined) | undefined;

  /** `lastingOf` gives what is kept of a record that must not outlive Chrome whole. */
  constructor(
    database: Database,
    name: string,
    format: Format<T>,
    changes: Changes,
    lastingOf?: (record: T) => T | undefined,
  ) {
    this.#lastingOf = lastingOf;
    this.#database = database;
    this.#name = name;
    this.#format = format;
    this.changes = changes;
  }

  get all(): T[] {
    return [...this.#byId.values()];
  }

  async load(): Promise<void> {
    for (const record of await this.#database.readAll(`${this.#name}:`, this.#format)) {
      this.#byId.set(record.id, record);
    }
  }

  find(id: string): T | undefined {
    return this.#byId.get(id);
  }

  /** It shows at once, and is on disk when this resolves. */
  async put(record: T): Promise<void> {
    this.#byId.set(record.id, record);
    this.changes.notify();
    await this.#database.write(`${this.#name}:${record.id}`, record, this.#lastingOf?.(record));
  }

  /** Does nothing for one that has been removed. */
  async update(id: string, change: Partial<T>): Promise<void> {
    const record = this.#byId.get(id);
    if (record) await this.put({ ...record, ...change });
  }

  async remove(id: string): Promise<void> {
    this.#byId.delete(id);
    this.changes.notify();
    await this.#database.remove(`${this.#name}:${id}`);
    await this.#database.removeAll(partKey(id, ''));
  }
}

/** The key of something that belongs to a record, and is read only when it is needed. */
export const partKey = (id: string, part: string): string => `part:${id}:${part}`;
