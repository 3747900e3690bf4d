import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import type { BrowserFlags } from '../browser-flags.ts';
import { EXIT, usageError } from '../command.ts';
import { showProgress } from '../progress.ts';
import { type Answer, reach, readSessionFile, type Request, sessionFilePath } from './address.ts';

export interface ServerOptions {
  session: string;
  flags: BrowserFlags;
  idleSeconds?: number;
}

const LOST: Answer = {
  text: "OUTCOME_UNKNOWN: The call was interrupted, or the session's holder has exited.\nNext: Look at the page before repeating it.",
  exitCode: EXIT.unknownOutcome,
};

async function startServer(options: ServerOptions): Promise<void> {
  const program = new URL('./main.js', import.meta.url);
  const child = fork(program, [JSON.stringify(options)], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    execArgv: [],
  });
  const [problem] = (await Promise.race([once(child, 'message'), once(child, 'disconnect')])) as [
    string?,
  ];
  if (child.connected) child.disconnect();
  child.unref();
  if (problem) throw usageError(problem);
}

/** Closing the socket cancels the call. */
async function exchange(socket: Socket, request: Request, stop: AbortSignal): Promise<Answer> {
  const hangUp = (): void => void socket.destroy();
  stop.addEventListener('abort', hangUp);
  try {
    socket.write(`${JSON.stringify(request)}\n`);
    let received = '';
    for await (const chunk of socket.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = chunk.split('\n');
      lines[0] = received + lines[0];
      received = lines.pop() ?? '';
      for (const line of lines) showProgress(...(JSON.parse(line) as [number, number]));
    }
    return JSON.parse(received) as Answer;
  } catch {
    return LOST;
  } finally {
    stop.removeEventListener('abort', hangUp);
  }
}

/** Starts the session's holder if none is running. */
export async function askServer(
  options: ServerOptions,
  action: string,
  args: unknown,
  stop: AbortSignal,
): Promise<Answer> {
  const { session } = options;
  const given = {
    ...options.flags,
    ...(options.flags.config && { config: resolve(options.flags.config) }),
  };
  const hasFlags = Object.keys(given).length > 0;
  let file = readSessionFile(session);
  let socket = await reach(file);
  if (!socket) {
    await startServer({ ...options, flags: hasFlags ? given : (file?.flags ?? {}) });
    file = readSessionFile(session);
    socket = await reach(file);
  }
  if (!socket || !file) throw new Error(`The holder of the session "${session}" did not start.`);
  if (hasFlags && JSON.stringify(given) !== JSON.stringify(file.flags)) {
    socket.destroy();
    throw usageError(
      `The session "${session}" runs with other browser options. Leave them out, name another --session, or end it with "call --end".`,
    );
  }
  return exchange(socket, { token: file.token, action, args, cwd: process.cwd() }, stop);
}

export async function endServer(session: string, stop: AbortSignal): Promise<void> {
  let file;
  try {
    file = readSessionFile(session);
  } catch {
    // A copy has been set aside, and its holder exits once it is idle.
  }
  const socket = await reach(file);
  if (file && socket) await exchange(socket, { token: file.token, cwd: process.cwd() }, stop);
  await rm(sessionFilePath(session), { force: true });
}
