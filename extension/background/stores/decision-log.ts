import type { Changes } from '../../../bridge/protocol/waiting.ts';
import { ACTIVITY_KEY, type ActivityEntry, activitySchema } from '../../messages/activity.ts';
import type { LocalStorage } from '../platform/storage.ts';
import { loggedEntry, type NewEntry } from './log-text.ts';
import type { TaskLog } from './task-log.ts';

const MAX_ENTRIES = 1000;
const SAVE_AFTER_MS = 100;

/** What the person has decided outside any task: rules, modes and recipes. */
export class DecisionLog {
  readonly changes: Changes;
  entries: ActivityEntry[] = [];
  #isDue = false;
  readonly #storage: LocalStorage;

  constructor(storage: LocalStorage, changes: Changes) {
    this.#storage = storage;
    this.changes = changes;
  }

  /** An earlier release kept its sessions' steps here too. They leave once they are stored as tasks. */
  async load(tasks: TaskLog): Promise<void> {
    const stored = await this.#storage.read(ACTIVITY_KEY, { schema: activitySchema });
    this.entries = stored?.entries ?? [];
    const steps = this.entries.filter(({ session }) => session !== undefined);
    if (steps.length === 0 || !(await tasks.adopt(steps))) return;
    this.entries = this.entries.filter(({ session }) => session === undefined);
    await this.#save();
  }

  add(entry: NewEntry): void {
    if (this.entries.push(loggedEntry(entry)) > MAX_ENTRIES) this.entries.shift();
    if (!this.#isDue) setTimeout(() => void this.#save(), SAVE_AFTER_MS);
    this.#isDue = true;
    this.changes.notify();
  }

  async clear(): Promise<void> {
    this.entries = [];
    this.changes.notify();
    await this.#save();
  }

  async #save(): Promise<void> {
    this.#isDue = false;
    await this.#storage.tryWrite(ACTIVITY_KEY, { format: 1, entries: this.entries });
  }
}
