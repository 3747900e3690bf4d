// What a run of steps has made its page send, and how a later call goes on with a run that had to give up.
import { hasCode } from '../../../bridge/protocol/errors.ts';
import { canonicalJson } from '../../../bridge/protocol/recipes/schema.ts';
import type { Step } from '../../../bridge/protocol/steps.ts';
import { type Call, trafficOf } from '../access/call.ts';
import { failureAmong } from '../page/changes.ts';
import { ignoreStale, readableFrames } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';
import type { OpenerBefore, UnfinishedCall } from '../sessions/change-log.ts';
import type { RanStep } from './step.ts';

/** After its timer a page needs a moment to send. */
const TIMER_SLACK_MS = 150;
const MAX_TIMER_WAIT_MS = 5000;
/** What a call keeps of its time for the observation. */
const RESERVE_MS = 5000;

/** The files of an upload get new ids in each call, so their content stands for them. */
function keyOf({ session }: Call, step: Step): string {
  return canonicalJson(
    step.type === 'upload'
      ? { ...step, files: step.files.map((id) => session.staged.get(id).digest) }
      : step,
  );
}

export class RunChanges {
  /** Whether the text that is expected at the end was there before the steps. */
  textWasThereBefore = false;
  opener: OpenerBefore | undefined;
  startedAt = Date.now();
  readonly #call: Call;
  #countBefore: number;
  /** The session's unfinished call, if it is this one. */
  #own: UnfinishedCall | undefined;

  constructor(call: Call) {
    this.#call = call;
    this.#countBefore = call.session.changeLog.count;
  }

  /** What came of the first steps, if they are the last ones of a call that gave up on a held change. */
  rejoin(steps: Step[], tab: string | undefined): UnfinishedCall['ran'] {
    const { changeLog } = this.#call.session;
    const { unfinished } = changeLog;
    if (!unfinished || unfinished.tab !== tab) return [];
    const keys = steps.map((step) => keyOf(this.#call, step));
    const start = unfinished.ran.findIndex((_each, from) =>
      unfinished.ran.slice(from).every(({ step }, index) => step === keys[index]),
    );
    if (start === -1) return [];
    ({
      textWasThereBefore: this.textWasThereBefore,
      opener: this.opener,
      startedAt: this.startedAt,
      countBefore: this.#countBefore,
    } = this.#own = unfinished);
    for (const entry of changeLog.entries) {
      if (entry.number > this.#countBefore) entry.told = undefined;
    }
    return unfinished.ran.slice(start);
  }

  /** If the wait for the person does not end in this call, the same call again goes on from these steps. */
  async whileWaiting<T>({ tab }: ReadablePage, ran: RanStep[], wait: () => Promise<T>): Promise<T> {
    const { changeLog } = this.#call.session;
    const { textWasThereBefore, opener, startedAt } = this;
    // Noted as soon as a change is held, since its card shows while the page is still settling.
    const noteIfHeld = (): void => {
      if (ran.length === 0 || (changeLog.unfinished && changeLog.unfinished !== this.#own)) return;
      if (!changeLog.firstHeld(tab.name)) return;
      stopWatching();
      const steps = ran.map(({ step, report, output }) => ({
        step: keyOf(this.#call, step),
        report,
        output,
      }));
      this.#own = {
        tab: tab.name,
        ran: steps,
        startedAt,
        countBefore: this.#countBefore,
        textWasThereBefore,
        opener,
      };
      changeLog.setUnfinished(this.#own);
    };
    const stopWatching = changeLog.changes.subscribe(noteIfHeld);
    noteIfHeld();
    let isOver = true;
    try {
      return await wait();
    } catch (error) {
      isOver = !hasCode(error, 'APPROVAL_PENDING', 'DEADLINE');
      throw error;
    } finally {
      stopWatching();
      if (isOver && changeLog.unfinished === this.#own) changeLog.setUnfinished(undefined);
    }
  }

  /** A page that saves after a pause has sent nothing yet. Returns whether it has now. */
  async awaitLateChange(page: ReadablePage): Promise<boolean> {
    const { changeLog } = page.session;
    const { cause } = trafficOf(page).page;
    const isDue =
      cause && cause.at >= this.startedAt && (!cause.hasSent || cause.deed.verb === 'fill');
    if (!isDue || page.tab.activity.dialog) return false;
    const { count } = changeLog;
    const frame = (await ignoreStale(readableFrames(page)))?.find(
      ({ documentId }) => documentId === cause.target?.documentId,
    );
    const dueAt = (await (frame && ignoreStale(frame.ask('timersDue', {})))) ?? 0;
    const waitMs = Math.min(dueAt + TIMER_SLACK_MS - Date.now(), MAX_TIMER_WAIT_MS);
    return changeLog.changes.until(() => changeLog.count > count, waitMs, page.signal);
  }

  /** Returns whether it has had to wait for any, and they have all come. */
  async awaitAnswers(until: number): Promise<boolean> {
    const { session, deadline, signal } = this.#call;
    const { changeLog } = session;
    const isAnswered = (): boolean =>
      !changeLog.entries.some(
        ({ number, state }) => number > this.#countBefore && state === 'pending',
      );
    return (
      !isAnswered() &&
      changeLog.changes.until(
        isAnswered,
        Math.min(until, deadline.at - RESERVE_MS) - Date.now(),
        signal,
      )
    );
  }

  /** `withUntold` adds the failures of earlier calls that the agent has not heard of. */
  assertSucceeded({ withUntold = false } = {}): void {
    const entries = this.#call.session.changeLog.entries.filter(
      ({ number, state, told }) =>
        number > this.#countBefore || (withUntold && state !== told && state !== 'pending'),
    );
    const failure = failureAmong(entries);
    if (failure) throw failure;
  }
}
