import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Handle } from '../../view/nodes.ts';
import { PageActivity } from '../debugger/page-activity.ts';
import { TabDebugger } from '../debugger/tab-debugger.ts';
import type { CallState } from './call-state.ts';
import type { Checkpoint } from './checkpoint.ts';
import { Recorder } from './recorder.ts';
import type { TabRecord } from './records.ts';
import { RefTable } from './ref-table.ts';
import type { RecordingSession } from './request-log.ts';
import { ViewHistory } from './view-history.ts';

/** A level wanted on a site, by one tab of a session. */
export interface Need {
  origin: string;
  level: Level;
  tab: string;
}

/** One tab, with all that the worker knows of it. It needs no more of its session than `Owner` says. */
export class Tab<Owner extends RecordingSession> {
  readonly session: Owner;
  readonly record: TabRecord;
  readonly debugger: TabDebugger;
  readonly activity: PageActivity;

  readonly refs: RefTable;
  readonly recorder: Recorder;
  readonly views = new ViewHistory();
  /** For each child document, the element in its parent that holds it. */
  readonly frameOwners = new Map<string, Handle>();
  /** Tabs that this one opened, and that the agent has not been told of. */
  openedTabs: string[] = [];
  activeCall: (CallState & { session: Owner }) | undefined;
  /** The grant that the call under way last passed the gate by. */
  admittedFor: Need | undefined;
  isInFront = false;
  /** It has been in front since the last handover began, as far as this worker can rule out. */
  wasShown = true;
  /** The sites that have just had input here, and the address of a link that is about to open a tab. */
  input: { at: number; hosts: string[]; link?: string } | undefined;
  lastUrl: string | undefined;
  /** What the person has just confirmed here, so that the page's own "are you sure" asks no more. */
  justConfirmed: string | undefined;
  /** How often the current step has had to clear other extensions' frames away. */
  evictions = 0;
  /** What the latest screenshot shows of the viewport, and at how many of its pixels to a CSS pixel. */
  lastShot:
    | { left: number; top: number; width: number; height: number; scale: number }
    | 'several'
    | undefined;
  /** It was made to save one URL as a file. */
  isForDownload = false;
  readonly checkpoints = new Map<string, Checkpoint>();
  readonly #closed = new AbortController();
  #navigation = new AbortController();

  constructor(session: Owner, record: TabRecord) {
    this.session = session;
    this.record = record;
    this.debugger = new TabDebugger(record, () => this.recorder.noteAttaching());
    this.recorder = new Recorder(session, this.debugger);
    this.activity = new PageActivity(record.id);

    this.refs = new RefTable(record.id, session.record);
  }

  /** For a tab that an earlier worker had. */
  async restore(): Promise<void> {
    this.debugger.isOff = true;
    await Promise.all([this.refs.load(), this.activity.load()]);
  }

  get id(): number {
    return this.record.id;
  }

  get name(): string {
    return this.record.name;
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
    await this.debugger.detach();
  }

  async dispose(): Promise<void> {
    this.#closed.abort(
      new BrowserError('TARGET_CLOSED', `${this.name} was closed, or taken back by the user.`),
    );

    await Promise.all([this.detach(), this.refs.dispose(), this.activity.dispose()]);
  }
}
