import pLimit from 'p-limit';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { ChangeReply } from '../../messages/changes.ts';
import type { SessionStorage } from '../platform/storage.ts';
import type { LoggedChange } from '../sessions/change-log.ts';
import { newPageTraffic, type PageTraffic } from './causes.ts';

const INDEX_KEY = 'traffic';
/** As many as Chrome keeps alive for going back. */
const MAX_EARLIER_PAGES = 6;
/** A page that comes later than this is not the input's doing. */
const LEADS_ON_MS = 30_000;

/** A request that the wrappers have been told to send, so that the debugger does not judge it again. */
export interface Pass {
  id: string;
  method: string;
  url: string;
  /** It tells apart two requests to one address. */
  text?: string;
  until: number;
  /** It is for a navigation, and so ends with its page and its input. */
  isForPage: boolean;
  /** Its answer may show in a new tab. */
  isForNewTab: boolean;
  entry?: LoggedChange;
}

/** A request that waits in its page. */
export interface HeldRequest {
  verdict: Promise<ChangeReply>;
  /** The page no longer has it, so a yes can only serve the next try. */
  isLost: boolean;
}

interface Stored {
  tabId: number;
  session: string;
  tab: string;
  page: PageTraffic;
  earlier: PageTraffic[];
  /** The digests of changes that were allowed too late to be sent, each with the time of the yes. */
  allowedLate: { digest: string; at: number }[];
  /** When the person last clicked or typed in the tab. */
  touchedAt: number;
  /** When the agent last did. One step may send many inputs. */
  inputAt?: number;
  /** The terms on which the messengers in the tab's frames were started. Absent if they were not. */
  holding?: string;
}

/** What the gate knows of one tab's changes. It outlives the session's hold on the tab, since an autosave can. */
export class TabTraffic {
  readonly state: Stored;
  readonly held = new Map<string, HeldRequest>();
  /** One card at a time, since a yes may cover the changes behind it. */
  readonly inTurn = pLimit(1);
  /** The addresses of the page's sockets, by the debugger's ids. */
  readonly sockets = new Map<string, string>();
  /** The debugger's ids of the requests that it has let go. */
  readonly passed = new Set<string>();
  passes: Pass[] = [];
  readonly #storage: SessionStorage;
  #dropping = new AbortController();
  #inputsUnderWay = 0;
  /** An earlier worker's input ended before this one began. */
  #inputEndedAt = Date.now();

  constructor(state: Stored, storage: SessionStorage) {
    this.state = state;
    this.#storage = storage;
  }

  get page(): PageTraffic {
    return this.state.page;
  }

  /** The input that the page's changes are put down to. */
  get cause(): PageTraffic['cause'] {
    const { cause, ledHere } = this.page;
    return cause ?? (ledHere && Date.now() - ledHere.at < LEADS_ON_MS * 2 ? ledHere : undefined);
  }

  get isTouched(): boolean {
    return this.state.touchedAt > Math.max(this.cause?.at ?? 0, this.state.inputAt ?? 0);
  }

  /** Aborts when what is held now is never to be sent. */
  get dropped(): AbortSignal {
    return this.#dropping.signal;
  }

  dropHeld(problem: string): void {
    this.#dropping.abort(new BrowserError('ACTION_FAILED', problem));
    this.#dropping = new AbortController();
  }

  dropPagePasses(): void {
    this.passes = this.passes.filter(({ isForPage }) => !isForPage);
  }

  /** Real input from the agent looks the same to a page as the person's does. */
  async whileSendingInput<T>(sending: Promise<T>): Promise<T> {
    this.#inputsUnderWay += 1;
    try {
      return await sending;
    } finally {
      this.#inputsUnderWay -= 1;
      this.#inputEndedAt = Date.now();
    }
  }

  /** Returns whether that is a touch of the person's that was not known. */
  noteTouch(at: number, isCertain = false): boolean {
    const mayBeAgents = this.#inputsUnderWay > 0 || at <= this.#inputEndedAt;
    if ((mayBeAgents && !isCertain) || at <= this.state.touchedAt) return false;
    this.state.touchedAt = at;
    this.save();
    return true;
  }

  /** A page that comes back from Chrome's cache comes back with its timers, and so with its input. */
  turnTo(documentId: string, isByInput: boolean): void {
    const { state, cause } = this;
    if (documentId === state.page.documentId) return;
    const isLedHere = isByInput && !this.isTouched && Date.now() - (cause?.at ?? 0) < LEADS_ON_MS;
    const restored = state.earlier.find((page) => page.documentId === documentId);
    state.earlier = [...state.earlier, state.page]
      .filter((page) => page !== restored && page.cause)
      .slice(-MAX_EARLIER_PAGES);
    state.page = restored ?? {
      ...newPageTraffic(documentId),
      ledHere: isLedHere ? cause : undefined,
    };
    state.holding = undefined;
    this.sockets.clear();
    this.dropPagePasses();
    this.dropHeld('the page was left');
    this.save();
  }

  save(): void {
    this.#storage.set(`${INDEX_KEY}:${this.state.tabId}`, this.state).catch(() => undefined);
  }
}

export class Traffic {
  readonly #byTab = new Map<number, TabTraffic>();
  readonly #storage: SessionStorage;

  constructor(storage: SessionStorage) {
    this.#storage = storage;
  }

  async load(): Promise<void> {
    for (const tabId of (await this.#storage.get<number[]>(INDEX_KEY)) ?? []) {
      const state = await this.#storage.get<Stored>(`${INDEX_KEY}:${tabId}`);
      if (state) this.#byTab.set(tabId, new TabTraffic(state, this.#storage));
    }
  }

  find(tabId: number | undefined): TabTraffic | undefined {
    return this.#byTab.get(tabId ?? -1);
  }

  /** A tab that comes to another session starts afresh. */
  of(tabId: number, session: string, tab: string): TabTraffic {
    const known = this.#byTab.get(tabId);
    if (known?.state.session === session && known.state.tab === tab) return known;
    const state = {
      tabId,
      session,
      tab,
      page: newPageTraffic(),
      earlier: [],
      allowedLate: [],
      touchedAt: 0,
    };
    const traffic = new TabTraffic(state, this.#storage);
    this.#byTab.set(tabId, traffic);
    this.#saveIndex();
    return traffic;
  }

  remove(tabId: number): void {
    this.#byTab.get(tabId)?.dropHeld('the tab was closed or taken over');
    if (!this.#byTab.delete(tabId)) return;
    void this.#storage.remove(`${INDEX_KEY}:${tabId}`);
    this.#saveIndex();
  }

  #saveIndex(): void {
    void this.#storage.set(INDEX_KEY, [...this.#byTab.keys()]);
  }
}
