import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import { emit, type WindowEvents } from '../../messages/changes.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { TIMER_QUESTION } from '../../messages/timers.ts';
import { nextFrame } from '../dom/tree.ts';
import { collectEarly } from '../snapshot/collect.ts';
import { reportPendingMessages } from '../snapshot/page-messages.ts';
import { isAboutToShow, isAnimating } from './animations.ts';
import { lastChange, watchChanges, whileWaiting } from './last-change.ts';
import { messenger } from './person.ts';
import { showsNewSpinner } from './spinners.ts';

/** A page that may have something under way counts as done after this long without a change. */
const QUIET_MS = 45;
/** The time in which a worker, a database or Chrome itself answers a page. */
const ANSWER_MS = 30;
const POLL_MS = 6;
/** A shorter wait is not worth reading the screen in, since the page may still change. */
const MIN_OVERLAP_MS = 15;
const TIMERS_CAP_MS = 1300;
const HEARING_CAP_MS = 5000;
/** A page that was done this soon after its answer has no start-up to speak of. */
const QUICK_START_MS = 400;
const MAX_START_UP_MS = 10_000;
const MAX_PAUSE_MS = 1000;
const START_UP_CAP_MS = 5000;

export function timersDue(): number {
  return messenger()?.dueAt ?? 0;
}

/** Observers of size and of intersection report in a task that follows the frame. */
async function afterFrame(): Promise<void> {
  await nextFrame();
  await scheduler.postTask(() => undefined);
}

/** For those that typing or pointing has set. Returns whether there were any. */
async function awaitShortTimers(end: number): Promise<boolean> {
  const isPending = (): boolean =>
    performance.now() < end &&
    (!dispatchEvent(new Event(TIMER_QUESTION, { cancelable: true })) ||
      isAboutToShow(watchChanges(), TIMERS_CAP_MS));
  if (!isPending()) return false;
  do await nextFrame();
  while (isPending());
  return true;
}

/** The worker must have heard of each held request, and seen the start of each that has been let go. */
const isUnheard = (): boolean => Boolean(messenger()?.unheard);
const isStarting = (): boolean => Date.now() - (messenger()?.sentAt ?? 0) < ANSWER_MS;

/** A message to another frame cannot be seen, and may be answered. */
function hasNothingPending(question: WindowEvents['isIdle']): boolean {
  return window === top && window.length === 0 && !emit('isIdle', question);
}

async function awaitQuiet(request: ContentArgs<'quiet'>): Promise<void> {
  const { capMs, ofContent, since } = request;
  let mayCollect = request.isViewNext;
  const { changes, at } = lastChange;
  const changedAt = (): number => (ofContent ? at.content : at.any);
  const timersEnd = performance.now() + TIMERS_CAP_MS;
  let startedAt = performance.now();
  let end = startedAt + capMs;
  watchChanges();
  await afterFrame();
  /** What changes later than this has come by a way that may bring more. */
  const firstFrameAt = performance.now();

  for (let drawnAt = startedAt; ;) {
    if (await awaitShortTimers(timersEnd)) end = (startedAt = performance.now()) + capMs;
    const roots = watchChanges();
    const now = performance.now();
    if (now >= end + (isUnheard() ? HEARING_CAP_MS : 0)) return;
    if (changedAt() >= drawnAt) {
      drawnAt = now;
      await afterFrame();
      continue;
    }
    const leftMs = Math.max(startedAt, changedAt()) + QUIET_MS - now;
    const mayGoOn =
      (changedAt() > firstFrameAt || at.scroll > startedAt) && leftMs > QUIET_MS - ANSWER_MS;
    const isIdle = (): boolean =>
      since !== undefined &&
      !mayGoOn &&
      hasNothingPending({ since, askedSince: Date.now() - ANSWER_MS, until: Date.now() + leftMs });
    const isBusy =
      isUnheard() ||
      isStarting() ||
      document.readyState === 'loading' ||
      (!ofContent && isAnimating(roots, since ?? 0));
    if (!isBusy && (leftMs <= 0 || isIdle())) return;
    // What follows the end of an animation or of a wait gets its own time.
    if (isBusy) startedAt = now;
    else if (mayCollect && leftMs > MIN_OVERLAP_MS) {
      // Once, since a page that changes afterwards may well change again.
      mayCollect = false;
      collectEarly();
      // What the page was kept from doing meanwhile comes first.
      await afterFrame();
      continue;
    }
    await changes.until(() => changedAt() >= drawnAt, POLL_MS);
  }
}

/** Resolves once the page has nothing under way or has stopped changing, or at the cap. */
export async function quiet(request: ContentArgs<'quiet'>): Promise<ContentResult<'quiet'>> {
  await whileWaiting(() => awaitQuiet(request));
  await reportPendingMessages();
  return { showsSpinner: showsNewSpinner() };
}

/** Resolves at `until`, or as soon as nothing that has begun since then can happen by that time. */
export async function idle({ since, until }: ContentArgs<'idle'>): Promise<null> {
  while (Date.now() < until && !hasNothingPending({ since, askedSince: since, until })) {
    await sleep(POLL_MS);
  }
  return null;
}

/** The longer a page has taken to start, the longer are the pauses in its work. */
export async function startedUp(): Promise<null> {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const ageMs = (): number => performance.now() - (navigation?.responseEnd ?? 0);
  if (ageMs() < QUICK_START_MS || ageMs() > MAX_START_UP_MS) return null;
  const end = performance.now() + START_UP_CAP_MS;
  const changes = new Changes();
  let changed: boolean;
  const notice = (): void => {
    changed = true;
    changes.notify();
  };
  const drawing = new MutationObserver((records) => {
    const nodes = records.flatMap(({ addedNodes }) => [...addedNodes]);
    if (nodes.some((node) => node instanceof Element)) notice();
  });
  const loading = new PerformanceObserver(notice);
  drawing.observe(document, { subtree: true, childList: true });
  loading.observe({ type: 'resource' });
  do changed = false;
  while (
    (await changes.until(() => changed, Math.min(ageMs() / 2, MAX_PAUSE_MS))) &&
    performance.now() < end
  );
  drawing.disconnect();
  loading.disconnect();
  return null;
}
