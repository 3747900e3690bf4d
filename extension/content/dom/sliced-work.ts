import { Outdated, PageChanges } from './page-changes.ts';
import type { Work } from './work.ts';

/** Under the 50 ms from which a person notices that a page does not answer. */
const SLICE_MS = 30;
const MAX_SLICED_TRIES = 3;
/** A page that outdates every try is held still for a last one. */
const MAX_HOLD_MS = 3000;

/** A background tab gets its timers once a second, but its messages at once. */
function letPageRun(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Does some work in slices, between which the page runs. It starts again when that outdates it. */
export class SlicedWork<Result> {
  readonly #begin: (changes: PageChanges) => Work<Result>;
  #changes = new PageChanges();
  #work: Work<Result>;
  #tries = 1;

  constructor(begin: (changes: PageChanges) => Work<Result>) {
    this.#begin = begin;
    this.#work = begin(this.#changes);
  }

  /** Undefined if it is not done after about that long. */
  async advance(forMs: number): Promise<{ result: Result } | undefined> {
    const end = performance.now() + forMs;
    for (;;) {
      const done = this.#slice();
      if (done || performance.now() >= end) return done;
      await letPageRun();
    }
  }

  stop(): void {
    this.#changes.stop();
  }

  #slice(): { result: Result } | undefined {
    const isLastTry = this.#tries > MAX_SLICED_TRIES;
    const end = performance.now() + (isLastTry ? MAX_HOLD_MS : SLICE_MS);
    try {
      this.#changes.afterPause();
      let step = this.#work.next(true);
      while (!step.done && performance.now() < end) step = this.#work.next();
      if (step.done) return { result: step.value };
      if (isLastTry) throw new Error('it is very large and keeps changing. Name a part of it.');
      this.#changes.beforePause(step.value);
    } catch (error) {
      if (!(error instanceof Outdated)) throw error;
      this.stop();
      this.#changes = new PageChanges();
      this.#work = this.#begin(this.#changes);
      this.#tries += 1;
    }
    return undefined;
  }
}
