import { randomBytes, randomUUID } from 'node:crypto';
import { link, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { BrowserError } from './protocol/errors.ts';
import { type Pairing, PAIRING_FILE, pairingSchema } from './protocol/installation.ts';
import { decode } from './protocol/messages.ts';
import { isSystemError } from './system-error.ts';

export const DEFAULT_PORT = 17_380;

export function newPairing(port: number): Pairing {
  return { format: 1, port, secret: randomBytes(32).toString('base64url') };
}

/** Undefined when the folder has not been paired. */
export async function readPairing(folder: string): Promise<Pairing | undefined> {
  const path = join(folder, PAIRING_FILE);
  let bytes: Buffer;
  try {
    bytes = await readFile(path);
  } catch (error) {
    if (isSystemError(error, 'ENOENT')) return undefined;
    throw error;
  }
  const pairing = decode(pairingSchema, new TextDecoder().decode(bytes));
  if (pairing) return pairing;
  throw new BrowserError('NOT_CONNECTED', `${path} is damaged or from a newer release.`, {
    hint: 'Run "dsh-chrome setup" to pair again. Site grants are kept.',
  });
}

async function writeOwnerOnly(path: string, pairing: Pairing): Promise<void> {
  await writeFile(path, `${JSON.stringify(pairing, null, 2)}\n`, { mode: 0o600 });
}

export async function writePairing(folder: string, pairing: Pairing): Promise<void> {
  await writeOwnerOnly(join(folder, PAIRING_FILE), pairing);
}

/** Processes that start together all end up with the secret of the first. */
export async function ensurePairing(folder: string): Promise<Pairing> {
  const existing = await readPairing(folder);
  if (existing) return existing;

  const draft = join(folder, `${PAIRING_FILE}.${randomUUID()}`);
  await writeOwnerOnly(draft, newPairing(DEFAULT_PORT));
  try {
    // Unlike a rename, a link fails when the name is taken.
    await link(draft, join(folder, PAIRING_FILE));
  } catch (error) {
    if (!isSystemError(error, 'EEXIST')) throw error;
  } finally {
    await rm(draft, { force: true });
  }
  return ensurePairing(folder);
}
