import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { Settings } from '../../config/config.ts';
import { CONFIG_KEYS, launchOnlyShape } from '../../config/keys.ts';
import { Engine } from '../../engine/engine.ts';
import { withLock } from '../../files/lock.ts';
import { writeStored } from '../../files/storage.ts';
import { settingsFrom } from '../browser-options.ts';
import { EXIT, usageError } from '../command.ts';
import { perform } from '../perform.ts';
import {
  type Answer,
  reach,
  readSessionFile,
  type Request,
  type SessionFile,
  sessionFilePath,
} from './address.ts';
import type { ServerOptions } from './client.ts';

const IDLE_CHECK_MS = 1000;
/** They are read once, when the session or its browser starts. */
const FIXED_KEYS = [
  'browser',
  'profile',
  'downloadDir',
  'helperBrowser',
  ...Object.keys(launchOnlyShape),
];

/** Keeps one session between the calls of a shell. */
export class SessionServer {
  readonly engine: Engine;
  readonly #options: ServerOptions;
  readonly #token = randomUUID();
  readonly #server = createServer(
    (request, response) => void this.#serve(request, response).catch(() => response.destroy()),
  );
  readonly #changes = new Changes();
  #folder: string | undefined;
  #busy = 0;
  #lastUsed = Date.now();
  #isEnded = false;

  constructor(options: ServerOptions, settings: Settings) {
    this.#options = options;
    this.engine = new Engine(settings);
  }

  /** False when the session has a server already. */
  listen(): Promise<boolean> {
    const { session, flags } = this.#options;
    const path = sessionFilePath(session);
    return withLock(path, async () => {
      if ((await reach(readSessionFile(session)))?.destroy()) return false;
      // A socket's path has to be short, and this folder is its owner's only.
      this.#folder = await mkdtemp(join(tmpdir(), 'dsh-call-'));
      const socket =
        process.platform === 'win32'
          ? `\\\\.\\pipe\\dsh-chrome-${randomUUID()}`
          : join(this.#folder, 's');
      await once(this.#server.listen(socket), 'listening');
      const file: SessionFile = { format: 1, socket, token: this.#token, flags };
      await writeStored(path, file);
      return true;
    });
  }

  /** Until it is ended, stopped, or has been idle for too long. */
  async hold(stop?: AbortSignal): Promise<void> {
    const { idleSeconds = Infinity } = this.#options;
    const isOver = (): boolean =>
      this.#isEnded || (this.#busy === 0 && Date.now() - this.#lastUsed > idleSeconds * 1000);
    while (!stop?.aborted && !isOver()) {
      await this.#changes.until(isOver, IDLE_CHECK_MS, stop).catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    this.#server.close();
    await this.engine.close();
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true });
  }

  /** Takes up an edit of the config. Returns the refusal, if the session cannot go on under it. */
  async #followConfig(): Promise<Answer | undefined> {
    const held: Record<string, unknown> = this.engine.settings.config;
    try {
      const now: typeof held = (await settingsFrom(this.#options.flags)).config;
      const fixed = FIXED_KEYS.find((key) => !isDeepStrictEqual(held[key], now[key]));
      if (fixed) {
        throw usageError(`${fixed} has changed since the session began. End it with "call --end".`);
      }
      for (const key of CONFIG_KEYS) held[key] = now[key];
      return undefined;
    } catch (error) {
      return { text: `INVALID_ARGS: ${messageOf(error)}\nNothing was done.`, exitCode: EXIT.usage };
    }
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const hungUp = new AbortController();
    response.on('close', () => hungUp.abort());
    const { token, action, ...request } = (await json(incoming)) as Request;
    if (token !== this.#token) return void response.destroy();
    this.#busy += 1;
    try {
      if (action === undefined) await this.close();
      const answer =
        action === undefined
          ? {}
          : ((await this.#followConfig()) ??
            (await perform(
              this.engine,
              this.#options.session,
              { action, ...request },
              hungUp.signal,
              // Early hints are the one kind of answer that may come before the real one with headers of its own.
              (done, total) =>
                response.writeEarlyHints({ link: '<>', done: String(done), total: String(total) }),
            )));
      response.end(JSON.stringify(answer));
    } finally {
      this.#busy -= 1;
      this.#lastUsed = Date.now();
      this.#isEnded ||= action === undefined;
      this.#changes.notify();
    }
  }
}
