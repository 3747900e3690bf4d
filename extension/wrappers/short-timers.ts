// A page shows suggestions a moment after typing, and a tooltip a moment after the pointer has come.
import { TIMER_QUESTION } from '../messages/timers.ts';
import { wrap } from './wrap.ts';

/** A page sets such a timer within this time of the input. */
const REACTION_MS = 100;
const MAX_WAIT_MS = 1100;
const FIELDS = 'input, textarea, [contenteditable], [role=combobox], [role=textbox]';

/** Keeps count of the short timers that typing or pointing has set, so that a step waits for those and for no others. */
export function wrapShortTimers(): void {
  const pending = new Set<number>();
  let inputAt = -Infinity;
  /** Whether the timer whose callback is running came of the input. A page's clock did not. */
  let isCaused: boolean | undefined;

  const options = { capture: true, passive: true };
  const begin = (): unknown => (inputAt = Date.now());
  const beginInField = (event: Event): unknown => {
    const [target] = event.composedPath();
    return target instanceof Element && target.matches(FIELDS) && begin();
  };
  const forget = (): void => {
    pending.clear();
    inputAt = -Infinity;
  };
  for (const type of ['input', 'pointerover', 'pointermove'])
    addEventListener(type, begin, options);
  for (const type of ['keydown', 'focusin']) addEventListener(type, beginInField, options);
  // The pointer was only on its way to a click.
  addEventListener('pointerdown', forget, options);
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
          (isCaused ?? age < REACTION_MS) && age + (Number(rest[0]) || 0) <= MAX_WAIT_MS;
        const id = original(
          function (this: unknown, ...args: unknown[]): unknown {
            isCaused = pending.delete(id);
            try {
              return Reflect.apply(callback, this, args);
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
