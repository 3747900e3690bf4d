// Records what the person does in a tab, from their Record in the panel to their Finish. No agent has a part in it.
import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { isSameServer, levelByRules, siteOf } from '../../../bridge/protocol/sites.ts';
import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import type { Pointing, RecorderEvent, RecordingState } from '../../messages/recording.ts';
import { findTab } from '../access/call.ts';
import type { DownloadItem } from '../stores/download-claims.ts';
import { addDraft } from '../stores/drafts.ts';
import type { Stores } from '../stores/stores.ts';
import { stopHolding } from '../tabs/holding.ts';
import { handBack } from '../tabs/tabs.ts';
import { entriesOf, lacksCheck, noteUsed, setNextPage, unchoose } from './action-list.ts';
import { framePathOf, startIn, stopIn } from './injection.ts';
import {
  type Navigation,
  newRecording,
  newTab,
  noteAction,
  noteDownload,
  noteLeading,
  noteMissedStep,
  noteNavigation,
  type Recording,
  tabIn,
} from './recording.ts';
import { noteRequest, outgoingOf, type WebRequest } from './requests.ts';

const KEY = 'recording';
/** Chrome may tell of a request or a page before the page has told of the click that caused it. */
const CLICK_LAG_MS = 100;

type Sender = browser.Runtime.MessageSender & { origin?: string };
type FrameEvent = { tabId: number; frameId: number };

export class Recorder {
  readonly changes = new Changes();
  readonly #stores: Stores;
  readonly #inOrder = pLimit(1);
  #recording: Recording | undefined;
  #ready = Promise.resolve();
  /** The worker has started during the recording, and has heard of no action since. */
  #mayHaveMissed = false;
  #stopListening = (): void => undefined;

  constructor(stores: Stores) {
    this.#stores = stores;
  }

  get isOn(): boolean {
    return this.#recording !== undefined;
  }

