import type { Protocol } from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { MEBIBYTE } from '../../../bridge/protocol/bytes.ts';
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import type { Emulation } from '../../../bridge/protocol/scripts.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { OUTSIDE_BINDING } from '../../messages/outside.ts';
import type { PageScripts } from '../platform/page-scripts.ts';
import { probesSource } from './probes.ts';
import { isDetachment, isRefusal, RefusedCommandError, whyNotAttached } from './refusals.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type DebuggerEvent = {
  [M in keyof Events]: { method: M; params: Events[M][0] };
}[keyof Events];

const SCREENCAST = { maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 };
const DRIVING_LINGER_MS = 2000;
const FORGOTTEN_AFTER_MS = 3000;
/** Chrome holds commands back during a navigation, and a frame may hang. */
const EVENTS_WAIT_MS = 30;
const FULL_SPEED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
export const MAX_BODY_BYTES = 2 * MEBIBYTE;
/** What the page's process keeps of bodies, in case one is asked for. */
const NETWORK_BUFFERS = {
  maxTotalBufferSize: 10 * MAX_BODY_BYTES,
  maxResourceBufferSize: MAX_BODY_BYTES,
  maxPostDataSize: MAX_BODY_BYTES,
};

/** Chrome cannot pause by method, so the reads among these are paused too, and let go at once. */
const PAUSED: Protocol.Fetch.RequestPattern[] = [
  { resourceType: 'Document' },
  { resourceType: 'Document', requestStage: 'Response' },
  { resourceType: 'XHR' },
  { resourceType: 'Fetch' },
  { resourceType: 'Ping' },
  { resourceType: 'Other' },
];

const INTERCEPTION = { patterns: PAUSED, handleAuthRequests: true };

/** The stored facts of a tab that its debugger reads and keeps up to date. */
interface DebuggedTab {
  id: number;
  probeEvent?: string;
  emulation?: Emulation;
}

/** A tab keeps its debugger under this key, which only the gate's own files may import. */
export const DEBUGGER = Symbol('debugger');

export function debuggerOf(tab: { [DEBUGGER]: TabDebugger }): TabDebugger {
  return tab[DEBUGGER];
}

/** Such a worker belongs to no tab, and has the id of the request for its script. */
export async function isForSharedWorker({
  type,
  loaderId,
  requestId,
}: Protocol.Network.RequestWillBeSentEvent): Promise<boolean> {
  if (type !== 'Script' || loaderId !== '') return false;
  const targets = await chrome.debugger.getTargets();
  return targets.some((target) => target.id === requestId && target.type === 'worker');
}

/** The one place that speaks to `chrome.debugger`. */
export class TabDebugger {
  /** The event that the listener probe answers. Pages cannot guess it. */
  readonly probeEvent: string;
  /** It has been let go of or lost, or is an earlier worker's, so it cannot be relied on as a guard. */
  isOff = false;
  readonly #record: DebuggedTab;
  readonly #onAttaching: () => void;
  readonly #scripts: PageScripts;
  #attached: Promise<void> | undefined;
  #mainFrameId: Promise<string> | undefined;
  #driving: Promise<unknown> | undefined;
  #drivingTimer: ReturnType<typeof setTimeout> | undefined;
  /** The sessions of cross-site frames. */
  readonly #children = new Set<string>();

  constructor(record: DebuggedTab, scripts: PageScripts, onAttaching: () => void) {
    this.#scripts = scripts;
    this.probeEvent = record.probeEvent ??= crypto.randomUUID();
    this.#record = record;
    this.#onAttaching = onAttaching;
  }

  /** Whether it sees the tab's requests. */
  get isOn(): boolean {
    return this.#attached !== undefined && !this.isOff;
  }

