import { z } from 'zod';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import { type ChangeKind, keyOfKind, type KindRule, kindRuleSchema } from '../../messages/kinds.ts';
import type { LocalStorage } from '../platform/storage.ts';

const KEY = 'kinds';
const storedSchema = z.object({ format: z.literal(1), rules: z.array(kindRuleSchema) });

/** The person's standing answers about kinds of change. Only they change these. */
export class KindRules {
  readonly changes: Changes;
  #byKey = new Map<string, KindRule>();
  readonly #storage: LocalStorage;

  constructor(storage: LocalStorage, changes: Changes) {
    this.#storage = storage;
    this.changes = changes;
  }

  /** Returns whether what was stored could be read. */
  async load(): Promise<boolean> {
    const none = { format: 1 as const, rules: [] };
    const stored = await this.#storage.read(KEY, { schema: storedSchema }, none);
    this.#byKey = new Map(stored?.rules.map((rule) => [keyOfKind(rule), rule]));
    return stored !== none;
  }

  get all(): KindRule[] {
    return [...this.#byKey.values()];
  }

  answerTo(kind: ChangeKind): KindRule['answer'] | undefined {
    return this.#byKey.get(keyOfKind(kind))?.answer;
  }

  async set(kind: ChangeKind, answer: KindRule['answer']): Promise<void> {
    this.#byKey.set(keyOfKind(kind), { ...kind, answer });
    await this.#save();
  }

  async remove(isOver: (rule: KindRule) => boolean): Promise<void> {
    const gone = this.all.filter(isOver);
    for (const rule of gone) this.#byKey.delete(keyOfKind(rule));
    if (gone.length > 0) await this.#save();
  }

  async #save(): Promise<void> {
    this.changes.notify();
    await this.#storage.write(KEY, { format: 1, rules: this.all });
  }
}
