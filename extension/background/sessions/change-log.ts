import { type ChangeReport, wentWell } from '../../../bridge/protocol/changes.ts';
import type { Failure } from '../../../bridge/protocol/errors.ts';
import type { Unsent } from '../../../bridge/protocol/recipes/schema.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { RecipeChange } from '../../messages/recipes.ts';
import type { TaskChange } from '../../messages/tasks.ts';
import type { SessionStorage } from '../platform/storage.ts';

const MAX_ENTRIES = 300;
/** A request may never be answered, as a long poll is not. */
const MAX_PENDING_MS = 5 * 60_000;

export interface LoggedChange
  extends
    ChangeReport,
    Pick<TaskChange, 'site' | 'grade' | 'control' | 'allowedBy' | 'withheldBy'> {
  id: string;
  number: number;
  at: number;
  /** The same for a change that does its work in its stead, as a retry or a later PUT does. */
  purpose: string;
  /** The typed texts that it holds, each with its field. */
  typed?: string[];
  /** It calls itself a draft, and filling in a field has caused it. */
  isDraft?: boolean;
  /** The debugger's id for it, once it has left. */
  networkId?: string;
  /** It has been let go, and has not been seen to leave yet. */
  isStarting?: boolean;
  /** The site that made the request. It may not be allowed to read the answer. */
  sender?: string;
  /** Its not being sent fails nothing: the page broke it off, or tried again by itself what was refused. */
  isExcused?: boolean;
  /** A sign-in page may rightly follow it. */
  maySignOut?: boolean;
  /** The card that it waits for. */
  card?: string;
  /** Why it was not sent, for the call that caused it. */
  error?: Failure;
  /** The state of which the agent has last been told. */
  told?: ChangeReport['state'];
}

/** A call that gave up while a change of its was held. The same call again goes on from there. */
export interface UnfinishedCall {
  tab: string;
  /** The steps that ran, each with what came of it. */
  ran: { step: string; report: StepReport; output?: unknown }[];
  startedAt: number;
  /** How many changes there had been before it. */
  countBefore: number;
  textWasThereBefore: boolean;
  opener?: OpenerBefore;
}

interface Stored {
  entries: LoggedChange[];
  count: number;
  unfinished?: UnfinishedCall;
}

/** A draft is also made good by a later save of all that was typed into it. */
export function isMadeGood(entry: LoggedChange, entries: LoggedChange[]): boolean {
  const { number, purpose, tab, site, isDraft, typed = [] } = entry;
  const savesIt = (later: LoggedChange): boolean =>
    isDraft === true &&
    entry.state === 'failed' &&
    typed.length > 0 &&
    !later.isDraft &&
    later.tab === tab &&
    later.site === site &&
    typed.every((field) => later.typed?.includes(field));
  return entries.some(
    (later) =>
      later.number > number && wentWell(later) && (later.purpose === purpose || savesIt(later)),
  );
}

function forReceipt(entry: LoggedChange): TaskChange {
  const { id, at, site, method, path, operation, control, grade, state, status, allowedBy } = entry;
  const withheldBy = state === 'withheld' ? (entry.withheldBy ?? 'page') : undefined;
  return {
    id,
    at,
    site,
    method,
    path,
    operation,
    control,
    grade,
    state,
    status,
    allowedBy,
    withheldBy,
  };
}

/** Whether a popup's opener showed the expected text before the steps. */
export interface OpenerBefore {
  tab: string;
  hadText: boolean;
}

/** A session's changes, until the agent has been told how each has ended. */
export class ChangeLog {
  readonly changes = new Changes();
  entries: LoggedChange[] = [];
  /** How many there have been. Each is numbered by it. */
  count = 0;
  unfinished: UnfinishedCall | undefined;
  /** What the recipe that is running has been allowed to send. */
  recipeChanges: RecipeChange[] = [];
  /** The kinds that its other steps have sent, for a recipe that is drafted from those. */
  sentKinds: RecipeChange[] = [];
  /** The change at which the rehearsal that is running has stopped. */
  unsent: Unsent | undefined;
  readonly #key: string;
  readonly #storage: SessionStorage;
  readonly #onChange: (change: TaskChange) => void;
  #isSaveDue = false;

  constructor(session: string, storage: SessionStorage, onChange: (change: TaskChange) => void) {
    this.#onChange = onChange;
    this.#key = `changes:${session}`;
    this.#storage = storage;
  }

  async load(): Promise<void> {
    Object.assign(this, await this.#storage.get<Stored>(this.#key));
    for (const entry of this.entries) entry.isStarting = undefined;
  }

  async clear(): Promise<void> {
    [this.entries, this.unfinished] = [[], undefined];
    await this.#storage.remove(this.#key);
  }

  /** A page asks again under the same id after the worker has been stopped. */
  add(facts: Omit<LoggedChange, 'number' | 'at'>): LoggedChange {
    const known = this.entries.find(({ id }) => id === facts.id);
    if (known) return this.update(known, facts);
    const entry = { ...facts, number: (this.count += 1), at: Date.now() };
    if (this.entries.push(entry) > MAX_ENTRIES) {
      const minor = this.entries.findIndex(wentWell);
      this.entries.splice(Math.max(0, minor), 1);
    }
    return this.update(entry, {});
  }

  update(entry: LoggedChange, facts: Partial<LoggedChange>): LoggedChange {
    Object.assign(entry, facts);
    if (!this.entries.includes(entry)) this.entries.push(entry);
    this.#onChange(forReceipt(entry));
    this.#changed();
    return entry;
  }

  setUnfinished(call: UnfinishedCall | undefined): void {
    if (call === this.unfinished) return;
    this.unfinished = call;
    this.#changed();
  }

  of(tab: string): LoggedChange[] {
    return this.entries.filter((entry) => entry.tab === tab);
  }

  firstHeld(tab: string): LoggedChange | undefined {
    return this.of(tab).find(({ state }) => state === 'held');
  }

  /** What has happened since the last time. One that is held is told each time. */
  report(): ChangeReport[] | undefined {
    const news = this.entries.filter(({ state, told }) => state !== told || state === 'held');
    if (news.length === 0) return undefined;
    const reports = news.map((entry): ChangeReport => {
      const { tab, method, path, operation, state, status, problem, lacksEditorText } = entry;
      entry.told = state;
      const isRedone = !wentWell(entry) && isMadeGood(entry, this.entries);
      return {
        tab,
        method,
        path,
        operation,
        state,
        status,
        problem,
        lacksEditorText,
        isRedone: isRedone || undefined,
      };
    });
    const isWanted = (entry: LoggedChange): boolean =>
      entry.state === 'held' ||
      entry.number > (this.unfinished?.countBefore ?? Infinity) ||
      (entry.state === 'pending' && Date.now() - entry.at < MAX_PENDING_MS);
    this.entries = this.entries.filter(isWanted);
    this.#changed();
    return [...Map.groupBy(reports, (report) => JSON.stringify(report)).values()].flatMap((alike) =>
      alike.slice(0, 1).map((report) => ({ ...report, count: alike[1] && alike.length })),
    );
  }

  #changed(): void {
    this.changes.notify();
    if (this.#isSaveDue) return;
    this.#isSaveDue = true;
    queueMicrotask(() => {
      this.#isSaveDue = false;
      const { entries, count, unfinished } = this;
      this.#storage.set(this.#key, { entries, count, unfinished }).catch(() => undefined);
    });
  }
}
