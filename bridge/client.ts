import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { AgentConnection, LinkedBrowser } from './agent-connection.ts';
import { HostPrompts, type Prompt } from './host-prompts.ts';
import { PACKAGE } from './package-info.ts';
import { wordBytes } from './protocol/bytes.ts';
import { Deadline } from './protocol/deadline.ts';
import { BrowserError, cancelled } from './protocol/errors.ts';
import {
  type BrowserPeer,
  type CallMessage,
  isTooLarge,
  MAX_MESSAGE_BYTES,
  type News,
  PROTOCOL_VERSION,
  type RateLimitNotice,
  type Reply,
  type SessionInfo,
  type Wait,
} from './protocol/messages.ts';
import {
  type OperationArgs,
  type OperationName,
  type OperationResult,
  OPERATIONS,
} from './protocol/operations.ts';
import type { RowMark } from './protocol/recipes/schema.ts';

/** The extension retries every second, and Chrome may delay an attempt by five more. */
const CONNECT_WAIT_MS = 8000;
/** A stopped worker is woken by an alarm, so a browser that was here gets longer. */
const RECONNECT_WAIT_MS = 12_000;
/** After a cancel or a deadline, how long the extension gets to say what had already happened. */
const LAST_WORD_MS = 4000;

export interface CallOptions {
  session: SessionInfo;
  signal: AbortSignal;
  /** As `Date.now()` counts. */
  deadline: number;
  prompt?: Prompt;
  onRateLimit?: (rateLimit: RateLimitNotice) => void;
  onRowMark?: (mark: RowMark) => void;
  onWait?: (wait: Wait | undefined) => void;
  /** Told, before the call ends, what its reply says of the session. */
  onNews?: (news: News) => void;
}

/** Says which browser to use, where no name is given. */
export interface ProfileChoice {
  readonly id: string | undefined;
  /** It is about to be made. */
  readonly isPending: boolean;
  /** Why none of those connected will do. */
  readonly absence: string;
}

/** Calls operations in one browser, and from then on only in that. A private relay needs no `profile`. */
export class BridgeClient {
  readonly connection: AgentConnection;
  readonly #profile: string | ProfileChoice | undefined;
  /** What a session is granted goes with this, and not with its name. */
  readonly #token = randomUUID();
  #chosen: BrowserPeer | undefined;

  constructor(connection: AgentConnection, profile?: string | ProfileChoice) {
    this.connection = connection;
    this.#profile = profile;
  }

  get browser(): LinkedBrowser | undefined {
    const { browsers } = this.connection;
    if (this.#chosen) return browsers.findLast(({ peer }) => peer.id === this.#chosen?.id);
    const profile = this.#profile;
    if (profile === undefined) return browsers[0];
    const named = browsers.filter(({ peer }) =>
      typeof profile === 'string' ? isSameName(peer.name, profile) : peer.id === profile.id,
    );
    return new Set(named.map(({ peer }) => peer.id)).size === 1 ? named.at(-1) : undefined;
  }

  async call<N extends OperationName>(
    operation: N,
    args: OperationArgs<N>,
    options: CallOptions,
  ): Promise<OperationResult<N>> {
    if (isTooLarge({ args, session: options.session })) {
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        `A call can be ${wordBytes(MAX_MESSAGE_BYTES)} at most.`,
      );
    }
    const browser = await this.waitForBrowser(options.signal, options.deadline);
    const reply = await this.#exchange(browser, operation, args, options);
    if (reply.type === 'failure') throw BrowserError.fromFailure(reply.failure);
    return OPERATIONS[operation].result.parse(reply.result) as OperationResult<N>;
  }

  async waitForBrowser(signal: AbortSignal, deadline = Infinity): Promise<LinkedBrowser> {
    const { connection } = this;
    const patience = this.#chosen ? RECONNECT_WAIT_MS : CONNECT_WAIT_MS;
    const isOver = (): boolean =>
      this.browser !== undefined || connection.fault !== undefined || connection.isClosed;
    const isChosen = (): boolean => typeof this.#profile !== 'object' || !this.#profile.isPending;
    try {
      await connection.changes.until(isOver, Math.min(patience, deadline - Date.now()), signal);
      await connection.changes.until(() => isOver() || isChosen(), patience, signal);
    } catch {
      throw cancelled();
    }
    const { browser } = this;
    if (!browser) throw connection.fault ?? this.#absent();
    if (browser.peer.protocol !== PROTOCOL_VERSION) throw versionMismatch(browser.peer);
    this.#chosen = browser.peer;
    return browser;
  }

