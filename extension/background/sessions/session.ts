import browser from 'webextension-polyfill';
import type { Mode } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Pushback } from '../../../bridge/protocol/messages.ts';
import { abortable } from '../../../bridge/protocol/waiting.ts';
import type { ActivityEntry } from '../../messages/activity.ts';
import type { Control } from '../../messages/panel.ts';
import { stateChanges } from '../state-changes.ts';
import type { AgentTab } from './agent-tab.ts';
import { StagedFiles } from '../files/staged-files.ts';
import { DownloadList } from '../files/download-list.ts';
import { captureLimitsSchema } from '../../../bridge/protocol/inspection.ts';
import type { Emulation } from '../../../bridge/protocol/scripts.ts';
import { Secrets } from '../../view/masking.ts';
import { SESSION_KEY_PREFIX, type SessionRecord } from './records.ts';

const MAX_PENDING_CALLS = 50;

export function stoppedByUser(): BrowserError {
  return new BrowserError('STOPPED_BY_USER', 'The user has stopped this session in Chrome.');
}

/** A named lease on some tabs. It belongs to no socket, so it outlives reconnects. */
export class Session {
  readonly record: SessionRecord;
  tabs: AgentTab[] = [];
  /** The mode that its agent's config asks for. */
  requestedMode: Mode | undefined;
  maxDownloadBytes: number | undefined;
  /** Until the next reply takes it along. */
  pushback: Pushback | undefined;
  /** While it runs content that the person has approved for unattended runs, the domains of that. */
  unattendedOn: string[] = [];
  viewport: Emulation['viewport'];
  /** The time of the last call before it let go of the debugger. */
  releasedAfter: number | undefined;
  capture = captureLimitsSchema.parse({});
  readonly secrets = new Secrets();
  readonly staged = new StagedFiles();
  readonly downloads = new DownloadList();

  doing: Pick<ActivityEntry, 'deed' | 'subject'> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  #stop = new AbortController();

  constructor(record: SessionRecord) {
    this.record = record;
  }

  get stopSignal(): AbortSignal {
    return this.#stop.signal;
  }

  get control(): Control {
    return this.record.stopped ? 'stopped' : (this.record.hold ?? 'running');
  }

  /** The agent may learn nothing of its tabs. */
  get isBlind(): boolean {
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

  /** Takes `tab1`, `tab:tab1` and `[tab:tab1]`. With no name it is the current tab. */
  tab(written: string | undefined): AgentTab {
    const name = written?.trim().replace(/^\[?(tab:)?|\]$/g, '') ?? this.record.currentTab;
    const tab = this.tabs.find((each) => each.name === name);
    if (tab) return tab;
    const open = this.tabs.map((each) => each.name).join(', ');
    const hint = open ? `Name one of its tabs: ${open}.` : 'Open a URL first.';
    if (name === undefined) {
      throw new BrowserError('NOT_FOUND', 'This session has no current tab.', { hint });
    }
    if (Number(/^tab([1-9]\d*)$/.exec(name)?.[1]) <= this.record.lastTab) {
      throw new BrowserError('TARGET_CLOSED', `${name} was closed, or taken back by the user.`, {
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
    const before = this.#queue;
    const turn = abortable(before, signal).then(task);
    this.#queue = Promise.allSettled([before, turn]).then(() => undefined);
    this.#queued += 1;
    try {
      return await turn;
    } finally {
      this.#queued -= 1;
    }
  }

  /** Ends every call that is under way or queued. */
  interrupt(reason: BrowserError): void {
    this.#stop.abort(reason);
    this.#stop = new AbortController();
  }

  noteRead(origin: string): void {
    if (!this.record.sitesRead.includes(origin)) this.record.sitesRead.push(origin);
  }

  noteDoing(doing: Session['doing']): void {
    this.doing = doing;
    stateChanges.notify();
  }

  async save(): Promise<void> {
    this.record.tabs = this.tabs.map(({ record }) => record);
    stateChanges.notify();
    await browser.storage.local.set({ [SESSION_KEY_PREFIX + this.record.name]: this.record });
  }
}
