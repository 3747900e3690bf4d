/** When a call runs out of time. Up to `spareMs` of waiting for the person does not count. */
export class Deadline {
  #at: number;
  #spareMs: number;
  #stoppedAt: number | undefined;

  constructor(at: number, spareMs = 0) {
    this.#at = at;
    this.#spareMs = spareMs;
  }

  /** As `Date.now()` counts. It moves on while the person is waited for. */
  get at(): number {
    return this.#at + this.#spentMs;
  }

  get spareMs(): number {
    return this.#spareMs - this.#spentMs;
  }

  get #spentMs(): number {
    const waited = this.#stoppedAt === undefined ? 0 : Date.now() - this.#stoppedAt;
    return Math.min(Math.max(0, waited), this.#spareMs);
  }

  moveOn(timeMs: number, latest: number): void {
    this.#at += Math.max(0, Math.min(timeMs, latest - this.at));
  }

  setWaiting(isWaiting: boolean): void {
    const spentMs = this.#spentMs;
    this.#at += spentMs;
    this.#spareMs -= spentMs;
    this.#stoppedAt = isWaiting ? Date.now() : undefined;
  }

  /** Returns the function that stops watching. */
  onPassed(listener: () => void): () => void {
    let timer: ReturnType<typeof setTimeout>;
    const watch = (): void => {
      timer = setTimeout(
        () => (Date.now() >= this.at ? listener() : watch()),
        this.at - Date.now(),
      );
    };
    watch();
    return () => clearTimeout(timer);
  }
}
