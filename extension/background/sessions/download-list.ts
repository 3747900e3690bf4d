import type { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type Download, MAX_DOWNLOADS_KEPT } from '../../../bridge/protocol/files.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import { type CallState, CARD_WAIT_MS } from './call-state.ts';

/** A longer download goes on, and a later call reports its end. */
const DOWNLOAD_WAIT_MS = 10_000;
/** What a call keeps of its time for the observation. */
const RESERVE_MS = 5000;

export const hasEnded = ({ state }: Download): boolean =>
  state === 'complete' || state === 'failed';

/** One download, for whoever follows it in Chrome. */
export interface Tracked {
  /** Aborts when it is to be broken off. */
  signal: AbortSignal;
  update: (change: Omit<Download, 'id' | 'tab'>) => void;
  onReported?: () => void;
}

/** A session's downloads, until each has been reported as ended. */
export class DownloadList {
  readonly changes = new Changes();
  /** How many there have been. Each is numbered by it. */
  begun = 0;
  readonly #unreported = new Map<
    number,
    { download: Download; tracked: Tracked; stop: AbortController }
  >();

  get unreported(): number {
    return this.#unreported.size;
  }

  begin(tab: string): Tracked {
    const number = (this.begun += 1);
    const download: Download = { id: crypto.randomUUID().slice(0, 8), tab, state: 'unconfirmed' };
    const stop = new AbortController();
    const update: Tracked['update'] = (change) => {
      Object.assign(download, change);
      this.changes.notify();
    };
    const tracked = { signal: stop.signal, update };
    this.#unreported.set(number, { download, tracked, stop });
    this.#unreported.delete(number - MAX_DOWNLOADS_KEPT);
    this.changes.notify();
    return tracked;
  }

  /** Breaks off those begun since the count was `after`. */
  cancel(reason: BrowserError, after = 0): void {
    for (const [number, { stop }] of this.#unreported) if (number > after) stop.abort(reason);
  }

  /** Waits for the person's answer on those begun since the count was `after`, and then for their end. */
  async waitFor(call: CallState & { timeoutMs?: number }, after: number): Promise<void> {
    const waits = [
      ['unconfirmed', CARD_WAIT_MS],
      ['in_progress', call.timeoutMs ?? DOWNLOAD_WAIT_MS],
    ] as const;
    for (const [state, waitMs] of waits) {
      await this.#waitWhile(call, after, (download) => download.state === state, waitMs);
    }
  }

  /** Whether any of those begun since the count was `after` waits for the person. */
  hasUnconfirmed(after: number): boolean {
    return this.#hasAny(after, ({ state }) => state === 'unconfirmed');
  }

  #hasAny(after: number, isOne: (download: Download) => boolean): boolean {
    return this.#unreported
      .entries()
      .some(([number, { download }]) => number > after && isOne(download));
  }

  /** For as long as the call has. Returns whether they have all ended. */
  waitForEnd(call: CallState, after: number): Promise<boolean> {
    return this.#waitWhile(call, after, (download) => !hasEnded(download), Infinity);
  }

  #waitWhile(
    call: CallState,
    after: number,
    isOpen: (download: Download) => boolean,
    waitMs: number,
  ): Promise<boolean> {
    return this.changes.until(
      () => !this.#hasAny(after, isOpen),
      Math.min(waitMs, call.deadline.at - Date.now() - RESERVE_MS),
      call.signal,
    );
  }

  /** Tells of those begun since the count was `after`. One that has ended is told only once. */
  report(after = 0, tab?: string): Download[] {
    const due = [...this.#unreported].filter(
      ([number, { download }]) => number > after && (tab === undefined || download.tab === tab),
    );
    for (const [number, { download, tracked }] of due) {
      if (!hasEnded(download)) continue;
      this.#unreported.delete(number);
      tracked.onReported?.();
    }
    return due.map(([, { download }]) => ({ ...download }));
  }
}
