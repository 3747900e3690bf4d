import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import type { OutsideNote } from '../../../bridge/protocol/results.ts';
import { withoutFragment } from '../../../bridge/protocol/sites.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';

const MAX_NOTES = 30;
/** These are told only if Chrome does not start them. */
const AWAITED: OutsideNote['kind'][] = ['download', 'blockedPopup'];
/** One of them starts within this time of being asked for, and may be heard of first. */
const START_MS = 1000;

export interface KeptNote extends OutsideNote {
  /** The site of the frame that it is from. */
  origin: string;
  at: number;
  /** The site has answered for this download, so only its start is missing. */
  isAnswered?: boolean;
  /** It may be from an ungranted frame instead. */
  isDetailHidden?: boolean;
}

/** What a session's pages have asked of Chrome, until the agent is told. */
export class OutsideNotes {
  readonly #notes = new Map<string, KeptNote>();
  /** When each address was last requested, and when it last became a download or a tab. */
  readonly #progress = { requested: new Map<string, number>(), begun: new Map<string, number>() };
  readonly #changes = new Changes();

  add(note: Omit<KeptNote, 'at'>): void {
    const { kind, tab, origin, detail } = note;
    // A clipboard holds only the last copy.
    const key = `${kind} ${tab} ${kind === 'copy' ? origin : detail}`;
    keepNewest(this.#notes.set(key, { ...note, at: Date.now() }), MAX_NOTES);
  }

  noteProgress(stage: 'requested' | 'begun', tab: string, url: string): void {
    const [times, key] = [this.#progress[stage], keyOf(tab, url)];
    times.delete(key);
    keepNewest(times.set(key, Date.now()), MAX_NOTES * 4);
    this.#changes.notify();
  }

  /** It waits for those that Chrome may yet start. */
  async due(signal: AbortSignal): Promise<KeptNote[]> {
    const open = (): KeptNote[] =>
      [...this.#notes.values()].filter((note) => !this.#hasStarted(note));
    const awaited = (): KeptNote[] => open().filter(({ kind }) => AWAITED.includes(kind));
    const waitMs = Math.max(0, ...awaited().map(({ at }) => at + START_MS - Date.now()));
    if (waitMs > 0) await this.#changes.until(() => awaited().length === 0, waitMs, signal);
    return open();
  }

  forget(told: KeptNote[]): void {
    for (const [key, note] of this.#notes) {
      if (told.includes(note) || this.#hasStarted(note)) this.#notes.delete(key);
    }
  }

  #hasStarted({ kind, tab, detail = '', at, isAnswered }: KeptNote): boolean {
    const { requested, begun } = this.#progress;
    const isIn = (times: Map<string, number>): boolean =>
      (times.get(keyOf(tab, detail)) ?? 0) >= (isAnswered ? at : at - START_MS);
    return AWAITED.includes(kind) && (isIn(begun) || (!isAnswered && isIn(requested)));
  }
}

/** A `data:` address is a whole file. */
function keyOf(tab: string, url: string): string {
  return `${tab} ${withoutFragment(url).slice(0, 1000)}`;
}
