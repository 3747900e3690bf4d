import type { PageActivity } from './page-activity.ts';

const NAVIGATION_TIMEOUT_MS = 30_000;
/** A page can announce a navigation and then not make it. */
const REQUESTED_WAIT_MS = 1000;
/** A request that takes longer may be a long poll, which never ends. */
const REQUEST_WAIT_MS = 2000;

const SETTLE_CAP_MS = 3000;
const HOLD_CAP_MS = 120_000;

export interface Wait {
  activity: PageActivity;
  signal: AbortSignal;
  /** How long a navigation may take. */
  timeoutMs?: number;
}

/** The time that the person takes over a held navigation does not count. */
async function waitUnlessHeld(
  { activity, signal }: Wait,
  isOver: () => boolean,
  timeoutMs: number,
): Promise<boolean> {
  for (;;) {
    const inTime = await activity.changes.until(
      () => isOver() || activity.held > 0,
      timeoutMs,
      signal,
    );
    // A hold can be over again by now, with its outcome still to come.
    if (activity.held === 0 && (!inTime || isOver())) return isOver();
    await activity.changes.until(() => activity.held === 0, HOLD_CAP_MS, signal);
  }
}

/** False when the page was still loading at the timeout. */
export async function waitForNavigation(wait: Wait): Promise<boolean> {
  const { activity } = wait;
  const hasLeft = (): boolean =>
    activity.navigation?.stage !== 'requested' || activity.dialog !== undefined;
  if (!(await waitUnlessHeld(wait, hasLeft, REQUESTED_WAIT_MS))) activity.navigation = undefined;
  const hasArrived = (): boolean =>
    !activity.navigation ||
    activity.navigation.stage === 'requested' ||
    activity.dialog !== undefined;
  return waitUnlessHeld(wait, hasArrived, wait.timeoutMs ?? NAVIGATION_TIMEOUT_MS);
}

/**
 * Waits for what began after `since`: a navigation, popups, requests and changes to the document.
 * False when a cap ended the wait. Throws when the gate refused a navigation.
 */
export async function waitUntilSettled(
  wait: Wait,
  since: number,
  waitForQuiet: () => Promise<void>,
): Promise<boolean> {
  const { activity } = wait;
  const started = (): number[] => [...activity.requests.values()].filter((at) => at >= since);
  const isInterrupted = (): boolean =>
    activity.dialog !== undefined || activity.navigation !== undefined || activity.held > 0;
  const navigationsEnd = Date.now() + (wait.timeoutMs ?? NAVIGATION_TIMEOUT_MS);
  let end = Date.now() + SETTLE_CAP_MS;

  for (;;) {
    let isOverdue = false;
    if (activity.navigation || activity.held > 0) {
      isOverdue = Date.now() > navigationsEnd || !(await waitForNavigation(wait));
      end = Date.now() + SETTLE_CAP_MS;
    }
    const refusal = activity.takeRefusal();
    if (refusal) throw refusal.error;
    if (isOverdue) return false;
    if (activity.dialog) return true;

    const requestsEnd = Math.min(end, Math.max(0, ...started()) + REQUEST_WAIT_MS);
    const isIdle = (): boolean => started().length === 0 && activity.popups === 0;
    const waitMs = activity.popups > 0 ? REQUEST_WAIT_MS : requestsEnd - Date.now();
    await activity.changes.until(() => isIdle() || isInterrupted(), waitMs, wait.signal);
    const quietFrom = Date.now();
    if (!isInterrupted()) await waitForQuiet();

    if (isInterrupted() || activity.refusal) continue;
    const hasNewWork = started().some((at) => at >= quietFrom) || activity.popups > 0;
    if (!hasNewWork || Date.now() >= end) return isIdle();
  }
}
