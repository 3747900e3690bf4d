import { z } from 'zod';
import {
  entrySchema,
  type NewEntry,
  type ReportEntry,
  type RowReport,
  stamped,
} from '../../../bridge/protocol/rows/report.ts';
import type { Run } from '../../messages/runs.ts';
import type { Database } from '../platform/database.ts';
import { partKey } from '../stores/record-list.ts';

const FORMAT = { schema: z.object({ format: z.literal(1), entry: entrySchema.optional() }) };

type Owner = Pick<Run, 'id' | 'isPrivate'>;

/** A table's report in the extension's database. Each row has one record, which a write replaces whole. */
export class StoredReport implements RowReport {
  readonly latest = new Map<string, ReportEntry>();
  readonly hasUnknownCut = false;
  readonly #unwritten = new Set<string>();
  readonly #database: Database;
  readonly #prefix: string;
  readonly #isPrivate: boolean | undefined;

  private constructor(database: Database, { id, isPrivate }: Owner) {
    this.#database = database;
    this.#prefix = partKey(id, 'row:');
    this.#isPrivate = isPrivate;
  }

  static async open(database: Database, run: Owner): Promise<StoredReport> {
    const report = new StoredReport(database, run);
    for (const { entry } of await database.readAllOrFail(report.#prefix, FORMAT)) {
      if (entry) report.latest.set(entry.key, entry);
    }
    return report;
  }

  rename(keys: Map<string, string>): void {
    const moved = [...keys].flatMap(([from, key]) => {
      const entry = this.latest.get(from);
      return entry ? { ...entry, key } : [];
    });
    for (const key of keys.keys()) this.latest.delete(key);
    for (const entry of moved) this.latest.set(entry.key, entry);
    for (const key of [...keys].flat()) this.#unwritten.add(key);
  }

  note(fields: NewEntry): void {
    this.latest.set(fields.key, stamped(fields));
    this.#unwritten.add(fields.key);
  }

  async add(...fields: NewEntry[]): Promise<void> {
    for (const each of fields) this.note(each);
    const keys = [...this.#unwritten];
    await this.#database.writeAll(
      keys.map((key) => {
        const entry = this.latest.get(key);
        const lasting = {
          format: 1,
          entry: entry && { ...entry, outputs: undefined, error: undefined },
        };
        return [this.#prefix + key, { format: 1, entry }, this.#isPrivate ? lasting : undefined];
      }),
    );
    this.#unwritten.clear();
  }

  rewrite(): Promise<void> {
    for (const key of this.latest.keys()) this.#unwritten.add(key);
    return this.add();
  }
}
