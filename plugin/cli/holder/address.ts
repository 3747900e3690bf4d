// Where a session's holder listens. It imports little, since each `call` loads it.
import { readFile } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { stateDirectory } from '../../../bridge/state-directory.ts';
import type { BrowserFlags } from '../browser-flags.ts';

export const DEFAULT_SESSION = 'default';

/** It outlasts its holder, so that a later call with no options gets the same kind of browser. */
export interface HolderFile {
  format: 1;
  socket: string;
  token: string;
  flags: BrowserFlags;
}

export interface Request {
  token: string;
  /** With none, the holder ends the session. */
  action?: string;
  args?: unknown;
  cwd: string;
}

export interface Answer {
  text: string;
  envelope?: unknown;
  exitCode: number;
}

export function printAnswer({ text, envelope }: Answer, asJson = false): void {
  console.log(asJson && envelope ? JSON.stringify(envelope) : text);
}

export function holderPath(session: string): string {
  // Some file systems take upper and lower case for the same.
  return join(
    stateDirectory(),
    'sessions',
    `${Buffer.from(session).toString('hex').slice(0, 200)}.json`,
  );
}

export async function readHolderFile(session: string): Promise<HolderFile | undefined> {
  try {
    return JSON.parse(await readFile(holderPath(session), 'utf8')) as HolderFile;
  } catch {
    return undefined;
  }
}

export function reach(file: HolderFile | undefined): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    if (!file) return resolve(undefined);
    const socket = connect(file.socket, () => resolve(socket)).on('error', () =>
      resolve(undefined),
    );
  });
}
