import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Handle } from '../../view/nodes.ts';
import type { Need } from '../access/gate.ts';
import { PageActivity } from '../debugger/page-activity.ts';
import { TabDebugger } from '../debugger/tab-debugger.ts';
import type { Checkpoint } from '../observe/checkpoints.ts';
import { forgetCopies } from '../observe/html-copies.ts';
import { removeMarker } from '../tabs/marker.ts';
import type { PageCall } from './call.ts';
import { Recorder } from './recorder.ts';
import type { TabRecord } from './records.ts';
import { RefTable } from './ref-table.ts';
import type { Session } from './session.ts';
import { ViewHistory } from './view-history.ts';

/** One tab of a session, with all that the worker knows of it. */
export class AgentTab {
  readonly session: Session;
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
  activeCall: PageCall | undefined;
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

  constructor(session: Session, record: TabRecord) {
    this.session = session;
    this.record = record;
    this.recorder = new Recorder(this);
    this.debugger = new TabDebugger(record, () => this.recorder.noteAttaching());
    this.activity = new PageActivity(record.id);

    this.refs = new RefTable(record.id, session.record);
  }

  static async restore(session: Session, record: TabRecord): Promise<AgentTab> {
    const tab = new AgentTab(session, record);
    tab.debugger.isOff = true;
    await Promise.all([tab.refs.load(), tab.activity.load()]);
    return tab;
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
    forgetCopies(this.id);
    // Not awaited: a page that hangs would never answer.
    void removeMarker(this.id);
    await Promise.all([this.detach(), this.refs.dispose(), this.activity.dispose()]);
  }
}