  async send<M extends keyof Commands>(
    method: M,
    params?: Commands[M]['paramsType'][0],
    sessionId?: string,
  ): Promise<Commands[M]['returnType']> {
    const target = { tabId: this.#record.id, sessionId };
    try {
      return await chrome.debugger.sendCommand(target, method, params as Record<string, unknown>);
    } catch (error) {
      // Chrome may refuse commands for another extension's frame, and tell of no detachment.
      if (!sessionId && isDetachment(error)) this.#attached = this.#driving = undefined;
      throw isRefusal(error) ? new RefusedCommandError() : error;
    }
  }

  /** Asked of the browser process, which answers even while a navigation or a dialog holds the page. */
  mainFrameId(): Promise<string> {
    this.#mainFrameId ??= chrome.debugger.getTargets().then((targets) => {
      const target = targets.find(
        ({ tabId, type }) => tabId === this.#record.id && type === 'page',
      );
      if (!target) throw new BrowserError('TARGET_CLOSED', 'The tab is gone.');
      return target.id;
    });
    return this.#mainFrameId;
  }

  /** Whether a script keeps the page from answering for this long. A refusal is an answer too. */
  async isBusyFor(patienceMs: number, sessionId?: string): Promise<boolean> {
    const ping = this.send('Runtime.evaluate', { expression: '0' }, sessionId);
    return (await Promise.race([Promise.allSettled([ping]), sleep(patienceMs)])) === undefined;
  }

  /** Events come by another way than a script's answer, and may be behind it. They are never behind a command's. */
  async awaitEvents(): Promise<void> {
    const sessions = this.isOn ? [undefined, ...this.#children] : [];
    await Promise.all(sessions.map((sessionId) => this.isBusyFor(EVENTS_WAIT_MS, sessionId)));
  }

  async attach(): Promise<void> {
    this.#attached ??= this.#attach().catch((error: unknown) => {
      this.#attached = undefined;
      throw whyNotAttached(error);
    });
    await this.#attached;
    this.isOff = false;
  }

  /** For work that goes on without the debugger if Chrome refuses it. */
  async tryAttach(): Promise<void> {
    await this.attach().catch(() => undefined);
  }

  /**
   * A background tab draws about once a second unless something watches it. A tiny screencast does.
   * File pickers are kept shut for just as long, so that the person's own clicks still open them.
   */
  async startDriving(): Promise<void> {
    clearTimeout(this.#drivingTimer);
    this.#driving ??= Promise.all([
      this.send('Page.startScreencast', SCREENCAST),
      this.#holdPickers(true),
    ]).catch(() => (this.#driving = undefined));
    await this.#driving;
  }

  stopDrivingSoon(): void {
    clearTimeout(this.#drivingTimer);
    if (!this.#driving) return;
    this.#drivingTimer = setTimeout(() => {
      this.#driving = undefined;
      Promise.all([this.send('Page.stopScreencast'), this.#holdPickers(false)]).catch(
        () => undefined,
      );
    }, DRIVING_LINGER_MS);
  }

  noteDetached(): void {
    this.isOff = true;
    this.#driving = undefined;
    this.#attached = undefined;
    this.#mainFrameId = undefined;
    this.#children.clear();
  }

  async detach(): Promise<void> {
    this.noteDetached();
    await chrome.debugger.detach({ tabId: this.#record.id }).catch(() => undefined);
  }

  /** What each target needs: the tab's own, and that of each cross-site frame. */
  async prepareChild(sessionId?: string): Promise<void> {
    const script = {
      source: `${probesSource(this.probeEvent)};\n${await this.#scripts.wrappersSource()}`,
      runImmediately: true,
    };
    const frames = {
      autoAttach: true,
      flatten: true,
      // Or a frame's first requests would go unseen.
      waitForDebuggerOnStart: true,
      // A worker waits too, and if it were left out here, nothing could tell it to go on.
      filter: [{ type: 'iframe' }, { type: 'worker' }, { type: 'worklet' }],
    };
    await Promise.all([
      this.send('Fetch.enable', INTERCEPTION, sessionId),
      // A site's service worker would send its requests out of the guard's sight.
      this.send('Network.setBypassServiceWorker', { bypass: true }, sessionId),
      this.send('Page.enable', undefined, sessionId),
      this.send('Network.enable', NETWORK_BUFFERS, sessionId),
      // An attachment from before this worker would not tell of its contexts again.
      this.send('Runtime.disable', undefined, sessionId),
      this.send('Runtime.enable', undefined, sessionId),
      this.send('Runtime.addBinding', { name: OUTSIDE_BINDING }, sessionId),
      this.emulate(sessionId),
      this.send('Page.addScriptToEvaluateOnNewDocument', script, sessionId),
      this.send('Target.setAutoAttach', frames, sessionId),
      sessionId && this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId),
    ]);
    if (!sessionId) return;
    this.#children.add(sessionId);
    if (this.#driving) {
      await this.send('Page.setInterceptFileChooserDialog', { enabled: true }, sessionId);
    }
  }

  /** Its requests are paused with those of its frame. */
  async startWorker(sessionId: string): Promise<void> {
    await Promise.allSettled([
      this.send('Network.enable', NETWORK_BUFFERS, sessionId),
      this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId),
    ]);
  }

  /** Chrome undoes all of it when the debugger detaches. */
  async emulate(sessionId?: string): Promise<void> {
    const { viewport, locale, timezoneId, userAgent } = this.#record.emulation ?? {};
    const metrics = viewport && { ...viewport, deviceScaleFactor: 0, mobile: false };
    const agent = { userAgent: userAgent ?? navigator.userAgent, acceptLanguage: locale };
    // These two hold for a whole process, and a frame may share its page's.
    const inProcess = Promise.all([
      locale && this.send('Emulation.setLocaleOverride', { locale }, sessionId),
      timezoneId && this.send('Emulation.setTimezoneOverride', { timezoneId }, sessionId),
    ]);
    await Promise.all([
      sessionId ? inProcess.catch(() => undefined) : inProcess,
      metrics && !sessionId && this.send('Emulation.setDeviceMetricsOverride', metrics),
      (userAgent ?? locale) && this.send('Emulation.setUserAgentOverride', agent, sessionId),
    ]);
  }

  async #holdPickers(enabled: boolean): Promise<void> {
    // Not awaited: a frame that hangs must not hold up the rest of the page.
    for (const child of this.#children) {
      this.send('Page.setInterceptFileChooserDialog', { enabled }, child).catch(() =>
        this.#children.delete(child),
      );
    }
    await this.send('Page.setInterceptFileChooserDialog', { enabled });
  }

  /**
   * A request that was paused as the last worker died stays paused, and a synchronous one freezes the page.
   * Its id is lost, so all that is paused is let go while the tab is offline, which fails it unsent.
   */
  async #failForgottenRequests(): Promise<void> {
    const setOffline = (offline: boolean): Promise<unknown> =>
      this.send('Network.emulateNetworkConditions', { ...FULL_SPEED, offline });
    await Promise.all([
      setOffline(true),
      this.send('Fetch.disable'),
      this.send('Fetch.enable', INTERCEPTION),
    ]);
    await setOffline(false);
  }

  async #attach(): Promise<void> {
    await chrome.debugger
      .attach({ tabId: this.#record.id }, '1.3')
      .catch(async (error: unknown) => {
        // An attachment outlives the worker. If it is someone else's, the commands below fail.
        if (!messageOf(error).includes('already attached')) throw error;
        if (await this.isBusyFor(FORGOTTEN_AFTER_MS)) await this.#failForgottenRequests();
      });
    this.#onAttaching();
    await Promise.all([
      this.prepareChild(),
      // Without this a tab that was never shown draws no frames and drops input.
      this.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ]);
  }
}
