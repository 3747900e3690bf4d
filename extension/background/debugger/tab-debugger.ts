import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import { listenerProbeSource } from './listener-probe.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type DebuggerEvent = {
  [M in keyof Events]: { method: M; params: Events[M][0] };
}[keyof Events];

const SCREENCAST = { maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 };
const DRAWING_LINGER_MS = 2000;

/** The one place that speaks to `chrome.debugger`. */
export class TabDebugger {
  /** The event that the listener probe answers. Pages cannot guess it. */
  readonly probeEvent: string;
  readonly #tabId: number;
  #attached: Promise<void> | undefined;
  #mainFrameId: Promise<string> | undefined;
  #drawing: Promise<unknown> | undefined;
  #drawingTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(tabId: number, probeEvent: string) {
    this.probeEvent = probeEvent;
    this.#tabId = tabId;
  }

  send<M extends keyof Commands>(
    method: M,
    params?: Commands[M]['paramsType'][0],
    sessionId?: string,
  ): Promise<Commands[M]['returnType']> {
    const target = { tabId: this.#tabId, sessionId };
    return chrome.debugger.sendCommand(target, method, params as Record<string, unknown>);
  }

  /** Asked of the browser process, which answers even while a navigation or a dialog holds the page. */
  mainFrameId(): Promise<string> {
    this.#mainFrameId ??= chrome.debugger.getTargets().then((targets) => {
      const target = targets.find(({ tabId, type }) => tabId === this.#tabId && type === 'page');
      if (!target) throw new BrowserError('TARGET_CLOSED', 'The tab is gone.');
      return target.id;
    });
    return this.#mainFrameId;
  }

  attach(): Promise<void> {
    this.#attached ??= this.#attach().catch((error: unknown) => {
      this.#attached = undefined;
      throw explain(error);
    });
    return this.#attached;
  }

  /** A background tab draws about once a second unless something watches it. A tiny screencast does. */
  async startDrawing(): Promise<void> {
    clearTimeout(this.#drawingTimer);
    this.#drawing ??= this.send('Page.startScreencast', SCREENCAST).catch(
      () => (this.#drawing = undefined),
    );
    await this.#drawing;
  }

  stopDrawingSoon(): void {
    clearTimeout(this.#drawingTimer);
    if (!this.#drawing) return;
    this.#drawingTimer = setTimeout(() => {
      this.#drawing = undefined;
      this.send('Page.stopScreencast').catch(() => undefined);
    }, DRAWING_LINGER_MS);
  }

  noteDetached(): void {
    this.#drawing = undefined;
    this.#attached = undefined;
    this.#mainFrameId = undefined;
  }

  async detach(): Promise<void> {
    this.noteDetached();
    await chrome.debugger.detach({ tabId: this.#tabId }).catch(() => undefined);
  }

  /** What each target needs: the tab's own, and that of each cross-site frame. */
  async prepareChild(sessionId?: string): Promise<void> {
    const script = {
      source: listenerProbeSource(this.probeEvent),

      runImmediately: true,
    };
    const frames = {
      autoAttach: true,
      flatten: true,
      waitForDebuggerOnStart: false,
      filter: [{ type: 'iframe' }],
    };
    await Promise.all([
      this.send('Page.enable', undefined, sessionId),
      // Bodies are not read, so Chrome need keep none.
      this.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }, sessionId),
      this.send('Page.addScriptToEvaluateOnNewDocument', script, sessionId),
      this.send('Target.setAutoAttach', frames, sessionId),
    ]);
  }

  async #attach(): Promise<void> {
    await chrome.debugger.attach({ tabId: this.#tabId }, '1.3').catch((error: unknown) => {
      // An attachment outlives the worker. If it is someone else's, the commands below fail.
      if (!messageOf(error).includes('already attached')) throw error;
    });
    await Promise.all([
      this.send('Fetch.enable', {
        patterns: [
          { resourceType: 'Document' },
          { resourceType: 'Document', requestStage: 'Response' },
        ],
      }),
      this.prepareChild(),
      // A site's service worker would answer its navigations out of the guard's sight.
      this.send('Network.setBypassServiceWorker', { bypass: true }),
      // Without this a tab that was never shown draws no frames and drops input.
      this.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ]);
  }
}

function explain(error: unknown): BrowserError {
  if (messageOf(error).includes('different extension')) {
    return new BrowserError(
      'NOT_ACTIONABLE',
      'Another extension, such as a password manager, has put a frame in this page, and Chrome allows no input there.',
      {
        hint: 'Open the page in a new tab, or ask the user to turn that extension off for this site.',
      },
    );
  }
  return new BrowserError(
    'CAPABILITY_UNAVAILABLE',
    `Chrome refused to let this tab be driven: ${messageOf(error)}`,
    {
      hint: 'Open the page in a new tab.',
    },
  );
}
