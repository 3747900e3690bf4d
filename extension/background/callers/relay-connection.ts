import browser from 'webextension-polyfill';
import { RELAY_HEADER } from '../../../bridge/protocol/handshake.ts';
import { isSamePairing, type Pairing, relayUrl } from '../../../bridge/protocol/installation.ts';
import {
  type BrowserPeer,
  type FromBrowser,
  type LinkedPeer,
  PROTOCOL_VERSION,
  toBrowserSchema,
} from '../../../bridge/protocol/messages.ts';
import { type LinkEnd, RelayLink } from '../../../bridge/protocol/relay-link.ts';
import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import type { ConnectionState } from '../../messages/panel.ts';
import type { Stores } from '../stores/stores.ts';
import { answerFromHost } from './card-answers.ts';
import { ChatHosts } from './chat-hosts.ts';
import {
  loadIdentity,
  readCodePairing,
  readPairing,
  reload,
  renameProfile,
  storeCodePairing,
  untriedReload,
} from './installation.ts';
import type { RelayCalls } from './relay-calls.ts';

const RETRY_AFTER_LOSS_MS = 150;
const RETRY_MS = 1000;
/** Counted in sweeps and not in time, so that a computer's sleep is no absence. It is a minute. */
const SWEEPS_UNTIL_GONE = 20;

/**
 * Who answers on the port. A failed fetch costs nothing, while Chrome lists each failed WebSocket as
 * an error of the extension, and delays the next. A program that speaks no HTTP looks like nobody.
 */
async function holderOf(port: number): Promise<'relay' | 'maybe' | 'stranger' | 'nobody'> {
  const options = {
    method: 'HEAD',
    credentials: 'omit',
    redirect: 'manual',
    signal: AbortSignal.timeout(RETRY_MS),
  } as const;
  return fetch(`http://127.0.0.1:${port}/`, options).then(
    ({ status, headers }) =>
      headers.has(RELAY_HEADER) ? 'relay' : status === 403 ? 'maybe' : 'stranger',
    (error: unknown) =>
      error instanceof DOMException && error.name === 'TimeoutError' ? 'maybe' : 'nobody',
  );
}

/** The extension's end of the bridge. */
export class RelayConnection {
  readonly changes = new Changes();
  readonly chatHosts = new ChatHosts();
  state: ConnectionState = 'connecting';
  profileName = '';
  isPairedByCode = false;
  port: number | undefined;
  #current: { link: RelayLink; pairing: Pairing } | undefined;
  #peers: LinkedPeer[] = [];
  #absences = new Map<string, number>();
  #toldMarked = '';
  #isReloading = false;

  /** A reload would cut off a recording or a run. */
  hasOwnWork = (): boolean => false;
  readonly #stores: Stores;
  readonly #calls: RelayCalls;

  constructor(stores: Stores, calls: RelayCalls) {
    this.#stores = stores;
    this.#calls = calls;
  }

