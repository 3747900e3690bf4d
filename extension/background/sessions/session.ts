import pLimit from 'p-limit';
import type { Level, Mode } from '../../../bridge/protocol/access.ts';
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { captureLimitsSchema } from '../../../bridge/protocol/inspection.ts';
import type { RateLimitNotice } from '../../../bridge/protocol/messages.ts';
import { LEFT_TABS_HINT, wordLeftTabs } from '../../../bridge/protocol/results.ts';
import type { Emulation } from '../../../bridge/protocol/scripts.ts';
import { abortable, type Changes } from '../../../bridge/protocol/waiting.ts';
import type { ActivityEntry } from '../../messages/activity.ts';
import type { Control } from '../../messages/panel.ts';
import type { TaskChange } from '../../messages/tasks.ts';
import { Secrets } from '../../view/masking.ts';
import type { PageScripts } from '../platform/page-scripts.ts';
import type { LocalStorage, SessionStorage } from '../platform/storage.ts';
import { AgentTab } from './agent-tab.ts';
import { ChangeLog } from './change-log.ts';
import { DownloadList } from './download-list.ts';
import { OutsideNotes } from './outside-notes.ts';
import { SESSION_KEY_PREFIX, type SessionRecord, type TabRecord } from './records.ts';
import { StagedFiles } from './staged-files.ts';

const MAX_PENDING_CALLS = 50;
const MAX_FIELD_SECRETS = 100;
const MIN_SECRET_CHARS = 3;

/** Where a session saves itself, and whom it tells of a change. */
export interface SessionServices {
  storage: LocalStorage;
  sessionStorage: SessionStorage;
  pageScripts: PageScripts;
  changes: Changes;
  onRead(session: Session, origin: string): void;
  onChange(session: Session, change: TaskChange): void;
}

export function stoppedByUser(): BrowserError {
  return new BrowserError('STOPPED_BY_USER', 'The user has stopped this session in Chrome.');
}

function leftOpen(tabs: string[]): BrowserError {
  return new BrowserError('TARGET_CLOSED', wordLeftTabs(tabs), { hint: LEFT_TABS_HINT });
}

/** A named lease on some tabs. It belongs to no socket, so it outlives reconnects. */
export class Session {
  readonly record: SessionRecord;
  tabs: AgentTab[] = [];
  /** The mode that its agent's config asks for. */
  requestedMode: Mode | undefined;
  maxDownloadBytes: number | undefined;
  /** Until the next reply takes it along. */
  rateLimit: RateLimitNotice | undefined;

  viewport: Emulation['viewport'];
  /** The time of the last call before it let go of the debugger. */
  releasedAfter: number | undefined;
  capture = captureLimitsSchema.parse({});
  readonly secrets = new Secrets();
  /** What its secret fields have held. A form may put that in an address, under any name. */
  readonly fieldSecrets = new Set<string>();
  readonly staged = new StagedFiles();
  readonly downloads = new DownloadList();
  readonly outside = new OutsideNotes();
  /** The newest PDFs that its tabs show as text, each by the id in that text's page. The data is in base64. */
  readonly pdfs = new Map<string, { tab: string; url: string; data: string }>();
  readonly changeLog: ChangeLog;
  /** Its host can put a card to the person. */
  hasHostPrompt = false;
  /** The person's last message in its chat, until a call shows that the model has heard it. */
  message: { id: string; isDelivered: boolean; endsPause: boolean } | undefined;

  doing: Pick<ActivityEntry, 'deed' | 'subject'> | undefined;
  readonly #services: SessionServices;
  readonly #inTurn = pLimit(1);
  #queued = 0;
  #stop = new AbortController();

  constructor(record: SessionRecord, services: SessionServices) {
    this.#services = services;
    this.record = record;
    this.changeLog = new ChangeLog(record.name, services.sessionStorage, (change) =>
      services.onChange(this, change),
    );
  }

  get stopSignal(): AbortSignal {
    return this.#stop.signal;
  }

  get control(): Control {
    return this.record.stopped ? 'stopped' : (this.record.hold ?? 'running');
  }

  /** The agent may learn nothing of its tabs. */
  get isHiddenFromAgent(): boolean {
    return this.control === 'stopped' || this.control === 'takenOver';
  }

  get isBusy(): boolean {
    return this.#queued > 0;
  }

  get nextTabName(): string {
    return `tab${this.record.lastTab + 1}`;
  }

