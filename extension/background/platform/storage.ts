import { messageOf } from '../../../bridge/protocol/errors.ts';
import { type Format, upgraded } from '../../../bridge/protocol/formats.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';

const SET_ASIDE = 'unreadable:';

/** As much of one of Chrome's storage areas as is used here. */
export interface StorageArea {
  get(key: string | null): Promise<Record<string, unknown>>;
  set(items: Record<string, unknown>): Promise<void>;
  remove(key: string): Promise<void>;
}

/** All that the extension keeps across restarts of Chrome is read and written here. */
export class LocalStorage {
  readonly changes: Changes;
  /** The keys of what could not be read, being damaged or from a newer release. The panel names them. */
  setAsideKeys: string[] = [];
  /** Why the last write failed, if it did. */
  problem: string | undefined;

  readonly #area: StorageArea;

  constructor(area: StorageArea, changes: Changes) {
    this.#area = area;
    this.changes = changes;
  }

  async load(): Promise<void> {
    this.setAsideKeys = await this.keysFrom(SET_ASIDE);
  }

  async keysFrom(prefix: string): Promise<string[]> {
    return Object.keys(await this.#area.get(null)).filter((key) => key.startsWith(prefix));
  }

  /** What cannot be read is set aside, and `safe` takes its place in the same write. */
  async read<T>(key: string, format: Format<T>, safe?: T): Promise<T | undefined> {
    const stored = (await this.#area.get(key))[key];
    try {
      return stored === undefined ? undefined : upgraded(stored, format);
    } catch {
      await this.setAside(key, stored, safe && { [key]: safe });
      if (!safe) await this.remove(key);
      return safe;
    }
  }

  async setAside(key: string, value: unknown, others = {}): Promise<void> {
    const asideKey = `${SET_ASIDE}${key}:${Date.now()}`;
    await this.#area.set({ [asideKey]: value, ...others });
    this.setAsideKeys.push(asideKey);
    this.changes.notify();
  }

  async write(key: string, value: { format: number } & Record<string, unknown>): Promise<void> {
    try {
      await this.#area.set({ [key]: value });
      this.noteProblem(undefined);
    } catch (error) {
      this.noteProblem(messageOf(error));
      throw error;
    }
  }

  noteProblem(problem: string | undefined): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.changes.notify();
  }

  /** For after an action, whose result must not depend on it. The panel shows a failure. */
  async tryWrite(...what: Parameters<LocalStorage['write']>): Promise<void> {
    await this.write(...what).catch(() => undefined);
  }

  async remove(key: string): Promise<void> {
    await this.#area.remove(key);
    this.setAsideKeys = this.setAsideKeys.filter((each) => each !== key);
    this.changes.notify();
  }
}

/** For state that must outlive the worker, and no more: Chrome wipes this area on any restart. */
export class SessionStorage {
  readonly #area: StorageArea;

  constructor(area: StorageArea) {
    this.#area = area;
  }

  async get<T>(key: string): Promise<T | undefined> {
    return (await this.#area.get(key))[key] as T | undefined;
  }

  set(key: string, value: unknown): Promise<void> {
    return this.#area.set({ [key]: value });
  }

  remove(key: string): Promise<void> {
    return this.#area.remove(key);
  }
}
