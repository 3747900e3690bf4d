// The list that a loop goes through: what it shows now, and the way to the rest of it.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Loop } from '../../../bridge/protocol/recipes/plan.ts';
import type { Step } from '../../../bridge/protocol/steps.ts';
import type { LoopRow } from '../../messages/content.ts';
import type { StepRunner } from '../act/step-runner.ts';
import type { Frame } from '../page/frame.ts';
import { ignoreStale } from '../page/frames.ts';
import { landingOf } from '../page/landing.ts';
import { poll } from '../page/polling.ts';
import { settle } from '../page/settle.ts';
import { badSelector, matchesOf, scopesOf } from '../page/targets.ts';
import { asksToSignIn } from './sign-in.ts';

const ROWS_WAIT_MS = 5000;
/** A list may fetch its next rows on a timer, which gives no event to wait for. */
const LATE_ROWS_MS = 1000;

export interface Row extends LoopRow {
  frame: Frame;
  /** Its key, made unique among the rows that show with it. */
  id: string;
}

export const signatureOf = (rows: Row[]): string => JSON.stringify(rows.map(({ id }) => id));

function withIds(rows: Omit<Row, 'id'>[]): Row[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const count = (counts.get(row.key) ?? 0) + 1;
    counts.set(row.key, count);
    return { ...row, id: `${count} ${row.key}` };
  });
}

export class PagedList {
  /** As they were at the last look. */
  rows: Row[] = [];
  readonly #runner: StepRunner;
  readonly #loop: Loop;
  readonly #withFields: boolean;

  constructor(runner: StepRunner, loop: Loop, withFields: boolean) {
    this.#runner = runner;
    this.#loop = loop;
    this.#withFields = withFields;
  }

  async look(): Promise<Row[]> {
    const { locator, key } = this.#loop;
    const found: Omit<Row, 'id'>[] = [];
    const scopes = await ignoreStale(scopesOf(await this.#runner.page('read'), locator));
    for (const { frame, handle } of scopes ?? []) {
      const request = {
        query: { ...locator, within: handle },
        key: key?.css,
        withFields: this.#withFields,
      };
      const rows = (await ignoreStale(frame.ask('listRows', request))) ?? [];
      if ('badSelector' in rows) throw badSelector(rows.badSelector);
      for (const row of rows) found.push({ ...row, frame });
    }
    // A grid that draws only some of its rows numbers them, which tells two that read alike apart.
    const isNumbered = !key && found.every(({ place }) => place !== undefined);
    return (this.rows = isNumbered
      ? found.map((row) => ({ ...row, id: `${row.place} ${row.key}` }))
      : withIds(found));
  }

  /** Looks until the rows are as wanted. Returns whether they came to be. */
  async lookUntil(isWanted: (rows: Row[]) => boolean, waitMs?: number): Promise<boolean> {
    const page = await this.#runner.page('read');
    const timeoutMs = waitMs ?? this.#loop.timeoutMs ?? ROWS_WAIT_MS;
    return (
      (await poll(page, timeoutMs, async () => isWanted(await this.look()) || undefined)) ?? false
    );
  }

  /** What the row's element stands for now. */
  async current(row: Row): Promise<LoopRow | undefined> {
    const request = { handle: row.handle, key: this.#loop.key?.css };
    return (await ignoreStale(row.frame.ask('rowNow', request))) ?? undefined;
  }

  /** A list may draw or fetch its rows only as it is scrolled. Returns whether that has brought others. */
  async scrollOn(): Promise<boolean> {
    const [last, before, since] = [this.rows.at(-1), signatureOf(this.rows), Date.now()];
    if (!last || !(await ignoreStale(last.frame.ask('scrollToRow', { handle: last.handle })))) {
      return false;
    }
    await settle(await this.#runner.page('read'), since, last.frame.frameId);
    return this.lookUntil(
      (rows) => rows.length > 0 && signatureOf(rows) !== before,
      this.#loop.next ? 0 : LATE_ROWS_MS,
    );
  }

  /** The click that leads to the next page. Undefined on the last. */
  async nextStep(): Promise<Step | undefined> {
    const { next } = this.#loop;
    if (!next) return undefined;
    const page = await this.#runner.page('read');
    // A list often has the same control above and below it.
    const [control] = (await matchesOf(page, next)).first;
    const leadsOn = control && (await control.frame.ask('leadsOn', { handle: control.handle }));
    return leadsOn ? { type: 'click', ref: page.tab.refs.refOf(control.handle) } : undefined;
  }

  /** After that click. False if the page before was the last with any rows. A part must not pass for the whole list. */
  async awaitNextPage(): Promise<boolean> {
    const before = signatureOf(this.rows);
    await this.assertNoErrorPage();
    if (await this.lookUntil((rows) => rows.length > 0 && signatureOf(rows) !== before)) {
      return true;
    }
    if (this.rows.length === 0 && !(await this.nextStep())) return false;
    throw new BrowserError('ACTION_FAILED', 'The list did not go on to its next page.');
  }

  /** Such a page has no rows either, and is no empty list. */
  async assertNoErrorPage(): Promise<void> {
    const page = await this.#runner.page('read');
    const { httpStatus = 0 } = await landingOf(page);
    if (httpStatus >= 400) {
      throw new BrowserError('NAVIGATION_FAILED', `The site answered HTTP ${httpStatus}.`, {
        httpStatus,
      });
    }
    if ((await this.look()).length === 0 && (await asksToSignIn(page))) {
      throw new BrowserError('NAVIGATION_FAILED', 'The site shows a sign-in in place of the list.');
    }
  }
}
