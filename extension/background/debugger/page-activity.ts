import type { Protocol } from 'devtools-protocol';
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { abortable, Changes } from '../../../bridge/protocol/waiting.ts';
import type { SessionStorage } from '../platform/storage.ts';
import type { DebuggerEvent } from './tab-debugger.ts';

/** The requests whose answers change what a page shows. */
const AWAITED_TYPES = new Set<string | undefined>([
  'XHR',
  'Fetch',
  'Script',
  'Stylesheet',
  'Document',
]);
const MAX_TRACKED_REQUESTS = 500;
const LOAD_EVENT = 'load';
const DOWNLOAD_START = 'download';
const FRAME_LOAD = 'frame ';
/** Far longer than the largest page takes to read. */
const UNRESPONSIVE_MS = 20_000;

export interface OpenDialog {
  type: string;
  message: string;
  url: string;
  defaultPrompt?: string;
}

export interface Navigation {
  /** `requested` by the page, `sent` to the server, or `committed` and being parsed. */
  stage: 'requested' | 'sent' | 'committed';
  requestId?: string;
  /** The server has answered with content, and Chrome has not said that it is a file. */
  hasContent?: boolean;
}

export function dialogIsOpen(): BrowserError {
  return new BrowserError(
    'DIALOG_OPEN',
    'The page is showing a dialog, and does nothing until it is answered.',
  );
}

export function pageCrashed(): BrowserError {
  return new BrowserError('TARGET_CLOSED', 'The page has crashed, and what it held is lost.', {
    hint: 'Open its URL again.',
  });
}

function pageIsFrozen(): BrowserError {
  return new BrowserError(
    'DEADLINE',
    `The page is frozen: it has answered nothing for ${UNRESPONSIVE_MS / 1000} seconds.`,
    { hint: 'Wait and look again, or close it with target.close and open its URL anew.' },
  );
}

/** What a tab is in the middle of, as its debugger's events tell it. */
export class PageActivity {
  readonly changes = new Changes();
  /** When each unfinished request began. The wait for the load event, a frame or a download's start counts as one. */
  readonly requests = new Map<string, number>();
  dialog: OpenDialog | undefined;
  navigation: Navigation | undefined;
  hasCrashed = false;
  /** Why the last navigation ended on Chrome's error page. */
  loadError: { cause: string; httpStatus?: number } | undefined;
  /** The status of the last page that was answered, which Chrome's error page does not tell. */
  httpStatus: number | undefined;

  /** The guard's last refusal, until someone reports it. */
  refusal: { error: BrowserError; origin?: string } | undefined;
  /** Navigations that wait for the person. */
  held = 0;
  /** Popups that are being made tabs of the session. */
  popups = 0;
  readonly #dialogKey: string;

  readonly #storage: SessionStorage;

  constructor(tabId: number, storage: SessionStorage) {
    this.#storage = storage;
    this.#dialogKey = `dialog:${tabId}`;
  }

  /** A frame's load does not count, since a picture in it may never end. */
  get isFetching(): boolean {
    return this.requests.keys().some((id) => !id.startsWith(FRAME_LOAD));
  }

  async load(): Promise<void> {
    this.dialog = await this.#storage.get<OpenDialog>(this.#dialogKey);
  }

  async dispose(): Promise<void> {
    await this.#storage.remove(this.#dialogKey);
  }

  /** With the debugger gone, no event will end what was under way. */
  reset(): void {
    this.navigation = undefined;
    this.requests.clear();
    this.#setDialog(undefined);
    this.changes.notify();
  }

  /** For one whose end this tab will never hear of. */
  forgetRequest(requestId: string): void {
    this.requests.delete(requestId);
    this.changes.notify();
  }

  expectNavigation(): void {
    this.navigation = { stage: 'requested' };
  }

  noteAnswer(httpStatus: number | undefined): void {
    this.httpStatus = httpStatus;
    if (this.navigation) this.navigation.hasContent = httpStatus === 200;
  }

  refuse(error: BrowserError, origin: string | undefined): void {
    this.refusal = { error, origin };
    this.navigation = undefined;
    this.changes.notify();
  }

  takeRefusal(): PageActivity['refusal'] {
    const { refusal } = this;
    this.refusal = undefined;
    return refusal;
  }

  holding(decision: Promise<void>): Promise<void> {
    return this.#counting('held', decision);
  }

  adopting(adoption: Promise<void>): Promise<void> {
    return this.#counting('popups', adoption);
  }

