import { MAX_DOWNLOADS_KEPT, type Download } from '../../../bridge/protocol/files.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import { CARD_WAIT_MS } from '../access/cards.ts';
import type { Call } from '../call.ts';

/** A longer download goes on, and a later call reports its end. */
const DOWNLOAD_WAIT_MS = 10_000;
/** What a call keeps of its time for the observation. */
const RESERVE_MS = 5000;

/** A session's downloads, until each has been reported as ended. */
export class DownloadList {
  readonly changes = new Changes();
  /** How many there have been. Each is numbered by it. */
  begun = 0;
  readonly #unreported = new Map<number, Download>();

  get unreported(): number {
    return this.#unreported.size;
  }

  /** Returns the function by which the new download's state is kept up to date. */
  begin(tab: string): (change: Omit<Download, 'id' | 'tab'>) => void {
    const number = (this.begun += 1);
    const download: Download = { id: crypto.randomUUID().slice(0, 8), tab, state: 'unconfirmed' };
    this.#unreported.set(number, download);
    this.#unreported.delete(number - MAX_DOWNLOADS_KEPT);
    this.changes.notify();
    return (change) => {
      Object.assign(download, change);
      this.changes.notify();
    };
  }

  /** Waits for the person's answer on those begun since the count was `after`, and then for their end. */
  async waitFor(call: Call & { timeoutMs?: number }, after: number): Promise<void> {
    const waits = [
      ['unconfirmed', CARD_WAIT_MS],
      ['in_progress', call.timeoutMs ?? DOWNLOAD_WAIT_MS],
    ] as const;
    for (const [state, waitMs] of waits) {
      const isPast = (): boolean =>
        !this.#unreported
          .entries()
          .some(([number, each]) => number > after && each.state === state);
      await this.changes.until(
        isPast,
        Math.min(waitMs, call.deadline - Date.now() - RESERVE_MS),
        call.signal,
      );
    }
  }

  report(tab?: string): Download[] {
    const due = [...this.#unreported].filter(([, each]) => tab === undefined || each.tab === tab);
    for (const [number, { state }] of due) {
      if (state === 'complete' || state === 'failed') this.#unreported.delete(number);
    }
    return due.map(([, download]) => ({ ...download }));
  }
}