  async run(): Promise<never> {
    for (;;) {
      const [identity, byCode, byFile] = await Promise.all([
        loadIdentity(this.#stores),
        readCodePairing(this.#stores),
        readPairing(),
      ]);
      const pairing = byCode ?? byFile;
      this.profileName = identity.name;
      this.isPairedByCode = byCode !== undefined;
      this.port = pairing?.port;
      this.changes.notify();
      const end = pairing ? await this.#tryLink(pairing, identity) : 'unpaired';
      this.#peers = [];
      this.chatHosts.keep([]);
      this.#setState(end);
      // Any extension call keeps the worker alive, and the retries with it.
      await browser.runtime.getPlatformInfo();
      await sleep(end === 'lost' ? RETRY_AFTER_LOSS_MS : RETRY_MS);
    }
  }

  /** `setup` can move the relay while the old one still answers. */
  async followPairing(): Promise<void> {
    const pairing = (await readCodePairing(this.#stores)) ?? (await readPairing());
    if (pairing && !isSamePairing(pairing, this.#current?.pairing)) this.#current?.link.close();
  }

  /** Only if nothing would be lost just now. */
  async takeUpNewBuild(): Promise<void> {
    const attempt = await untriedReload(this.#stores);
    const isIdle = this.#calls.isIdle && this.#stores.cards.all.length === 0 && !this.hasOwnWork();
    if (!attempt || !isIdle || this.#isReloading) return;
    // The link goes first, so that a new call waits for the next worker and is not cut off in this one.
    this.#isReloading = true;
    this.#current?.link.close();
    await reload(this.#stores, attempt).catch(() => (this.#isReloading = false));
  }

  async pairByCode(pairing: Pairing | undefined): Promise<void> {
    await storeCodePairing(this.#stores, pairing);
    this.#current?.link.close();
  }

  async rename(name: string): Promise<void> {
    await renameProfile(this.#stores, name);
    this.#current?.link.close();
  }

  /** Once for each sweep. Returns those of the agents that have been away for too long. */
  countAbsences(owners: string[]): Set<string> {
    const absent = owners.filter((owner) => !this.#peers.some(({ peer }) => peer.id === owner));
    this.#absences = new Map(absent.map((owner) => [owner, (this.#absences.get(owner) ?? 0) + 1]));
    return new Set(absent.filter((owner) => (this.#absences.get(owner) ?? 0) > SWEEPS_UNTIL_GONE));
  }

  /** Tells each agent the blocked and the sensitive sites and the mode, when they or the agents have changed. */
  tellMarkedSites(): void {
    const blocked = this.#stores.settings.rules
      .filter(({ level }) => level === 'blocked')
      .map(({ site }) => site);
    const sensitive = this.#stores.settings.rules
      .filter((rule) => rule.sensitive)
      .map(({ site }) => site);
    const { mode } = this.#stores.settings;
    const news = JSON.stringify([blocked, sensitive, mode, this.#peers.map(({ link }) => link)]);
    if (news === this.#toldMarked) return;
    this.#toldMarked = news;
    for (const { link } of this.#peers) {
      this.#current?.link.send(link, { type: 'marked', blocked, sensitive, mode });
    }
  }

  #setState(state: ConnectionState): void {
    if (state === this.state) return;
    this.state = state;
    this.changes.notify();
  }

  #meet(peers: LinkedPeer[], pairing: Pairing): void {
    this.#peers = peers;
    this.chatHosts.keep(
      peers.map(({ link }) => link),
      (to, request) => this.#current?.link.send(to, request),
    );
    this.tellMarkedSites();
    const hostOrigins = peers.flatMap(({ peer }) =>
      peer.role === 'agent' ? peer.hostOrigins : [],
    );
    void this.#stores.settings.protect([`http://127.0.0.1:${pairing.port}`, ...hostOrigins]);
    this.#setState(
      peers.some(({ peer }) => peer.protocol !== PROTOCOL_VERSION) ? 'mismatch' : 'connected',
    );
    void this.takeUpNewBuild();
  }

  #receive(link: RelayLink, from: string, body: unknown): void {
    const message = toBrowserSchema.safeParse(body).data;
    if (!message) this.chatHosts.receive(from, body);
    if (message?.type === 'cancel') this.#calls.cancel(message.id);
    if (message?.type === 'answer') {
      const session = this.#calls.sessionOf(message.id);
      if (session) void answerFromHost({ stores: this.#stores, session }, message);
    }
    if (message?.type !== 'call') return;
    const peerId = this.#peers.find((each) => each.link === from)?.peer.id;
    const send = (reply: FromBrowser): void => link.send(from, reply);
    void this.#calls.answer(message, { peerId, send }).then(send);
  }

  async #tryLink(pairing: Pairing, identity: BrowserPeer): Promise<ConnectionState> {
    const holder = await holderOf(pairing.port);
    if (holder === 'stranger') return holder;
    if (holder === 'nobody' || this.#isReloading) return 'unreachable';
    const end = await this.#stayLinked(pairing, identity);
    // The relay's host may just have exited.
    if (end !== 'unreachable' || (await holderOf(pairing.port)) !== holder) return end;
    return holder === 'relay' ? 'unknown-extension' : 'stranger';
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
          onMessage: (from, body) => this.#receive(link, from, body),
        },
      );
      this.#current = { link, pairing };
    });
  }
}
