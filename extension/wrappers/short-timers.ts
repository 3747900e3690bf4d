// A page shows suggestions a moment after typing, and a tooltip a moment after the pointer has come.
import { TIMER_QUESTION } from '../messages/timers.ts';
import { wrap } from './wrap.ts';

/** A page sets such a timer within this time of the input. */
const REACTION_MS = 100;
const MAX_WAIT_MS = 1100;
const DOUBLE_CLICK_MS = 550;
const ROWS = 'tr, [role=row], [role=treeitem]';
const FIELDS = 'input, textarea, [contenteditable], [role=combobox], [role=textbox]';

/** Keeps count of the short timers that typing or pointing has set, so that a step waits for those and for no others. */
export function wrapShortTimers(): void {
  const pending = new Set<number>();
  let inputAt = -Infinity;
  let waitMs = 0;
  /** When the input came, or a timer of its own last ran. What awaits a timer goes on just after that. */
  let causedAt = -Infinity;
  /** Whether the timer whose callback is running came of the input. A page's clock did not. */
  let isCaused: boolean | undefined;

  const options = { capture: true, passive: true };
  const begin = (longestMs = MAX_WAIT_MS): void => {
    inputAt = causedAt = Date.now();
    waitMs = longestMs;
  };
  const isIn = (event: Event, selector: string): boolean => {
    const [target] = event.composedPath();
    return target instanceof Element && target.closest(selector) !== null;
  };
  const forget = (): void => {
    pending.clear();
    inputAt = causedAt = -Infinity;
  };
  for (const type of ['input', 'pointerover', 'pointermove']) {
    addEventListener(type, () => begin(), options);
  }
  for (const type of ['keydown', 'focusin']) {
    addEventListener(type, (event) => isIn(event, FIELDS) && begin(), options);
  }
  // The pointer was only on its way to a click.
  addEventListener('pointerdown', forget, options);
  // A list may wait to see whether a click on a row is the first of two.
  for (const type of ['pointerdown', 'pointerup']) {
    addEventListener(type, (event) => isIn(event, ROWS) && begin(DOUBLE_CLICK_MS), options);
  }
  addEventListener('pointermove', (event) => event.buttons && forget(), options);
  addEventListener(TIMER_QUESTION, (event) => {
    if (Date.now() - inputAt > MAX_WAIT_MS + REACTION_MS) pending.clear();
    if (pending.size > 0) event.preventDefault();
  });

  for (const name of ['setTimeout', 'setInterval']) {
    wrap(
      window,
      name,
      (_self, [callback, ...rest]: unknown[], original: (...args: unknown[]) => number) => {
        if (typeof callback !== 'function') return original(callback, ...rest);
        const age = Date.now() - inputAt;
        const isAwaited =
          (isCaused ?? Date.now() - causedAt < REACTION_MS) &&
          age + (Number(rest[0]) || 0) <= waitMs;
        const id = original(
          function (this: unknown, ...args: unknown[]): unknown {
            isCaused = pending.delete(id);
            if (isCaused) causedAt = Date.now();
            try {
              return Reflect.apply(callback, this, args) as unknown;
            } finally {
              isCaused = undefined;
            }
          },
          ...rest,
        );
        if (isAwaited) pending.add(id);
        return id;
      },
    );
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (_self, args: [number], original) => {
      pending.delete(args[0]);
      return original(...args);
    });
  }
}
