import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { forget, recall, remember } from '../stored.ts';
import type { TabDebugger } from './tab-debugger.ts';

/** A tab's navigations that wait for the person. Chrome sends them off when the debugger detaches. */
export class HeldRequests {
  readonly #ids = new Set<string>();
  readonly #key: string;
  readonly #debugger: TabDebugger;
  #dropped = new AbortController();

  constructor(tabId: number, driver: TabDebugger) {
    this.#key = `held:${tabId}`;
    this.#debugger = driver;
  }

  async hold(requestId: string, decide: (dropped: AbortSignal) => Promise<void>): Promise<void> {
    this.#ids.add(requestId);
    void this.#store();
    await decide(this.#dropped.signal);
  }

  /** Chrome has been given an answer for it. */
  release(requestId: string): void {
    if (this.#ids.delete(requestId)) void this.#store();
  }

  /** Those of an earlier worker have nobody left to answer them, and would hang the tab. */
  async dropLeftovers(): Promise<void> {
    for (const requestId of (await recall<string[]>(this.#key)) ?? []) this.#ids.add(requestId);
    await this.dropAll();
  }

  async dropAll(): Promise<void> {
    if (this.#ids.size === 0) return;
    const failing = [...this.#ids].map((requestId) =>
      this.#debugger.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }),
    );
    this.#ids.clear();
    this.#dropped.abort(
      new BrowserError('NAVIGATION_FAILED', 'The navigation was dropped before the user answered.'),
    );
    this.#dropped = new AbortController();
    await Promise.allSettled([...failing, this.#store()]);
  }

  #store(): Promise<void> {
    return this.#ids.size > 0 ? remember(this.#key, [...this.#ids]) : forget(this.#key);
  }
}