  /** A dialog, a crash or an endless loop stops the page, and any command or script sent there. */
  async whilePageResponds<T>(
    work: Promise<T>,
    signal: AbortSignal,
    patienceMs = UNRESPONSIVE_MS,
  ): Promise<T> {
    const opened = new AbortController();
    const check = (): void => {
      if (this.dialog) opened.abort(dialogIsOpen());
      if (this.hasCrashed) opened.abort(pageCrashed());
    };
    const unsubscribe = this.changes.subscribe(check);
    // Chrome also holds commands back while a navigation is under way.
    const watchdog = setInterval(() => this.navigation ?? opened.abort(pageIsFrozen()), patienceMs);
    check();
    try {
      return await abortable(abortable(work, opened.signal), signal);
    } finally {
      unsubscribe();
      clearInterval(watchdog);
    }
  }

  record({ method, params }: DebuggerEvent, mainFrameId: string, sessionId?: string): void {
    switch (method) {
      case 'Page.javascriptDialogOpening':
        this.#setDialog({
          type: params.type,
          message: params.message,
          url: params.url,
          defaultPrompt: params.defaultPrompt,
        });
        break;
      case 'Page.javascriptDialogClosed':
        if (this.dialog?.type === 'beforeunload' && !params.result) this.navigation = undefined;
        this.#setDialog(undefined);
        break;
      case 'Page.frameRequestedNavigation':
        if (params.frameId === mainFrameId && params.disposition === 'currentTab') {
          this.expectNavigation();
        }
        break;
      case 'Page.navigatedWithinDocument':
        if (params.frameId === mainFrameId && this.navigation?.stage === 'requested') {
          this.navigation = undefined;
        }
        break;
      case 'Page.frameNavigated':
        if (params.frame.id === mainFrameId) this.#commit(params);
        break;
      case 'Page.frameStartedLoading':
        if (params.frameId !== mainFrameId && !sessionId) {
          keepNewest(
            this.requests.set(FRAME_LOAD + params.frameId, Date.now()),
            MAX_TRACKED_REQUESTS,
          );
        }
        break;
      // A frame that goes to another site is detached from this session.
      case 'Page.frameStoppedLoading':
      case 'Page.frameDetached':
        this.requests.delete(FRAME_LOAD + params.frameId);
        break;
      case 'Page.domContentEventFired':
        if (this.navigation?.stage === 'committed') this.navigation = undefined;
        break;
      case 'Page.loadEventFired':
        this.requests.delete(LOAD_EVENT);
        break;
      case 'Page.downloadWillBegin':
        delete this.navigation?.hasContent;
        this.requests.delete(DOWNLOAD_START);
        break;
      case 'Inspector.targetCrashed':
        this.hasCrashed ||= !sessionId;
        break;

      case 'Network.requestWillBeSent':
        this.#begin(params, mainFrameId);
        break;
      case 'Network.responseReceived':
        // The rest of a cross-site frame's document arrives in a session that may not be attached yet.
        if (params.type === 'Document') this.requests.delete(params.requestId);
        break;
      case 'Network.loadingFinished':
        this.requests.delete(params.requestId);
        break;
      case 'Network.loadingFailed':
        this.#fail(params);
        break;
      default:
        return;
    }
    this.changes.notify();
  }

  #begin(
    { requestId, type, frameId }: Protocol.Network.RequestWillBeSentEvent,
    mainFrameId: string,
  ): void {
    if (type === 'Document' && frameId === mainFrameId) {
      this.navigation = { stage: 'sent', requestId };
      this.loadError = undefined;
    } else if (AWAITED_TYPES.has(type)) {
      keepNewest(this.requests.set(requestId, Date.now()), MAX_TRACKED_REQUESTS);
    }
  }

  #fail({ requestId, errorText, canceled }: Protocol.Network.LoadingFailedEvent): void {
    this.requests.delete(requestId);
    if (requestId !== this.navigation?.requestId) return;
    // A download, a 204 and a refusal all end as "canceled", and leave the old page in place.
    if (canceled) {
      // Chrome may tell of the download only afterwards.
      if (this.navigation.hasContent) this.requests.set(DOWNLOAD_START, Date.now());
      this.navigation = undefined;
    } else if (/HTTP_RESPONSE_CODE/.test(errorText)) {
      this.loadError = { cause: `HTTP ${this.httpStatus}`, httpStatus: this.httpStatus };
    } else this.loadError = { cause: errorText };
  }

  #commit({ type }: Protocol.Page.FrameNavigatedEvent): void {
    const isRestored = type === 'BackForwardCacheRestore';

    this.navigation = isRestored ? undefined : { ...this.navigation, stage: 'committed' };
    this.requests.clear();
    if (!isRestored) this.requests.set(LOAD_EVENT, Date.now());
  }

  #setDialog(dialog: OpenDialog | undefined): void {
    this.dialog = dialog;
    void (dialog
      ? this.#storage.set(this.#dialogKey, dialog)
      : this.#storage.remove(this.#dialogKey));
  }

  async #counting(counter: 'held' | 'popups', work: Promise<void>): Promise<void> {
    this[counter] += 1;
    this.changes.notify();
    try {
      await work;
    } finally {
      this[counter] -= 1;
      this.changes.notify();
    }
  }
}
