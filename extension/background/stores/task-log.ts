import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { ActivityEntry } from '../../messages/activity.ts';
import {
  type Task,
  type TaskChange,
  type TaskFile,
  type TaskList,
  taskSchema,
} from '../../messages/tasks.ts';
import type { LocalStorage } from '../platform/storage.ts';
import type { Session } from '../sessions/session.ts';
import type { AccessSettings } from './access-settings.ts';
import { loggedEntry, loggedPath, loggedText, type NewEntry } from './log-text.ts';

const KEY_PREFIX = 'task:';
const MAX_TASKS = 200;
const MAX_PER_LIST = 1000;
/** The worker reads them all at each start. */
const MAX_ITEMS = 12_000;
/** Where a host does not say when a turn ends, a pause this long starts the next task. */
const GAP_MS = 5 * 60_000;
const SAVE_STEP_AFTER_MS = 500;

const sizeOf = ({ sites, changes, files, steps }: Task): number =>
  sites.length + changes.length + files.length + steps.length;

function newTask(facts: Pick<Task, 'id' | 'session' | 'label' | 'chat' | 'startedAt'>): Task {
  const lists = { sites: [], changes: [], files: [], steps: [], dropped: {} };
  return { format: 1, ...facts, lastAt: facts.startedAt, isEnded: false, ...lists };
}

/** A receipt for each task. No agent can read it. */
export class TaskLog {
  readonly changes: Changes;
  /** The oldest first. */
  #tasks: Task[] = [];
  readonly #timers = new Map<Task, { timer: ReturnType<typeof setTimeout>; delayMs: number }>();
  readonly #storage: LocalStorage;
  readonly #settings: AccessSettings;

  constructor(storage: LocalStorage, settings: AccessSettings, changes: Changes) {
    this.#storage = storage;
    this.#settings = settings;
    this.changes = changes;
  }

  get all(): Task[] {
    return this.#tasks.filter((task) => sizeOf(task) > 0);
  }

