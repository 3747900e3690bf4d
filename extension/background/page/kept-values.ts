// A page can take a value back after the call that set it has ended. The next call finds that out.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { quoteExactly, shorten } from '../../../bridge/protocol/text.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { type FieldState, isObstacle } from '../../messages/content.ts';
import { trafficOf } from '../access/call.ts';
import type { KeptValue } from '../sessions/tab-use.ts';
import { ignoreStale, readableFrames } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** A page that rejects a value gives no event for it. It puts the old one back within about this time. */
export const REVERT_WINDOW_MS = 90;
const MAX_KEPT = 100;

export function wordHeld({ value }: FieldState): string {
  return value === undefined ? 'another value' : quoteExactly(shorten(value, 200));
}

/** Notes the loss of each that has changed, and returns those whose field is still there. */
async function readAgain(page: ReadablePage, values: KeptValue[]): Promise<KeptValue[]> {
  if (values.length === 0) return [];
  const frames = (await ignoreStale(readableFrames(page))) ?? [];
  const reading = values.map(async (kept): Promise<KeptValue[]> => {
    const { documentId, handle, written, reading, label } = kept;
    const frame = frames.find((each) => each.documentId === documentId && each.isReadable);
    const state = frame && (await ignoreStale(frame.ask('readBack', { handle, written, reading })));
    if (!state || isObstacle(state)) return [];
    const loss =
      state.match === 'different'
        ? `${label} did not keep what was set: it now holds ${wordHeld(state)}.`
        : undefined;
    return [{ ...kept, readAt: Date.now(), loss }];
  });
  return (await Promise.all(reading)).flat();
}

/** After an input that has left the earlier values to be watched, with those that it has set. One tick may rightly undo another. */
export async function keepValues(
  page: ReadablePage,
  written: KeptValue['handle'][],
  values: KeptValue[],
): Promise<void> {
  const { tab, recipe } = page;
  // A recipe has waited for the page, and its next run must not fail for what this one left.
  if (recipe) return;
  const earlier = tab.keptValues.filter(({ handle }) => !written.includes(handle));
  const lost = earlier.filter(({ loss }) => loss);
  const others = await readAgain(
    page,
    earlier.filter(({ loss }) => !loss),
  );
  tab.keptValues = [
    ...lost,
    ...others.filter(({ loss, isTick }) => !loss || !isTick),
    ...values,
  ].slice(-MAX_KEPT);
}

/** Reads what earlier calls have set, unless the agent or the person has had the chance to change it. */
export async function checkKeptValues(page: ReadablePage): Promise<void> {
  const { tab, receivedAt } = page;
  const inputAt = tab.lastInput?.at ?? 0;
  if (tab.keptValues.length === 0 || tab.activity.dialog || inputAt >= receivedAt) return;
  const usedAt = Math.max(inputAt, trafficOf(page).state.touchedAt);
  const { due = [], done = [] } = Object.groupBy(
    tab.keptValues.filter(({ loss, readAt }) => loss !== undefined || readAt >= usedAt),
    ({ loss, readAt }) => (loss || readAt >= receivedAt ? 'done' : 'due'),
  );
  tab.keptValues = [...done, ...(await readAgain(page, due))];
}

/** Each is told once. */
export function takeLosses({ tab }: ReadablePage): string[] {
  const losses = tab.keptValues.flatMap(({ loss }) => loss ?? []);
  tab.keptValues = tab.keptValues.filter(({ loss }) => !loss);
  return losses;
}

/** Before an input that may send them. */
export async function assertValuesKept(page: ReadablePage): Promise<void> {
  const { tab, signal, receivedAt } = page;
  const earlier = tab.keptValues.filter(({ readAt }) => readAt < receivedAt);
  const waitMs =
    Math.max(0, ...earlier.map(({ writtenAt }) => writtenAt)) + REVERT_WINDOW_MS - Date.now();
  if (waitMs > 0) await sleep(waitMs, signal);
  await checkKeptValues(page);
  const losses = takeLosses(page);
  if (losses.length === 0) return;
  throw new BrowserError('ACTION_FAILED', `${losses.join(' ')} So this step was not run.`, {
    hint: 'Set the value again. To go on without it, repeat this step.',
    hadNoEffect: true,
  });
}
