import type { Ledger } from '../../evidence/ledger.ts';
import { wordGaps } from './text.ts';

const MAX_REMINDERS = 8;
const MAX_UNHEEDED = 3;

/** Sends a turn that has declared a task back to fill its gaps, a bounded number of times. */
export class TurnCheck {
  #reminders = 0;
  #unheeded = 0;
  #lastGaps = '';

  /** Undefined when the turn may end. */
  reminderFor(ledger: Ledger): string | undefined {
    const coverage = ledger.coverage();
    if (!ledger.isOpen || coverage.status === 'complete' || this.#isOver) return undefined;
    const gaps = JSON.stringify(coverage);
    this.#unheeded = gaps === this.#lastGaps ? this.#unheeded + 1 : 1;
    this.#reminders += 1;
    this.#lastGaps = gaps;
    const advice = this.#isOver
      ? 'This is the last reminder. Tell the user plainly that the task is incomplete, and what is missing.'
      : 'Fill these with evidence.record_facts. If a page does not have one, tell the user so.';
    return `The browser task that you defined has gaps.\n${wordGaps(coverage)}\n${advice}`;
  }

  get #isOver(): boolean {
    return this.#reminders >= MAX_REMINDERS || this.#unheeded >= MAX_UNHEEDED;
  }
}
