import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeFile } from 'atomically';
import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import { Engine } from '../../engine/engine.ts';
import { tryLock } from '../../files/lock.ts';
import { settingsFrom } from '../browser-options.ts';
import { perform } from '../perform.ts';
import { type HolderFile, holderPath, reach, readHolderFile, type Request } from './address.ts';
import type { HolderOptions } from './client.ts';

const LOCK_RETRY_MS = 50;
const IDLE_CHECK_MS = 1000;

/** Keeps one session between the calls of a shell. */
export class Holder {
  readonly engine: Engine;
  readonly #options: HolderOptions;
  readonly #token = randomUUID();
  readonly #server = createServer(
    (socket) => void this.#serve(socket).catch(() => socket.destroy()),
  );
  readonly #changes = new Changes();
  #folder: string | undefined;
  #busy = 0;
  #lastUsed = Date.now();
  #isEnded = false;

  constructor(options: HolderOptions) {
    this.#options = options;
    this.engine = new Engine(settingsFrom(options.flags));
  }

  /** False when the session has a holder already. */
  async listen(): Promise<boolean> {
    const { session, flags } = this.#options;
    const path = holderPath(session);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    let unlock;
    while (!(unlock = await tryLock(`${path}.lock`))) await sleep(LOCK_RETRY_MS);
    try {
      if ((await reach(await readHolderFile(session)))?.destroy()) return false;
      // A socket's path has to be short, and this folder is its owner's only.
      this.#folder = await mkdtemp(join(tmpdir(), 'dsh-call-'));
      const socket =
        process.platform === 'win32'
          ? `\\\\.\\pipe\\dsh-chrome-${randomUUID()}`
          : join(this.#folder, 's');
      await once(this.#server.listen(socket), 'listening');
      const file: HolderFile = { format: 1, socket, token: this.#token, flags };
      await writeFile(path, JSON.stringify(file), { mode: 0o600 });
      return true;
    } finally {
      await unlock();
    }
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

  async #serve(socket: Socket): Promise<void> {
    const hungUp = new AbortController();
    socket.on('error', () => undefined).on('close', () => hungUp.abort());
    const [line] = (await once(createInterface({ input: socket }), 'line')) as [string];
    const { token, action, ...request } = JSON.parse(line) as Request;
    if (token !== this.#token) return void socket.destroy();
    this.#busy += 1;
    try {
      if (action === undefined) await this.close();
      const answer =
        action === undefined
          ? {}
          : await perform(
              this.engine,
              this.#options.session,
              { action, ...request },
              hungUp.signal,
              (...progress) => socket.write(`${JSON.stringify(progress)}\n`),
            );
      socket.end(JSON.stringify(answer));
    } finally {
      this.#busy -= 1;
      this.#lastUsed = Date.now();
      this.#isEnded ||= action === undefined;
      this.#changes.notify();
    }
  }
}
