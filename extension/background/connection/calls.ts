import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { CallMessage, Reply } from '../../../bridge/protocol/messages.ts';
import { isOperationName, OPERATIONS } from '../../../bridge/protocol/operations.ts';
import { dispatch } from '../dispatch.ts';
import { recall, remember } from '../stored.ts';

/** A call is sent again within seconds of a broken link, so a short memory is enough. */
const MAX_BEGUN = 500;
const MAX_REPLIES = 100;

/** Runs each call at most once, however often a broken link makes its sender repeat it. */
class Calls {
  readonly #running = new Map<string, AbortController>();
  readonly #replies = new Map<string, Promise<Reply>>();
  /** The changing calls that were begun. Unlike the replies, this outlives the worker. */
  #begun: string[] = [];
  #written: Promise<void> = Promise.resolve();

  async load(): Promise<void> {
    this.#begun = (await recall<string[]>('begunCalls')) ?? [];
  }

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  answer(message: CallMessage): Promise<Reply> {
    const reply = this.#replies.get(message.id) ?? this.#run(message);
    this.#replies.set(message.id, reply);
    for (const id of this.#replies.keys()) {
      if (this.#replies.size <= MAX_REPLIES) break;
      if (!this.#running.has(id)) this.#replies.delete(id);
    }
    return reply;
  }

  cancel(id: string): void {
    this.#running.get(id)?.abort(new BrowserError('CANCELLED', 'The call was cancelled.'));
  }

  async #run(message: CallMessage): Promise<Reply> {
    const { id, operation, deadlineMs } = message;
    const isChanging = isOperationName(operation) && OPERATIONS[operation].changing;
    const controller = new AbortController();
    const timer = setTimeout(
      () => controller.abort(new BrowserError('DEADLINE', 'The call ran out of time.')),
      deadlineMs,
    );
    this.#running.set(id, controller);
    try {
      await this.#begin(id, isChanging);
      return { type: 'result', id, result: await dispatch(message, controller.signal) };
    } catch (error) {
      return { type: 'failure', id, failure: BrowserError.from(error).toFailure() };
    } finally {
      clearTimeout(timer);
      this.#running.delete(id);
      // A call that changes nothing can run again, and its reply may be megabytes of pixels.
      if (!isChanging) this.#replies.delete(id);
    }
  }

  /** Every call waits for the write, so that calls start in the order in which they came. */
  async #begin(id: string, isChanging: boolean): Promise<void> {
    if (this.#begun.includes(id)) {
      throw new BrowserError(
        'OUTCOME_UNKNOWN',
        "The extension's worker was stopped during the call.",
        { outcomeUnknown: true },
      );
    }
    if (isChanging) {
      this.#begun = [...this.#begun.slice(1 - MAX_BEGUN), id];
      this.#written = remember('begunCalls', this.#begun);
    }
    await this.#written;
  }
}

export const calls = new Calls();
