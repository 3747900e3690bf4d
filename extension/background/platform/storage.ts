import browser from 'webextension-polyfill';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { type Format, upgraded } from '../../../bridge/protocol/formats.ts';
import { stateChanges } from './state-changes.ts';

const SET_ASIDE = 'unreadable:';

/** All that the extension keeps across restarts of Chrome is read and written here. */
class LocalStorage {
  /** The keys of what could not be read, being damaged or from a newer release. The panel names them. */
  setAsideKeys: string[] = [];
  /** Why the last write failed, if it did. */
  problem: string | undefined;

  async load(): Promise<void> {
    // Content scripts can read local storage unless told otherwise.
    await chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });
    this.setAsideKeys = await this.keysFrom(SET_ASIDE);
  }

  async keysFrom(prefix: string): Promise<string[]> {
    return Object.keys(await browser.storage.local.get(null)).filter((key) =>
      key.startsWith(prefix),
    );
  }

  /** What cannot be read is set aside, and `safe` takes its place in the same write. */
  async read<T>(key: string, format: Format<T>, safe?: T): Promise<T | undefined> {
    const stored = (await browser.storage.local.get(key))[key];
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
    await browser.storage.local.set({ [asideKey]: value, ...others });
    this.setAsideKeys.push(asideKey);
    stateChanges.notify();
  }

  async write(key: string, value: { format: number } & Record<string, unknown>): Promise<void> {
    const before = this.problem;
    try {
      await browser.storage.local.set({ [key]: value });
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
      throw error;
    } finally {
      if (this.problem !== before) stateChanges.notify();
    }
  }

  /** For after an action, whose result must not depend on it. The panel shows a failure. */
  async tryWrite(...what: Parameters<LocalStorage['write']>): Promise<void> {
    await this.write(...what).catch(() => undefined);
  }

  async remove(key: string): Promise<void> {
    await browser.storage.local.remove(key);
    this.setAsideKeys = this.setAsideKeys.filter((each) => each !== key);
    stateChanges.notify();
  }
}

export const storage = new LocalStorage();

/** For state that must outlive the worker, and no more: Chrome wipes this area on any restart. */
export async function recall<T>(key: string): Promise<T | undefined> {
  return (await browser.storage.session.get(key))[key] as T | undefined;
}

export async function remember(key: string, value: unknown): Promise<void> {
  await browser.storage.session.set({ [key]: value });
}

export async function forget(key: string): Promise<void> {
  await browser.storage.session.remove(key);
}
