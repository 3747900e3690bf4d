import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { WebSocket } from 'ws';
import { PACKAGE } from './package-info.ts';
import { type ChatRequest, chatRequestSchema, type FromChatHost } from './protocol/chat.ts';
import { BrowserError } from './protocol/errors.ts';
import { HANDSHAKE_TIMEOUT_MS } from './protocol/handshake.ts';
import { isSamePairing, type Pairing, relayUrl } from './protocol/installation.ts';
import {
  type AgentPeer,
  type BrowserPeer,
  type FromBrowser,
  fromBrowserSchema,
  type MarkedSites,
  markedSitesSchema,
  MAX_MESSAGE_BYTES,
  PROTOCOL_VERSION,
  type ToBrowser,
  type TurnedAway,
} from './protocol/messages.ts';
import { type LinkEnd, RelayLink } from './protocol/relay-link.ts';
import { Changes, sleep } from './protocol/waiting.ts';
import { Relay } from './relay.ts';
import { isSystemError } from './system-error.ts';

const RETRY_AFTER_FAULT_MS = 1000;
const RETRY_AFTER_LOSS_MS = 50;
/** Chrome puts off each attempt by up to five seconds once many have failed. */
const TURNED_AWAY_MS = 10_000;

export interface LinkedBrowser {
  link: string;
  peer: BrowserPeer;
}

export interface ConnectionOptions {
  /** Called before each attempt, so that a new pairing is picked up. */
  pairing(): Promise<Pairing>;
  hostOrigins?(): string[];
  /** Told the sites that the person has blocked or marked as sensitive, when a browser links and when they change. */
  onMarked?(browserId: string, sites: MarkedSites): void;
}

function faultOf(end: Exclude<LinkEnd, 'lost'> | 'reserved', port: number): BrowserError {
  const holder = {
    'wrong-secret': 'a relay with another secret (another DSH_HOME, or an earlier pairing)',
    reserved: 'the system',
    stranger: 'another program',
    unreachable: 'another program',
  }[end];
  return new BrowserError('NOT_CONNECTED', `Port ${port} is held by ${holder}.`, {
    hint: 'Stop it, or move this relay with "dsh-chrome setup --port N".',
  });
}

const TURNED_AWAY: Record<TurnedAway, [message: string, hint: string]> = {
  'wrong-secret': [
    'A Chrome keeps trying to connect with another secret: its pairing code is wrong, or it has loaded the extension from another folder.',
    'Run "dsh-chrome setup --code". Under Settings in the side panel, forget any earlier code and paste that one.',
  ],
  'unknown-extension': [
    'A Chrome keeps trying to connect from an extension whose id the relay does not accept.',
    'If that is this extension from a store, run "dsh-chrome setup --extension-id ID", and restart any running agents.',
  ],
};

/** Keeps an agent linked to the relay, and hosts the relay whenever nobody else does. */
export class AgentConnection {
  readonly changes = new Changes();
  readonly #options: ConnectionOptions;
  readonly #id = randomUUID();
  readonly #stop = new AbortController();
  readonly #replyListeners = new Map<string, (reply: FromBrowser) => void>();
  readonly #running: Promise<void>;
  #relay: Relay | undefined;
  #link: RelayLink | undefined;
  #turnedAway: { reason: TurnedAway; at: number } | undefined;

