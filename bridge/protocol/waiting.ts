/** Wakes those who wait for some state to change. */
export class Changes {
  readonly #listeners = new Set<() => void>();

  /** Each change is also one of the `parent`. */
  constructor(parent?: Changes) {
    if (parent) this.subscribe(() => parent.notify());
  }

  notify(): void {
    for (const listener of [...this.#listeners]) listener();
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** True once the condition holds, false when the time is up. Rejects when the signal aborts. */
  async until(condition: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    signal?.throwIfAborted();
    if (condition()) return true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let unsubscribe: (() => void) | undefined;
    const outcome = new Promise<boolean>((resolve) => {
      timer = setTimeout(() => resolve(false), Math.max(0, timeoutMs));
      unsubscribe = this.subscribe(() => {
        if (condition()) resolve(true);
      });
    });
    try {
      return await abortable(outcome, signal);
    } finally {
      clearTimeout(timer);
      unsubscribe?.();
    }
  }
}

/** Stops waiting for the work, with the signal's reason, when the signal aborts. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export async function sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
  await new Changes().until(() => false, delayMs, signal);
}
