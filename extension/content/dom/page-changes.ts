import { selfAndAncestors, shadowRootsMet } from './tree.ts';

const WATCHED = { subtree: true, childList: true, attributes: true, characterData: true };

/** What some work has read so far no longer fits the page, so it has to start again. */
export class Outdated extends Error {}

/** What a page does during the pauses of some work. */
export class PageChanges {
  readonly #observer = new MutationObserver((records) => this.#note(records));
  readonly #watched = new WeakSet<Node>();
  #changed = new Set<Node>();
  /** The elements whose children the work is going through. */
  #entered = new Set<Node>();
  #hasLostPlace = false;

  beforePause(reached: Node | undefined): void {
    for (const root of [document, ...shadowRootsMet()]) {
      if (!this.#watched.has(root)) this.#observer.observe(root, WATCHED);
      this.#watched.add(root);
    }
    this.#entered = new Set(selfAndAncestors(reached ?? null));
  }

  /** Throws if going on could pass over a part of the page, or read one twice. */
  afterPause(): void {
    this.#note(this.#observer.takeRecords());
    if (this.#hasLostPlace) throw new Outdated();
  }

  /** The nodes that were added or altered since the last call. */
  take(): Node[] {
    const changed = [...this.#changed].filter(({ isConnected }) => isConnected);
    this.#changed = new Set();
    return changed;
  }

  stop(): void {
    this.#observer.disconnect();
  }

  #note(records: MutationRecord[]): void {
    for (const { type, target, addedNodes, removedNodes } of records) {
      if (type !== 'childList') this.#changed.add(target);
      for (const node of addedNodes) this.#changed.add(node);
      for (const { parentNode, isConnected } of removedNodes) {
        const holder = target instanceof ShadowRoot ? target.host : target;
        const hasMovedAway = isConnected && parentNode !== target && this.#entered.size > 0;
        this.#hasLostPlace ||= hasMovedAway || this.#entered.has(holder);
      }
    }
  }
}
