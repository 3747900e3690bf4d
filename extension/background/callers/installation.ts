import browser from 'webextension-polyfill';
import { z } from 'zod';
import {
  BUILD_FILE,
  buildSchema,
  LAUNCH_FILE,
  type LaunchPreset,
  launchPresetSchema,
  type Pairing,
  PAIRING_FILE,
  pairingSchema,
} from '../../../bridge/protocol/installation.ts';
import { type BrowserPeer, PROTOCOL_VERSION } from '../../../bridge/protocol/messages.ts';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { LocalStorage } from '../platform/storage.ts';
import type { Stores } from '../stores/stores.ts';

/** Set by the build, which writes the same value to the build file. */
declare const BUILD_ID: string;

const MAX_NAME_CHARS = 40;

const profileSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  name: z.string(),
  installedAt: z.number(),
});

const reloadSchema = z.object({ attempt: z.string() });

async function readOwnFile<T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> {
  try {
    const response = await fetch(browser.runtime.getURL(name), { cache: 'no-store' });
    return schema.parse(await response.json());
  } catch {
    return undefined;
  }
}

export function readPairing(): Promise<Pairing | undefined> {
  return readOwnFile(PAIRING_FILE, pairingSchema);
}

/** What the person has pasted into the panel. It outranks the file. */
export function readCodePairing({ storage }: Stores): Promise<Pairing | undefined> {
  return storage.read('pairing', { schema: pairingSchema });
}

export async function storeCodePairing(
  { storage }: Stores,
  pairing: Pairing | undefined,
): Promise<void> {
  await (pairing ? storage.write('pairing', pairing) : storage.remove('pairing'));
}

export function readLaunchPreset(): Promise<LaunchPreset | undefined> {
  return readOwnFile(LAUNCH_FILE, launchPresetSchema);
}

/** Names the move to a build that `setup` or a newer plugin has staged, unless it has been tried. */
export async function untriedReload({ storage }: Stores): Promise<string | undefined> {
  const staged = await readOwnFile(BUILD_FILE, buildSchema);
  if (!staged || staged.id === BUILD_ID) return undefined;
  // A half-copied folder must not bring one reload after another.
  const attempt = `${BUILD_ID}>${staged.id}`;
  const last = await storage.read('reload', { schema: reloadSchema });
  return last?.attempt === attempt ? undefined : attempt;
}

export async function reload({ storage }: Stores, attempt: string): Promise<void> {
  await storage.write('reload', { format: 1, attempt });
  browser.runtime.reload();
}

async function loadProfile(storage: LocalStorage): Promise<z.infer<typeof profileSchema>> {
  const known = await storage.read('profile', { schema: profileSchema });
  if (known) return known;
  const id = crypto.randomUUID();
  const profile = {
    format: 1 as const,
    id,
    name: `chrome-${id.slice(0, 4)}`,
    installedAt: Date.now(),
  };
  await storage.write('profile', profile);
  return profile;
}

export async function renameProfile({ storage }: Stores, written: string): Promise<void> {
  const name = shorten(collapse(written), MAX_NAME_CHARS);
  if (name) await storage.write('profile', { ...(await loadProfile(storage)), name });
}

/** Who this browser is on the relay. */
export async function loadIdentity({ storage, sessionStorage }: Stores): Promise<BrowserPeer> {
  const profile = await loadProfile(storage);
  const known = await sessionStorage.get<string>('boot');
  const boot = known ?? crypto.randomUUID();
  if (!known) await sessionStorage.set('boot', boot);
  const { id, name, installedAt } = profile;
  const { version } = browser.runtime.getManifest();
  return { role: 'browser', id, name, installedAt, boot, version, protocol: PROTOCOL_VERSION };
}
