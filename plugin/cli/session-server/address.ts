// Where a session's server listens. It imports little, since each `call` loads it.
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { stateDirectory } from '../../../bridge/state-directory.ts';
import { readStored } from '../../files/storage.ts';
import type { BrowserFlags } from '../browser-flags.ts';
import { usageError } from '../command.ts';

export const DEFAULT_SESSION = 'default';

/** It outlasts its server, so that a later call with no options gets the same kind of browser. */
export interface SessionFile {
  format: 1;
  socket: string;
  token: string;
  flags: BrowserFlags;
}

export interface Request {
  token: string;
  /** With none, the server ends the session. */
  action?: string;
  args?: unknown;
  /** It comes from `dsh-chrome run`. */
  isRun?: boolean;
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

export function sessionFilePath(session: string): string {
  // Some file systems take upper and lower case for the same.
  return join(
    stateDirectory(),
    'sessions',
    `${Buffer.from(session).toString('hex').slice(0, 200)}.json`,
  );
}

/** Checked by hand, so that `call` starts without loading zod. */
function parse(value: unknown): SessionFile {
  const { socket, token, flags } = value as Partial<SessionFile>;
  if (typeof socket === 'string' && typeof token === 'string' && flags instanceof Object) {
    return value as SessionFile;
  }
  throw new Error('a field is missing');
}

/** Taking an unreadable one for none would turn a launched session to the person's own Chrome. */
export function readSessionFile(session: string): SessionFile | undefined {
  try {
    return readStored(sessionFilePath(session), { schema: { parse } });
  } catch (error) {
    throw usageError(
      `${(error as Error).message}\nSo the session's browser is not known. End it with "call --end --session ${session}", and start it again with its options.`,
    );
  }
}

export function reach(file: SessionFile | undefined): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    if (!file) return resolve(undefined);
    const socket = connect(file.socket, () => resolve(socket)).on('error', () =>
      resolve(undefined),
    );
  });
}
