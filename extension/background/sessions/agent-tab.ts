import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Handle } from '../../view/nodes.ts';
import { type OpenDialog, PageActivity } from '../debugger/page-activity.ts';
import { DEBUGGER, TabDebugger } from '../debugger/tab-debugger.ts';
import type { PageScripts } from '../platform/page-scripts.ts';
import type { SessionStorage } from '../platform/storage.ts';
import type { Checkpoint } from './checkpoint.ts';
import { Recorder } from './recorder.ts';
import type { TabRecord } from './records.ts';
import { RefTable } from './ref-table.ts';
import type { RecordingSession } from './request-log.ts';
import type { InputRecord, KeptValue, TabUse } from './tab-use.ts';
import { ViewHistory } from './view-history.ts';

/** One tab of a session, with all that the worker knows of it. */
export class AgentTab {
  readonly record: TabRecord;
  readonly [DEBUGGER]: TabDebugger;
  readonly activity: PageActivity;

  readonly refs: RefTable;
  readonly recorder: Recorder;
  readonly views = new ViewHistory();
  /** For each child document, the element in its parent that holds it. */
  readonly frameOwners = new Map<string, Handle>();
  /** Tabs that this one opened, and that the agent has not been told of. */
  openedTabs: string[] = [];
  /** It is a popup whose first request was stopped, and is being made again. */
  isReloadingFirstPage = false;
  /** The gate has stopped that request again, and Chrome's error page for it has yet to show. */
  awaitsErrorPage = false;
  /** A popup's first document, if no debugger saw it come and no form can have led to it. */
  documentByGet: string | undefined;
  /** Its page has had a frame whose address is a blob's. */
  mayHaveBlobFrames = false;
  /** For each document that might be Chrome's PDF viewer, the work of showing it as text. */
  readonly pdfChecks = new Map<string, Promise<void>>();
  /** The alerts and errors that its pages have shown since the last view. */
  readonly messages = new Map<string, { origin: string; text: string }>();
  /** What has been filled in since the last input of another kind. */
  keptValues: KeptValue[] = [];
  /** Absent between calls. */
  use: TabUse | undefined;
  lastInput: InputRecord | undefined;
  /** A call of the page's tool that can answer only once this dialog is closed. */
  toolUnderDialog: { dialog: OpenDialog; id: string } | undefined;
  isInFront = false;
  /** It has been in front since the last handover began, as far as this worker can rule out. */
  wasShown = true;

  /** What the latest screenshot shows of the viewport, and at how many of its pixels to a CSS pixel. */
  lastShot:
    | { left: number; top: number; width: number; height: number; scale: number }
    | 'several'
    | undefined;

  readonly checkpoints = new Map<string, Checkpoint>();
  readonly #closed = new AbortController();
  #navigation = new AbortController();

  constructor(
    record: TabRecord,
    session: RecordingSession,
    storage: SessionStorage,
    scripts: PageScripts,
  ) {
    this.record = record;
    this[DEBUGGER] = new TabDebugger(record, scripts, () => this.recorder.noteAttaching());
    this.recorder = new Recorder(session, this[DEBUGGER]);
    this.activity = new PageActivity(record.id, storage);
    this.refs = new RefTable(record.id, session.record, storage);
  }

  /** For a tab that an earlier worker had. */
  async restore(): Promise<void> {
    this[DEBUGGER].isOff = true;
    await Promise.all([this.refs.load(), this.activity.load()]);
  }

  get id(): number {
    return this.record.id;
  }

  get name(): string {
    return this.record.name;
  }

  get openerName(): string | undefined {
    return this.record.openerName;
  }

  /** The name of the event by which the page's own world reports its click listeners. */
  get probeEvent(): string {
    return this[DEBUGGER].probeEvent;
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** A navigation that waits for a card is given up when this aborts. */
  get navigationDropped(): AbortSignal {
    return this.#navigation.signal;
  }

  /** One that makes way for another is not reported. */
  dropNavigation({ isReplaced = false } = {}): void {
    const code = isReplaced ? 'TARGET_STALE' : 'NAVIGATION_FAILED';
    this.#navigation.abort(
      new BrowserError(code, 'The navigation was dropped before the user answered.'),
    );
    this.#navigation = new AbortController();
  }

  async detach(): Promise<void> {
    this.dropNavigation();
    await this[DEBUGGER].detach();
  }

  async dispose(): Promise<void> {
    this.#closed.abort(
      new BrowserError('TARGET_CLOSED', `${this.name} was closed, or taken back by the user.`),
    );

    await Promise.all([this.detach(), this.refs.dispose(), this.activity.dispose()]);
  }
}
