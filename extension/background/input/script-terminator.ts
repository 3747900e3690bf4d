// Chrome lets no extension use Runtime.terminateExecution, so a script is paused and ended there.
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { TabDebugger } from '../debugger/tab-debugger.ts';

/** A page that does not answer within this time is still running the script. */
const PING_MS = 250;
const PAUSE_TRIES = 10;

/** A way to stop a script. It has to be fitted beforehand: a busy page takes no new setting. */
export class ScriptTerminator {
  readonly #driver: TabDebugger;
  readonly #sessionId: string | undefined;

  constructor(driver: TabDebugger, sessionId: string | undefined) {
    this.#driver = driver;
    this.#sessionId = sessionId;
  }

  async arm(): Promise<void> {
    await this.#driver.send('Debugger.enable', undefined, this.#sessionId);
    // Or a `debugger` statement would hold the page. Chrome lets this command jump the queue, and
    // it has no effect if it arrives first.
    await this.#driver.send('Debugger.setBreakpointsActive', { active: false }, this.#sessionId);
  }

  remove(): void {
    this.#driver.send('Debugger.disable', undefined, this.#sessionId).catch(() => undefined);
  }

  /** An idle page is left alone, since this would end its own next script. */
  async stopIfRunning(): Promise<boolean> {
    if (!(await this.#driver.isBusyFor(PING_MS, this.#sessionId))) return false;
    void succeeds(this.#driver.send('Debugger.pause', undefined, this.#sessionId));
    for (let tries = 0; tries < PAUSE_TRIES; tries += 1) {
      await sleep(PING_MS / 2);
      const ending = this.#driver.send(
        'Debugger.resume',
        { terminateOnResume: true },
        this.#sessionId,
      );
      if (await Promise.race([succeeds(ending), sleep(PING_MS)])) return true;
    }
    return false;
  }
}

function succeeds(command: Promise<unknown>): Promise<boolean> {
  return command.then(
    () => true,
    () => false,
  );
}
