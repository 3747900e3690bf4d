// Which rows the earlier runs of a recipe have done.
import { z } from 'zod';
import { type RowMark, rowMarkSchema } from '../../../bridge/protocol/recipes/schema.ts';
import type { Call } from '../access/call.ts';
import type { Database } from '../platform/database.ts';
import { relayOf } from '../sessions/call-state.ts';

const FORMAT = { schema: rowMarkSchema.extend({ format: z.literal(1) }) };

type Store = (marks: RowMark[]) => Promise<void> | void;

const prefixOf = (scope: string): string => `done:${scope}:`;

export function forgetRows(database: Database, scope: string): Promise<void> {
  return database.removeAll(prefixOf(scope));
}

export class RowMarks {
  readonly #states: Map<string, RowMark['state']>;
  readonly #store: Store;
  readonly #atEnd: string[] = [];

  private constructor(marks: RowMark[], store: Store) {
    this.#states = new Map(marks.flatMap(({ key, state }) => (state ? [[key, state]] : [])));
    this.#store = store;
  }

  /** It knows the rows of all the scopes, and adds to the first. A launched browser's caller keeps them instead. */
  static async open(call: Call, scopes: string[], given: RowMark[] = []): Promise<RowMarks> {
    const { database, settings } = call.stores;
    if (settings.launch) {
      return new RowMarks(given, (all) =>
        all.forEach((mark) => relayOf(call.caller)?.tellRowMark(mark)),
      );
    }
    const marks = await Promise.all(
      scopes.map((scope) => database.readAllOrFail(prefixOf(scope), FORMAT)),
    );
    const keyOf = ({ key }: RowMark): string => prefixOf(scopes[0] ?? '') + key;
    return new RowMarks(marks.reverse().flat(), (all) =>
      database.writeAll(all.map((mark) => [keyOf(mark), { format: 1, ...mark }])),
    );
  }

  get(key: string): RowMark['state'] {
    return this.#states.get(key);
  }

  async set(key: string, state: RowMark['state']): Promise<void> {
    await this.#store([{ key, state }]);
    this.#states.set(key, state);
  }

  setAtEnd(key: string): void {
    this.#atEnd.push(key);
  }

  async end(): Promise<void> {
    await this.#store(this.#atEnd.splice(0).map((key) => ({ key, state: 'done' })));
  }
}
