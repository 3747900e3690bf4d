import { BrowserError, cancelled } from '../../../bridge/protocol/errors.ts';
import { wordBytes } from '../../../bridge/protocol/files.ts';
import {
  type CallMessage,
  type FromBrowser,
  type HostAnswerMessage,
  isTooLarge,
  MAX_MESSAGE_BYTES,
  type Reply,
} from '../../../bridge/protocol/messages.ts';
import { isOperationName, OPERATIONS } from '../../../bridge/protocol/operations.ts';
import { type Caller, dispatch } from '../calls/dispatch.ts';
import { recall, remember } from '../platform/storage.ts';
import { sessions } from '../sessions/sessions.ts';
import { isSensitive } from '../stores/access-settings.ts';
import { answerFromHost } from './card-answers.ts';

/** A call is sent again within seconds of a broken link, so a short memory is enough. */
const MAX_BEGUN = 500;
const MAX_REPLIES = 100;

/** The link that a call last came by. */
export interface Sender {
  owner: string | undefined;
  send(message: FromBrowser): void;
}

interface Running {
  controller: AbortController;
  message: CallMessage;
  sender: Sender;
}

function takeNews(message: CallMessage): Pick<Reply, 'rateLimit' | 'sensitive'> {
  const session = sessions.of(message);
  if (!session) return {};
  const { rateLimit, record } = session;
  session.rateLimit = undefined;
  const sensitive = record.sitesRead.filter(isSensitive);
  return { rateLimit, sensitive: sensitive.length > 0 ? sensitive : undefined };
}

/** Runs each call at most once, however often a broken link makes its sender repeat it. */
class Calls {
  readonly #running = new Map<string, Running>();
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

  answer(message: CallMessage, sender: Sender): Promise<Reply> {
    const running = this.#running.get(message.id);
    if (running) running.sender = sender;
    const reply = this.#replies.get(message.id) ?? this.#run(message, sender);
    this.#replies.set(message.id, reply);
    for (const id of this.#replies.keys()) {
      if (this.#replies.size <= MAX_REPLIES) break;
      if (!this.#running.has(id)) this.#replies.delete(id);
    }
    return reply;
  }

  cancel(id: string): void {
    this.#running.get(id)?.controller.abort(cancelled());
  }

  async takeHostAnswer(message: HostAnswerMessage): Promise<void> {
    const running = this.#running.get(message.id);
    const session = running && sessions.of(running.message);
    if (session) await answerFromHost(session.record.name, message);
  }

  async #run(message: CallMessage, sender: Sender): Promise<Reply> {
    const { id, operation, deadlineMs } = message;
    const isChanging = isOperationName(operation) && OPERATIONS[operation].changing;
    const controller = new AbortController();
    const timer = setTimeout(
      () => controller.abort(new BrowserError('DEADLINE', 'The call ran out of time.')),
      deadlineMs,
    );
    const running = { controller, message, sender };
    const caller: Caller = {
      owner: sender.owner,
      tellHost: (card, text) => running.sender.send({ type: 'question', id, card, text }),
      tellRateLimit: (rateLimit) => running.sender.send({ type: 'rateLimit', id, rateLimit }),
    };
    this.#running.set(id, running);
    try {
      await this.#begin(id, isChanging);
      const result = await dispatch(message, controller.signal, caller);
      if (!isTooLarge(result)) {
        return { type: 'result', id, result, ...takeNews(message) };
      }
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        `The call ran, and its result is over ${wordBytes(MAX_MESSAGE_BYTES)}.`,
      );
    } catch (error) {
      return {
        type: 'failure',
        id,
        failure: BrowserError.from(error).toFailure(),
        ...takeNews(message),
      };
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
