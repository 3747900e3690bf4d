import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

const STDERR_KEPT_CHARS = 1500;
const CLOSE_GRACE_MS = 5000;

interface PipeReply {
  id?: number;
  method?: string;
  params?: unknown;
  sessionId?: string;
  result?: unknown;
  error?: { message: string };
}

/** A Chromium process with a DevTools pipe. Chromium exits when the pipe closes. */
export class BrowserProcess {
  /** Resolves, with what it last printed, once the process is gone. */
  readonly exited: Promise<string>;
  readonly #child: ChildProcess;
  readonly #commands: Writable;
  readonly #waiting = new Map<number, (reply: PipeReply) => void>();
  #lastId = 0;
  onEvent: ((event: PipeReply) => void) | undefined;

  constructor(executable: string, args: string[]) {
    this.#child = spawn(executable, ['--remote-debugging-pipe', ...args], {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    const [, , stderr, commands, replies] = this.#child.stdio;
    this.#commands = commands as Writable;
    // A broken pipe means that the process is gone, which `exited` reports.
    for (const pipe of [commands, replies]) pipe?.on('error', () => undefined);
    this.#read(replies as Readable);

    let printed = '';
    stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      printed = (printed + chunk).slice(-STDERR_KEPT_CHARS);
    });
    this.exited = new Promise((resolve) => {
      this.#child.once('error', (error) => resolve(error.message));
      this.#child.once('exit', (code) => resolve(printed.trim() || `exit code ${code}`));
    });
  }

  async send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = ++this.#lastId;
    const replied = new Promise<PipeReply>((resolve) => this.#waiting.set(id, resolve));
    this.#commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const reply = await Promise.race([replied, this.exited]);
    this.#waiting.delete(id);
    if (typeof reply === 'string') throw new Error(`it exited, saying: ${reply}`);
    if (reply.error) throw new Error(`${method} failed: ${reply.error.message}`);
    return reply.result as Result;
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.kill(), CLOSE_GRACE_MS);
    this.send('Browser.close').catch(() => undefined);
    await this.exited;
    clearTimeout(timer);
    for (const stream of this.#child.stdio) stream?.destroy();
  }

  kill(): void {
    // Node maps this name to TerminateProcess on Windows.
    this.#child.kill('SIGKILL');
  }

  #read(replies: Readable): void {
    let unfinished = '';
    replies.setEncoding('utf8').on('data', (chunk: string) => {
      const messages = (unfinished + chunk).split('\0');
      unfinished = messages.pop() ?? '';
      for (const message of messages) {
        const reply = JSON.parse(message) as PipeReply;
        if (reply.id === undefined) this.onEvent?.(reply);
        else this.#waiting.get(reply.id)?.(reply);
      }
    });
  }
}
