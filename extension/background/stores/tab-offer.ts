import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { SessionStorage } from '../platform/storage.ts';

const KEY = 'offer';
const OFFER_MS = 10 * 60_000;

interface Offer {
  tabId: number;
  origin: string;
  until: number;
}

/** A tab that the person has shared before any agent asked. The next session to want one takes it. */
export class TabOffer {
  readonly #storage: SessionStorage;
  readonly #changes: Changes;
  #offer: Offer | undefined;

  constructor(storage: SessionStorage, changes: Changes) {
    this.#storage = storage;
    this.#changes = changes;
  }

  async load(): Promise<void> {
    this.#offer = await this.#storage.get<Offer>(KEY);
  }

  get current(): Offer | undefined {
    return this.#offer && Date.now() < this.#offer.until ? this.#offer : undefined;
  }

  make(tabId: number, origin: string): Promise<void> {
    this.#offer = { tabId, origin, until: Date.now() + OFFER_MS };
    this.#changes.notify();
    return this.#storage.set(KEY, this.#offer);
  }

  withdraw(): Promise<void> {
    this.#offer = undefined;
    this.#changes.notify();
    return this.#storage.remove(KEY);
  }
}
