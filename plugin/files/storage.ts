// Reads and writes all that the plugin stores. It imports little, since each `call` loads it.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import { decodeText } from '../../bridge/protocol/decoding.ts';
import { type Format, upgraded } from '../../bridge/protocol/formats.ts';
import { isSystemError } from '../../bridge/system-error.ts';
import { withLock } from './lock.ts';

/** The file itself stays where it is, so that whatever needs it goes on failing until it is replaced. */
export class UnreadableFile extends Error {
  readonly copy: string;

  constructor(path: string, problem: string, copy: string) {
    super(`${path} is ${problem}. A copy is set aside as ${copy}`);
    this.copy = copy;
  }
}

/** Returns the path of the copy. The same bytes get the same name, however often they are met. */
export function setAside(path: string, bytes: Uint8Array): string {
  const copy = `${path}.unreadable-${createHash('sha256').update(bytes).digest('hex').slice(0, 8)}`;
  writeFileSync(copy, bytes, { mode: 0o600, flush: true });
  return copy;
}

function jsonIn(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    // The parser's message quotes the text near the fault, which may be private.
    const place = /at position \d+.*/.exec((error as Error).message)?.[0];
    throw new Error(`damaged (it is not whole JSON${place ? `, ${place}` : ''})`, { cause: error });
  }
}

/** Undefined only when there is no such file. */
export function readStored<T>(path: string, format: Format<T>): T | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (isSystemError(error, 'ENOENT')) return undefined;
    throw error;
  }
  try {
    return upgraded(jsonIn(bytes), format);
  } catch (error) {
    throw new UnreadableFile(path, (error as Error).message, setAside(path, bytes));
  }
}

/** Replaces the file whole or not at all, and resolves once it is on disk. */
export async function writeStored(path: string, value: object, indent = 2): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, `${JSON.stringify(value, null, indent)}\n`, { mode: 0o600 });
}

/** No other writer comes between the reading and the writing. Returning what was read writes nothing. */
export function updateStored<T extends object>(
  path: string,
  format: Format<T>,
  change: (stored: T | undefined) => T,
): Promise<T> {
  return withLock(path, async () => {
    const stored = readStored(path, format);
    const changed = change(stored);
    if (changed !== stored) await writeStored(path, changed);
    return changed;
  });
}