  get currentTab(): AgentTab | undefined {
    return this.tabs.find(({ name }) => name === this.record.currentTab);
  }

  addTab(record: TabRecord): AgentTab {
    const tab = new AgentTab(
      record,
      this,
      this.#services.sessionStorage,
      this.#services.pageScripts,
    );
    this.tabs = [...this.tabs, tab];
    return tab;
  }

  /** Takes `tab1`, `tab:tab1` and `[tab:tab1]`. With no name it is the current tab. */
  tab(written: string | undefined): AgentTab {
    const name = written?.trim().replace(/^\[?(tab:)?|\]$/g, '') ?? this.record.currentTab;
    const tab = this.tabs.find((each) => each.name === name);
    if (tab) return tab;
    const open = this.tabs.map((each) => each.name).join(', ');
    const hint = open ? `Name one of its tabs: ${open}.` : 'Open a URL first.';
    const left = this.record.leftTabs
      .map((each) => each.name)
      .filter((each) => each === name || (name === undefined && !open));
    if (left.length > 0) throw leftOpen(left);
    if (name === undefined) {
      throw new BrowserError('NOT_FOUND', 'This session has no current tab.', { hint });
    }
    if (Number(/^tab([1-9]\d*)$/.exec(name)?.[1]) <= this.record.lastTab) {
      throw new BrowserError('TARGET_CLOSED', `${name} was closed, or has gone back to the user.`, {
        hint,
      });
    }
    throw new BrowserError('NOT_FOUND', `This session has no tab ${JSON.stringify(name)}.`, {
      hint,
    });
  }

  /** One call at a time, in order: each may depend on which tab the one before left current. */
  async enqueue<T>(task: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (this.#queued >= MAX_PENDING_CALLS) {
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        `${MAX_PENDING_CALLS} calls of this session are pending.`,
        {
          hint: 'Wait for their results first.',
        },
      );
    }
    const begun = Promise.withResolvers<void>();
    const result = this.#inTurn(() => {
      signal.throwIfAborted();
      begun.resolve();
      return task();
    });
    this.#queued += 1;
    try {
      // A call that waits in line ends at once. One that has begun ends itself, and says what it had done.
      await abortable(Promise.race([begun.promise, result]), signal);
      return await result;
    } finally {
      this.#queued -= 1;
    }
  }

  /** Runs when the calls so far have ended, and before any later one. */
  afterCalls(task: () => Promise<void>): Promise<void> {
    return this.#inTurn(task);
  }

  /** Ends every call that is under way or queued. */
  interrupt(reason: BrowserError): void {
    this.#stop.abort(reason);
    this.#stop = new AbortController();
  }

  noteSecret(value: string): void {
    this.secrets.add(value);
    if (value.length < MIN_SECRET_CHARS || this.fieldSecrets.has(value)) return;
    keepNewest(this.fieldSecrets.add(value), MAX_FIELD_SECRETS);
    // That area is in memory only. The address outlives a worker, so its masking must too.
    this.#services.sessionStorage
      .set(`secrets:${this.record.name}`, [...this.fieldSecrets])
      .catch(() => undefined);
  }

  async loadSecrets(): Promise<void> {
    for (const value of (await this.#services.sessionStorage.get<string[]>(
      `secrets:${this.record.name}`,
    )) ?? []) {
      this.secrets.add(value);
      this.fieldSecrets.add(value);
    }
  }

  /** The most that a shared tab allows. Undefined for a tab of the agent's own. */
  ceilingOf(tabName: string): Level | undefined {
    const { isShared, ceiling = 'read' } =
      this.tabs.find(({ name }) => name === tabName)?.record ?? {};
    return isShared ? ceiling : undefined;
  }

  /** Whether that is a tab of the person's in which it may do more than read. */
  mayActIn({ record: { isShared, ceiling = 'read' } }: AgentTab): boolean {
    return isShared === true && ceiling !== 'read';
  }

  noteRead(origin: string): void {
    if (!this.record.sitesRead.includes(origin)) this.record.sitesRead.push(origin);
    this.#services.onRead(this, origin);
  }

  noteDoing(doing: Session['doing']): void {
    this.doing = doing;
    this.#services.changes.notify();
  }

  async save(): Promise<void> {
    this.record.tabs = this.tabs.map(({ record }) => record);
    this.#services.changes.notify();
    await this.#services.storage.tryWrite(SESSION_KEY_PREFIX + this.record.name, this.record);
  }
}