  /** The longest installed first, so that a new profile never becomes the default. */
  browsers: LinkedBrowser[] = [];
  /** When the present link came up. Undefined while there is none. */
  linkedAt: number | undefined;
  /** Why the last attempt to link failed. */
  fault: BrowserError | undefined;
  /** Absent unless this agent hosts the side panel's chat. */
  onChatRequest: ((sender: LinkedBrowser, request: ChatRequest) => void) | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.#running = this.#run();
  }

  get isHosting(): boolean {
    return this.#relay !== undefined;
  }

  /** Why a Chrome that is trying to link cannot. */
  get refusal(): BrowserError | undefined {
    const last = this.#turnedAway;
    if (!last || Date.now() - last.at > TURNED_AWAY_MS) return undefined;
    const [message, hint] = TURNED_AWAY[last.reason];
    return new BrowserError('NOT_CONNECTED', message, { hint });
  }

  get isClosed(): boolean {
    return this.#stop.signal.aborted;
  }

  send(browser: LinkedBrowser, message: ToBrowser | FromChatHost): void {
    this.#link?.send(browser.link, message);
  }

  /** Returns the function that stops listening. */
  onReply(callId: string, listener: (reply: FromBrowser) => void): () => void {
    this.#replyListeners.set(callId, listener);
    return () => this.#replyListeners.delete(callId);
  }

  /** Links again, which tells the browsers the present `hostOrigins`. */
  relink(): void {
    if (this.linkedAt !== undefined) this.#link?.close();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    this.#link?.close();
    await this.#running;
    await this.#relay?.close();
    this.#relay = undefined;
  }

  async #run(): Promise<void> {
    let failures = 0;
    while (!this.isClosed) {
      try {
        const pairing = await this.#options.pairing();
        await this.#hostIfFree(pairing);
        const end = await this.#stayLinked(pairing);
        failures = end === 'lost' ? 0 : failures + 1;
        // A single failure may be a host that exited between our two steps.
        if (end !== 'lost' && failures > 1) this.fault = faultOf(end, pairing.port);
      } catch (error) {
        this.fault = BrowserError.from(error);
      }
      this.changes.notify();
      const delay = this.fault ? RETRY_AFTER_FAULT_MS : RETRY_AFTER_LOSS_MS;
      await sleep(delay, this.#stop.signal).catch(() => undefined);
    }
  }

  async #hostIfFree(pairing: Pairing): Promise<void> {
    if (isSamePairing(pairing, this.#relay?.pairing)) return;
    await this.#relay?.close();
    this.#relay = undefined;
    try {
      this.#relay = await Relay.host(pairing);
    } catch (error) {
      // Windows sets whole ranges of ports aside for Hyper-V and WSL.
      if (isSystemError(error, 'EACCES')) throw faultOf('reserved', pairing.port);
      if (!isSystemError(error, 'EADDRINUSE')) throw error;
    }
  }

  /** A browser that has left may have followed `setup` to another port. */
  async #followPairing(linked: Pairing): Promise<void> {
    const pairing = await this.#options.pairing().catch(() => linked);
    if (!isSamePairing(pairing, linked)) this.relink();
  }

  #stayLinked(pairing: Pairing): Promise<LinkEnd> {
    if (this.isClosed) return Promise.resolve('lost');
    const socket = new WebSocket(relayUrl(pairing.port), {
      maxPayload: MAX_MESSAGE_BYTES,
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    });
    const peer: AgentPeer = {
      role: 'agent',
      id: this.#id,
      protocol: PROTOCOL_VERSION,
      version: PACKAGE.version,
      hostOrigins: this.#options.hostOrigins?.() ?? [],
    };
    return new Promise((resolve) => {
      this.#link = new RelayLink(socket, pairing, peer, {
        onPeers: (peers) => {
          // They can change during the handshake, and no call may go out before the browsers know them.
          if (!isDeepStrictEqual(peer.hostOrigins, this.#options.hostOrigins?.() ?? [])) {
            return this.#link?.close();
          }
          this.linkedAt ??= Date.now();
          this.fault = undefined;
          this.browsers = peers
            .filter((linked): linked is LinkedBrowser => linked.peer.role === 'browser')
            .sort((a, b) => a.peer.installedAt - b.peer.installedAt);
          if (this.browsers.length === 0) void this.#followPairing(pairing);
          this.changes.notify();
        },
        onMessage: (from, body) => {
          const marked = markedSitesSchema.safeParse(body).data;
          const sender = this.browsers.find(({ link }) => link === from);
          if (marked && sender) this.#options.onMarked?.(sender.peer.id, marked);
          const request = chatRequestSchema.safeParse(body).data;
          if (request && sender) this.onChatRequest?.(sender, request);
          const reply = fromBrowserSchema.safeParse(body).data;
          if (reply) this.#replyListeners.get(reply.id)?.(reply);
        },
        onTurnedAway: (reason) => {
          this.#turnedAway = { reason, at: Date.now() };
          this.changes.notify();
        },
        onEnd: (end) => {
          // A polite close would wait 30 s for a peer that hangs.
          socket.terminate();
          this.linkedAt = undefined;
          this.browsers = [];
          resolve(end);
        },
      });
    });
  }
}