  async load(): Promise<void> {
    const keys = await this.#storage.keysFrom(KEY_PREFIX);
    const read = await Promise.all(
      keys.map((key) => this.#storage.read(key, { schema: taskSchema })),
    );
    this.#tasks = read
      .filter((task) => task !== undefined)
      .sort((a, b) => a.startedAt - b.startedAt);
  }

  /** Makes tasks of an earlier release's log, the same ones each time. Returns whether they are stored. */
  async adopt(entries: ActivityEntry[]): Promise<boolean> {
    const adopted: Task[] = [];
    for (const { session: label = '', sessionName: session = label, ...step } of entries) {
      let task = adopted.findLast((each) => each.session === session);
      if (!task || step.at - task.lastAt > GAP_MS) {
        const id = `earlier-${step.at}-${adopted.length}`;
        task = {
          ...newTask({ id, session, label, startedAt: step.at }),
          isEnded: true,
          hasStepsOnly: true,
        };
        adopted.push(task);
      }
      task.steps.push(step);
      task.lastAt = step.at;
    }
    this.#tasks = [
      ...adopted,
      ...this.#tasks.filter(({ id }) => !adopted.some((each) => each.id === id)),
    ];
    const writes = adopted.map((task) => this.#storage.write(KEY_PREFIX + task.id, task));
    return (await Promise.allSettled(writes)).every(({ status }) => status === 'fulfilled');
  }

  latestOf({ record }: Session): Task | undefined {
    return this.#tasks.findLast(({ session }) => session === record.name);
  }

  /** At each call that reaches a page. What happens between two tasks belongs to the earlier one. */
  begin(session: Session): Task {
    const { name, label, chat, isInTurn } = session.record;
    const latest = this.latestOf(session);
    if (latest && !latest.isEnded && (isInTurn || Date.now() - latest.lastAt < GAP_MS)) {
      return latest;
    }
    const task = newTask({
      id: crypto.randomUUID(),
      session: name,
      label,
      chat,
      startedAt: Date.now(),
    });
    this.#tasks.push(task);
    this.#dropOldest();
    return task;
  }

  end(session: Session): void {
    const task = this.latestOf(session);
    if (!task || task.isEnded) return;
    task.isEnded = true;
    this.#changed(task);
  }

  relabel(session: Session): void {
    const task = this.latestOf(session);
    if (!task) return;
    task.label = session.record.label;
    this.#changed(task);
  }

  addSite(session: Session, origin: string): void {
    const task = this.latestOf(session);
    if (task && !task.isEnded && !task.sites.includes(origin)) this.#add(session, 'sites', origin);
  }

  addStep(session: Session, entry: NewEntry): void {
    const site = siteOf(entry.place ?? '');
    // An element's name and a page's path are words of that site.
    const kept = this.#isSensitive(site) ? { ...entry, subject: undefined, place: site } : entry;
    this.#add(session, 'steps', loggedEntry(kept), SAVE_STEP_AFTER_MS);
  }

  addFile(session: Session, { name, ...file }: Omit<TaskFile, 'at'>): void {
    const kept = this.#isSensitive(file.site) ? undefined : loggedText(name);
    this.#add(session, 'files', { ...file, name: kept, at: Date.now() });
  }

  /** Adds the change, or brings it up to date. Its answer may come when the next task has begun. */
  noteChange(session: Session, { path, operation, control, ...facts }: TaskChange): void {
    const words = { path: path && loggedPath(path), operation, control: loggedText(control) };
    const change = this.#isSensitive(facts.site) ? facts : { ...facts, ...words };
    if (!this.updateChange(session, change)) this.#add(session, 'changes', change);
  }

  /** Returns whether it is known. */
  updateChange({ record }: Session, facts: Pick<TaskChange, 'id'> & Partial<TaskChange>): boolean {
    for (const task of this.#tasks.filter(({ session }) => session === record.name).reverse()) {
      const known = task.changes.findLast(({ id }) => id === facts.id);
      if (!known) continue;
      const before = JSON.stringify(known);
      if (JSON.stringify(Object.assign(known, facts)) !== before) {
        task.lastAt = Math.max(task.lastAt + 1, task.isEnded ? 0 : Date.now());
        this.#changed(task);
      }
      return true;
    }
    return false;
  }

  async remove(isUnwanted: (task: Task) => boolean): Promise<void> {
    const unwanted = this.#tasks.filter(isUnwanted);
    if (unwanted.length === 0) return;
    this.#tasks = this.#tasks.filter((task) => !unwanted.includes(task));
    this.changes.notify();
    await Promise.all(unwanted.map(({ id }) => this.#storage.remove(KEY_PREFIX + id)));
  }

  #isSensitive(site: string | undefined): boolean {
    return Boolean(site) && this.#settings.isSensitive(site ?? '');
  }

  #add<L extends TaskList>(session: Session, list: L, item: Task[L][number], delayMs = 0): void {
    const task = this.latestOf(session) ?? this.begin(session);
    const items: unknown[] = task[list];
    if (items.push(item) > MAX_PER_LIST) {
      items.shift();
      task.dropped[list] = (task.dropped[list] ?? 0) + 1;
    }
    task.lastAt = Math.max(task.lastAt + 1, Date.now());
    this.#changed(task, delayMs);
  }

  #dropOldest(): void {
    let size = 0;
    const firstKept = this.#tasks.findLastIndex(
      (task, at) => (size += sizeOf(task)) > MAX_ITEMS || this.#tasks.length - at > MAX_TASKS,
    );
    const oldest = new Set(this.#tasks.slice(0, firstKept + 1));
    void this.remove((task) => oldest.has(task));
  }

  #changed(task: Task, delayMs = 0): void {
    this.changes.notify();
    const due = this.#timers.get(task);
    if (due && due.delayMs <= delayMs) return;
    clearTimeout(due?.timer);
    const timer = setTimeout(() => {
      this.#timers.delete(task);
      const isKept = this.#tasks.includes(task) && sizeOf(task) > 0;
      if (isKept) void this.#storage.tryWrite(KEY_PREFIX + task.id, task);
    }, delayMs);
    this.#timers.set(task, { timer, delayMs });
  }
}
