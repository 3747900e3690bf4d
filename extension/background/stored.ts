import browser from 'webextension-polyfill';
import type { z } from 'zod';

const SET_ASIDE = 'unreadable:';

/**
 * Parses what was stored under a key. What does not parse, being damaged or from a newer release,
 * is copied to another key for recovery.
 */
export async function parseStored<T>(
  key: string,
  stored: unknown,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  const parsed = schema.safeParse(stored);
  if (parsed.success || stored === undefined) return parsed.data;
  await browser.storage.local.set({ [`${SET_ASIDE}${key}:${Date.now()}`]: stored });
  await browser.storage.local.remove(key);
  return undefined;
}

export async function loadStored<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return parseStored(key, (await browser.storage.local.get(key))[key], schema);
}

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