  #absent(): BrowserError {
    if (this.#chosen) {
      const message = `The browser "${this.#chosen.name}" has left: it was closed, or its extension was turned off.`;
      return new BrowserError('NOT_CONNECTED', message, {
        hint: 'Ask the user to open Chrome again, then repeat the call.',
      });
    }
    const names = this.connection.browsers.map(({ peer }) => JSON.stringify(peer.name));
    if (typeof this.#profile === 'object' && names.length > 0) {
      return new BrowserError(
        'NOT_CONNECTED',
        `${this.#profile.absence} Connected: ${names.join(', ')}.`,
        {
          hint: 'Ask the user to open that profile, or to make another the default with "dsh-chrome setup --chrome-profile NAME".',
        },
      );
    }
    if (this.#profile !== undefined && names.length > 0) {
      const message = `The config asks for the profile ${JSON.stringify(this.#profile)}, which is not the name of exactly one of those connected: ${names.join(', ')}.`;
      return new BrowserError('NOT_CONNECTED', message, {
        hint: 'Ask the user to open that Chrome profile, or to name it under Settings in its side panel.',
      });
    }
    return (
      this.connection.refusal ??
      new BrowserError(
        'NOT_CONNECTED',
        'The relay is up, but no Chrome has connected: Chrome is closed, or the extension is not loaded.',
      )
    );
  }

  /** Sends the call, and sends it again under the same id whenever the link has broken. */
  async #exchange(
    first: LinkedBrowser,
    operation: OperationName,
    args: unknown,
    { session, signal, prompt, onRateLimit, onWait, onNews, ...options }: CallOptions,
  ): Promise<Reply> {
    const deadline = new Deadline(options.deadline, session.personMs);
    const { connection } = this;
    const { changing } = OPERATIONS[operation];
    const id = randomUUID();
    let reply: Reply | undefined;
    const prompts = new HostPrompts(prompt, (answer) => {
      if (this.browser) connection.send(this.browser, answer);
    });
    let noticed: RateLimitNotice | undefined;
    const stopListening = connection.onReply(id, (received) => {
      if (received.type === 'question') {
        void prompts.show(received);
      } else if (received.type === 'rateLimit') {
        noticed = received.rateLimit;
        onRateLimit?.(noticed);
      } else if (received.type === 'wait') {
        deadline.setWaiting(received.wait !== undefined);
        onWait?.(received.wait);
      } else if (received.type === 'rowMark') {
        options.onRowMark?.(received.mark);
      } else {
        reply = received;
      }
      connection.changes.notify();
    });

    try {
      let browser = first;
      for (;;) {
        const { linkedAt } = connection;
        const deadlineMs = Math.max(1, deadline.at - Date.now());
        const protocol = PROTOCOL_VERSION;
        const call: CallMessage = {
          type: 'call',
          id,
          protocol,
          operation,
          args,
          session,
          token: this.#token,
          deadlineMs,
        };
        connection.send(browser, call);

        const isOver = (): boolean =>
          reply !== undefined ||
          connection.linkedAt !== linkedAt ||
          this.browser?.link !== browser.link;
        const awaitEnd = async (): Promise<boolean> => {
          const leftMs = Math.max(0, deadline.at - Date.now()) + LAST_WORD_MS;
          if (await connection.changes.until(isOver, leftMs, signal)) return true;
          return Date.now() + 1 < deadline.at + LAST_WORD_MS && awaitEnd();
        };
        const inTime = await awaitEnd().catch(async () => {
          connection.send(browser, { type: 'cancel', id });
          await connection.changes.until(isOver, LAST_WORD_MS);
          if (!reply) throw cancelled();
        });
        if (reply?.rateLimit && !isDeepStrictEqual(reply.rateLimit, noticed)) {
          onRateLimit?.(reply.rateLimit);
        }
        if (reply) {
          onNews?.(reply);
          return reply;
        }
        if (!inTime) throw new BrowserError('DEADLINE', 'The browser did not answer in time.');

        browser = await this.waitForBrowser(signal, deadline.at);
        if (changing && browser.peer.boot !== first.peer.boot) {
          throw new BrowserError('OUTCOME_UNKNOWN', 'The extension restarted during the call.');
        }
      }
    } catch (error) {
      throw BrowserError.from(error).with(changing ? { outcomeUnknown: true } : {});
    } finally {
      stopListening();
      prompts.withdraw();
      onWait?.(undefined);
    }
  }
}

function isSameName(name: string, other: string): boolean {
  return name.localeCompare(other, 'en', { sensitivity: 'accent' }) === 0;
}

export function versionMismatch(peer: BrowserPeer): BrowserError {
  return new BrowserError(
    'VERSION_MISMATCH',
    `The extension is ${peer.version} (protocol ${peer.protocol}) and the plugin is ${PACKAGE.version} (protocol ${PROTOCOL_VERSION}).`,
  );
}
