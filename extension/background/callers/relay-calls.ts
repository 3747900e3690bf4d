import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import { Deadline } from '../../../bridge/protocol/deadline.ts';
import { BrowserError, cancelled } from '../../../bridge/protocol/errors.ts';
import {
  type CallMessage,
  type FromBrowser,
  isTooLarge,
  MAX_MESSAGE_BYTES,
  type News,
  PROTOCOL_VERSION,
  type Reply,
} from '../../../bridge/protocol/messages.ts';
import {
  isOperationName,
  OPERATIONS,
  UNQUEUED_OPERATIONS,
} from '../../../bridge/protocol/operations.ts';
import type { Caller, RelayCaller } from '../sessions/call-state.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';

/** A call is sent again within seconds of a broken link, so a short memory is enough. */
const MAX_BEGUN = 500;
const MAX_REPLIES = 100;

/** The link that a call last came by. */
export interface Sender {
  peerId: string | undefined;
  send(message: FromBrowser): void;
}

interface Running {
  controller: AbortController;
  sessionName: string;
  caller: RelayCaller;
  sender: Sender;
}

export type Dispatch = (
  caller: Caller,
  message: CallMessage,
  signal: AbortSignal,
  deadline: Deadline,
) => Promise<unknown>;

/** Runs each call at most once, however often a broken link makes its sender repeat it. */
export class RelayCalls {
  readonly #stores: Stores;
  readonly #dispatch: Dispatch;
  readonly #running = new Map<string, Running>();
  readonly #replies = new Map<string, Promise<Reply>>();
  /** The changing calls that were begun. Unlike the replies, this outlives the worker. */
  #begun: string[] = [];
  #written: Promise<void> = Promise.resolve();

  constructor(stores: Stores, dispatch: Dispatch) {
    this.#stores = stores;
    this.#dispatch = dispatch;
  }

  async load(): Promise<void> {
    this.#begun = (await this.#stores.sessionStorage.get<string[]>('begunCalls')) ?? [];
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

  /** Undefined unless the call is under way. */
  sessionOf(id: string): Session | undefined {
    const running = this.#running.get(id);
    return running && this.#stores.sessions.of(running.sessionName, running.caller);
  }

  #takeNews({ id, operation }: CallMessage): News {
    const session = this.sessionOf(id);
    if (!session) return {};
    const { rateLimit, record } = session;
    session.rateLimit = undefined;
    // The changes of a call that is under way are that call's to judge, and to tell of.
    const isAside = session.isBusy && UNQUEUED_OPERATIONS.has(operation);
    const sensitive = record.sitesRead.filter((site) => this.#stores.settings.isSensitive(site));
    return {
      rateLimit,
      currentTab: record.currentTab,
      changes: isAside ? undefined : session.changeLog.report(),
      sensitive: sensitive.length > 0 ? sensitive : undefined,
    };
  }

  async #run(message: CallMessage, sender: Sender): Promise<Reply> {
    const { id, operation, deadlineMs, protocol, session, token = '' } = message;
    const isChanging = isOperationName(operation) && OPERATIONS[operation].changing;
    const controller = new AbortController();
    const deadline = new Deadline(Date.now() + deadlineMs, session.personMs);
    const stopWatching = deadline.onPassed(() =>
      controller.abort(new BrowserError('DEADLINE', 'The call ran out of time.')),
    );
    let waits = 0;
    const caller: RelayCaller = {
      kind: 'relay',
      peerId: sender.peerId,
      token,
      tellHost: session.canAsk
        ? (card, text) => running.sender.send({ type: 'question', id, card, text })
        : undefined,
      tellWait(wait) {
        waits += wait ? 1 : -1;
        deadline.setWaiting(waits > 0);
        if (wait || waits === 0) running.sender.send({ type: 'wait', id, wait });
      },
      tellRowMark: (mark) => running.sender.send({ type: 'rowMark', id, mark }),
      tellRateLimit: (rateLimit) => running.sender.send({ type: 'rateLimit', id, rateLimit }),
    };
    const running: Running = { controller, sessionName: session.name, caller, sender };
    this.#running.set(id, running);
    try {
      if (protocol !== PROTOCOL_VERSION) {
        throw new BrowserError(
          'VERSION_MISMATCH',
          `This extension speaks protocol ${PROTOCOL_VERSION}, and the plugin protocol ${protocol}.`,
        );
      }
      await this.#begin(id, isChanging);
      const result = await this.#dispatch(caller, message, controller.signal, deadline);
      if (!isTooLarge(result)) {
        return { type: 'result', id, result, ...this.#takeNews(message) };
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
        ...this.#takeNews(message),
      };
    } finally {
      stopWatching();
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
      this.#written = this.#stores.sessionStorage.set('begunCalls', this.#begun);
    }
    await this.#written;
  }
}