  get state(): RecordingState | undefined {
    if (!this.#recording) return undefined;
    const { id, tabs, actions, secrets, pointing, hasMissed, isFinishing } = this.#recording;
    const kept = entriesOf(actions, secrets);
    return {
      id,
      tabIds: tabs.map((tab) => tab.id),
      entries: kept.entries,
      pointing,
      hasMissed,
      needsCheck: isFinishing === true && lacksCheck(kept),
    };
  }

  /** Before it is known whether a recording is on, or what happens while the worker starts would be lost. */
  listenFromStart(ready: Promise<void>): void {
    this.#ready = ready;
    this.#listen();
  }

  async load(): Promise<void> {
    this.#recording = await this.#stores.sessionStorage.get<Recording>(KEY);
    this.#mayHaveMissed = this.#recording !== undefined;
    if (this.#recording) void this.#startEverywhere();
    else this.#stopListening();
  }

  async start(id: string, tabId: number): Promise<void> {
    const { url = '' } = await browser.tabs.get(tabId);
    if (this.#recording) return;
    if (!this.#mayRecord(siteOf(url))) throw new Error('This page cannot be recorded.');
    this.#recording = newRecording(id, tabId, url);
    this.#mayHaveMissed = false;
    // An agent's input could not be told from theirs.
    const agents = findTab(this.#stores, tabId);
    if (agents) await handBack(agents, 'keep');
    await stopHolding(this.#stores, tabId);
    this.#listen();
    await this.#startEverywhere();
    await this.#update(() => undefined);
  }

  async point(pointing: Pointing | undefined): Promise<void> {
    if (this.#recording) Object.assign(this.#recording, { pointing, hasMissed: false });
    await this.#startEverywhere();
    await this.#update(() => undefined);
  }

  /** The draft has the recording's id. Whether it lacks a check is decided here, since the panel hears of a change late. */
  async finish(keeps: boolean, skipsCheck = false): Promise<void> {
    const recording = this.#recording;
    if (!recording) return;
    await Promise.all(recording.tabs.map(({ id }) => stopIn({ tabId: id, allFrames: true })));
    await sleep(CLICK_LAG_MS);
    await this.#inOrder(async () => {
      if (this.#recording !== recording) return;
      const { id, actions, secrets } = recording;
      const isSensitive = actions.some(({ url = '' }) => this.#stores.settings.isSensitive(url));
      const kept = entriesOf(
        actions.map((each) => ({ ...each, isPrivate: isSensitive || undefined })),
        secrets,
      );
      if (keeps && !skipsCheck && lacksCheck(kept)) {
        recording.isFinishing = true;
        return void this.point('success');
      }
      if (keeps) await addDraft(this.#stores, { id, name: '', ...kept });
      this.#stopListening();
      this.#recording = undefined;
      await this.#stores.sessionStorage.remove(KEY);
      this.changes.notify();
    });
  }

  /** A page that was put away during a recording may come back after it, and is stopped then. */
  onMessage(event: RecorderEvent, sender: Sender): Promise<void> {
    const { tab: { id: tabId = -1 } = {}, frameId = 0 } = sender;
    const isOurs = this.#recording && tabIn(this.#recording, tabId);
    if (!isOurs) return stopIn({ tabId, frameIds: [frameId] });
    return this.#update((recording) =>
      this.#take(recording, event, { tabId, frameId }, siteOf(sender.origin ?? '')),
    );
  }

  #mayRecord(origin: string | undefined): boolean {
    const { rules, ownOrigins } = this.#stores.settings;
    return (
      origin !== undefined &&
      levelByRules(rules, origin) !== 'blocked' &&
      !ownOrigins.some((own) => isSameServer(own, origin))
    );
  }

  async #take(
    recording: Recording,
    event: RecorderEvent,
    { tabId, frameId }: FrameEvent,
    site: string | undefined,
  ): Promise<void> {
    const { actions } = recording;
    const last = actions.at(-1);
    switch (event.type) {
      case 'action': {
        this.#mayHaveMissed = false;
        const { action, hasFrames, framePlace } = event;
        const isGone = site !== undefined && !this.#mayRecord(site);
        const given = isGone
          ? {
              element: 'site',
              at: action.at,
              unmapped: 'a step on a blocked site',
              supersedes: ['site'],
            }
          : { ...action, url: site };
        const framePath =
          frameId === 0
            ? hasFrames
              ? []
              : undefined
            : await framePathOf(tabId, frameId, framePlace);
        return noteAction(recording, tabId, given, framePath);
      }
      case 'confirm':
        if (last?.element === event.element) last.isTentative = false;
        return;
      case 'used':
        return noteUsed(actions, event.element);
      case 'unchoose':
        return unchoose(actions, event.element, event.value);
      case 'next':
        return setNextPage(actions, event.locator);
      case 'pointed':
        recording.hasMissed = event.isMiss;
        if (!event.isMiss) recording.pointing = undefined;
        return void this.#startEverywhere();
      case 'frameFocus':
        return void this.#startEverywhere();
    }
  }

  #update(change: (recording: Recording) => Promise<void> | void): Promise<void> {
    return this.#inOrder(async () => {
      if (!this.#recording) return;
      await change(this.#recording);
      this.changes.notify();
      await this.#stores.sessionStorage.set(KEY, this.#recording).catch(() => undefined);
    });
  }

  #updateSoon(change: (recording: Recording) => Promise<void> | void): void {
    void sleep(CLICK_LAG_MS).then(() => this.#update(change));
  }

  async #startEverywhere(): Promise<void> {
    const tabs = this.#recording?.tabs ?? [];
    await Promise.all(
      tabs.map(({ id }) =>
        startIn({ tabId: id, allFrames: true }, () => this.#recording?.pointing),
      ),
    );
  }

  #onRequest(request: WebRequest & { initiator?: string }): void {
    const recording = this.#recording;
    // A site's service worker sends for no tab.
    const isWorkers =
      request.tabId < 0 && recording?.actions.some(({ url }) => url === request.initiator);
    const tab = recording && tabIn(recording, isWorkers ? recording.current : request.tabId);
    const outgoing = tab && outgoingOf(request);
    if (!outgoing) return;
    const page = { ...tab };
    this.#updateSoon(({ actions, secrets }) =>
      noteRequest(actions, page, outgoing, request.timeStamp, secrets),
    );
  }

  /** Only for as long as it records, so that nobody's other browsing wakes the worker. */
  #listen(): void {
    this.#stopListening();
    const { webNavigation, webRequest, downloads } = browser;
    const isOurs = (tabId: number): boolean =>
      this.#recording !== undefined && tabIn(this.#recording, tabId) !== undefined;
    const inject = ({ tabId, frameId }: FrameEvent): void =>
      void (
        isOurs(tabId) && startIn({ tabId, frameIds: [frameId] }, () => this.#recording?.pointing)
      );
    const onMove =
      (isNewDocument: boolean) =>
      (navigation: Navigation & FrameEvent): void => {
        if (navigation.frameId !== 0 || !isOurs(navigation.tabId)) return;
        this.#updateSoon((recording) => {
          if (this.#mayHaveMissed && isNewDocument) noteMissedStep(recording, navigation);
          noteNavigation(recording, navigation, isNewDocument);
        });
      };
    const ends: (() => void)[] = [];
    const on = <Listener>(
      event: browser.Events.Event<Listener & ((...args: never[]) => unknown)>,
      listener: NoInfer<Listener> & ((...args: never[]) => unknown),
      ...more: unknown[]
    ): void => {
      const whenReady = ((...args: never[]) =>
        void this.#ready.then(() => listener(...args))) as typeof listener;
      event.addListener(whenReady, ...more);
      ends.push(() => event.removeListener(whenReady));
    };
    on(webNavigation.onCommitted, inject);
    on(webNavigation.onCompleted, inject);
    on(webNavigation.onCommitted, onMove(true));
    on(webNavigation.onHistoryStateUpdated, onMove(false));
    on(webNavigation.onReferenceFragmentUpdated, onMove(false));
    on(webNavigation.onCreatedNavigationTarget, ({ sourceTabId, tabId, timeStamp }) => {
      if (!isOurs(sourceTabId)) return;
      this.#recording?.tabs.push(newTab(tabId, sourceTabId));
      inject({ tabId, frameId: 0 });
      this.#updateSoon((recording) => noteLeading(recording, timeStamp));
    });
    on(downloads.onCreated, (item) => {
      const { url, finalUrl, referrer = '', byExtensionId } = item as DownloadItem;
      if (!byExtensionId && !url.includes(location.origin)) {
        this.#updateSoon((recording) => noteDownload(recording, [url, finalUrl, referrer]));
      }
    });
    on(
      webRequest.onBeforeRequest,
      (request) => this.#onRequest(request),
      { urls: ['http://*/*', 'https://*/*'] },
      ['requestBody'],
    );
    this.#stopListening = () => ends.forEach((end) => end());
  }
}
