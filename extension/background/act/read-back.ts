import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { ContentResult } from '../../messages/content-methods.ts';
import { isObstacle } from '../../messages/content.ts';
import { ignoreStale } from '../page/frames.ts';
import { keepValues, REVERT_WINDOW_MS, wordHeld } from '../page/kept-values.ts';
import type { ReadablePage } from '../page/page.ts';
import { poll } from '../page/polling.ts';
import type { Write } from './step.ts';

/** A controlled field may show its new value only after a round through the page's state. */
const LATE_VALUE_MS = 300;

const STILL_OPEN =
  'not verified: its list is still open, and the page may save only after a click outside it';

interface Pending extends Write {
  report: StepReport;
  step: number;
}

/** The values that a batch has written, checked together before anything can submit them. */
export class ReadBack {
  readonly #writes = new Map<string, Pending>();
  #lastWriteAt = 0;
  #last: Pending | undefined;

  add(write: Pending): void {
    const { target, written, reading } = write;
    // A later value replaces an earlier one, but a dropdown may hold several choices.
    this.#writes.set(reading === 'chosen' ? `${target.handle} ${written}` : target.handle, write);
    this.#lastWriteAt = Date.now();
    this.#last = write;
  }

  repeatLast(): void {
    if (this.#last) this.add(this.#last);
  }

  /** After any other step, the field may rightly hold something else. */
  forgetLast(): void {
    this.#last = undefined;
  }

  /** With `since`, the time of the steps, it waits only while the page has something of theirs under way. */
  async verify(page: ReadablePage, since?: number): Promise<void> {
    const writes = [...this.#writes.values()];
    if (writes.length === 0 || page.tab.activity.dialog) return;
    this.#writes.clear();
    const writtenAt = this.#lastWriteAt;
    await awaitReverts(page, writes, writtenAt + REVERT_WINDOW_MS, since);
    const failures = await Promise.all(writes.map((write) => verifyOne(page, write)));
    const kept = writes
      .filter(({ report }) => report.verified)
      .map(({ target: { frame, handle, label, info }, written, reading }) => ({
        documentId: frame.documentId,
        handle,
        label,
        written,
        reading,
        isTick: info.inputKind === 'toggle',
        writtenAt,
        readAt: Date.now(),
      }));
    await keepValues(
      page,
      writes.map(({ target }) => target.handle),
      kept,
    );
    const failure = failures.find((each) => each !== undefined);
    if (failure) throw failure;
  }
}

async function awaitReverts(
  { signal }: ReadablePage,
  writes: Pending[],
  until: number,
  since: number | undefined,
): Promise<void> {
  if (Date.now() >= until) return;
  if (since === undefined) return sleep(until - Date.now(), signal);
  const frames = new Map(writes.map(({ target: { frame } }) => [frame.documentId, frame]));
  await Promise.all(
    frames.values().map((frame) => ignoreStale(frame.ask('idle', { since, until }))),
  );
}

/** A step's value may be read back more than once. */
function addDetail(report: StepReport, detail: string): void {
  if (report.detail?.includes(detail)) return;
  report.detail = report.detail ? `${report.detail}, ${detail}` : detail;
}

async function verifyOne(
  page: ReadablePage,
  { target, written, reading, report, step }: Pending,
): Promise<BrowserError | undefined> {
  const { frame, handle, label } = target;
  const read = (): Promise<ContentResult<'readBack'>> =>
    frame.ask('readBack', { handle, written, reading });
  const state = await ignoreStale(
    poll(page, LATE_VALUE_MS, async () => {
      const now = await read();
      return isObstacle(now) || now.match !== 'different' ? now : undefined;
    }).then((settled) => settled ?? read()),
  );
  if (!state || isObstacle(state)) {
    addDetail(report, 'the page has moved on, so it was not read back');
    return undefined;
  }
  if (state.match === 'passedOn') {
    addDetail(report, 'the keys were delivered, and the field itself keeps no text');
    return undefined;
  }
  const held = wordHeld(state);
  if (state.match === 'unreadable') {
    const sign =
      target.info.editor === 'code' && state.value === undefined
        ? 'its end shows in the editor, '
        : '';
    const shown = state.value === undefined ? `${sign}not read back whole` : `it now shows ${held}`;
    addDetail(report, state.isOpen ? STILL_OPEN : shown);
    report.verified = false;
    return undefined;
  }
  if (state.match === 'reformatted') addDetail(report, `the page reformatted it to ${held}`);
  report.verified = report.verified !== false && state.match !== 'different';
  if (state.match !== 'different') return undefined;
  return new BrowserError(
    'ACTION_FAILED',
    `${label} did not keep what was set: it holds ${held}.`,
    {
      failedStep: step,
      hint:
        reading === 'typed'
          ? 'The page may have used the keys up. See what it shows before typing again.'
          : 'The page rejected or changed the value. Look for its message. Then try another value, or click the field first.',
    },
  );
}
