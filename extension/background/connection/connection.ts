import browser from 'webextension-polyfill';
import { isSamePairing, type Pairing, relayUrl } from '../../../bridge/protocol/installation.ts';
import {
  type BrowserPeer,
  type LinkedPeer,
  PROTOCOL_VERSION,
  toBrowserSchema,
} from '../../../bridge/protocol/messages.ts';
import { type LinkEnd, RelayLink } from '../../../bridge/protocol/relay-link.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { ConnectionState } from '../../messages/panel.ts';
import { cards } from '../access/cards.ts';
import { policy } from '../access/policy.ts';
import { readPairing, reloadIfStaged } from '../installation.ts';
import { stateChanges } from '../state-changes.ts';
import { calls } from './calls.ts';

const RETRY_AFTER_LOSS_MS = 150;
const RETRY_MS = 1000;

export function isIdle(): boolean {
  return calls.isIdle && cards.all.length === 0;
}

/** Chrome delays each WebSocket by up to 5 s after many failed ones. A failed fetch costs nothing. */
async function isListening(port: number): Promise<boolean> {
  const options = {
    method: 'HEAD',
    credentials: 'omit',
    redirect: 'manual',
    signal: AbortSignal.timeout(RETRY_MS),
  } as const;
  return fetch(`http://127.0.0.1:${port}/`, options).then(
    () => true,
    (error: unknown) => error instanceof DOMException && error.name === 'TimeoutError',
  );
}

/** The extension's end of the bridge. */
class Connection {
  state: ConnectionState = 'connecting';
  #current: { link: RelayLink; pairing: Pairing } | undefined;

  async run(identity: BrowserPeer): Promise<never> {
    for (;;) {
      const pairing = await readPairing();
      let end: ConnectionState = 'unpaired';
      if (pairing) {
        end = (await isListening(pairing.port))
          ? await this.#stayLinked(pairing, identity)
          : 'unreachable';
      }
      this.#setState(end);
      // Any extension call keeps the worker alive, and the retries with it.
      await browser.runtime.getPlatformInfo();
      await sleep(end === 'lost' ? RETRY_AFTER_LOSS_MS : RETRY_MS);
    }
  }

  /** `setup` can move the relay while the old one still answers. */
  async followPairing(): Promise<void> {
    const pairing = await readPairing();
    if (pairing && !isSamePairing(pairing, this.#current?.pairing)) this.#current?.link.close();
  }

  #setState(state: ConnectionState): void {
    if (state === this.state) return;
    this.state = state;
    stateChanges.notify();
  }

  #meet(peers: LinkedPeer[], pairing: Pairing): void {
    const hostOrigins = peers.flatMap(({ peer }) =>
      peer.role === 'agent' ? peer.hostOrigins : [],
    );
    void policy.protect([`http://127.0.0.1:${pairing.port}`, ...hostOrigins]);
    this.#setState(
      peers.some(({ peer }) => peer.protocol !== PROTOCOL_VERSION) ? 'mismatch' : 'connected',
    );
    void reloadIfStaged(isIdle);
  }

  #stayLinked(pairing: Pairing, identity: BrowserPeer): Promise<LinkEnd> {
    return new Promise((onEnd) => {
      const link: RelayLink = new RelayLink(
        new WebSocket(relayUrl(pairing.port)),
        pairing,
        identity,
        {
          onEnd,
          onPeers: (peers) => this.#meet(peers, pairing),
          onMessage: (from, body) => {
            const message = toBrowserSchema.safeParse(body).data;
            if (message?.type === 'cancel') calls.cancel(message.id);
            if (message?.type === 'call') {
              void calls.answer(message).then((reply) => link.send(from, reply));
            }
          },
        },
      );
      this.#current = { link, pairing };
    });
  }
}

export const connection = new Connection();
