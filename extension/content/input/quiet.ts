import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { TARGET_MARK } from '../../messages/persons-input.ts';
import { TIMER_QUESTION } from '../../messages/timers.ts';
import { nextFrame } from '../dom/tree.ts';
import { messenger } from './person.ts';
import { showsNewSpinner } from './spinners.ts';

const QUIET_MS = 30;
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

function isTransitioning(): boolean {
  return document.getAnimations().some((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    return (
      animation.id !== TARGET_MARK &&
      animation.playState === 'running' &&
      end - Number(animation.currentTime) < 600 &&
      Number.isFinite(end)
    );
  });
}

/** A style sheet shows a tooltip by a transition that has a delay. */
function isAboutToShow(): boolean {
  return document.getAnimations().some((animation) => {
    const { delay = 0 } = animation.effect?.getTiming() ?? {};
    const target = (animation.effect as KeyframeEffect | null)?.target;
    const isWaiting =
      animation instanceof CSSTransition &&
      delay < TIMERS_CAP_MS &&
      Number(animation.currentTime) < delay;
    return (
      isWaiting &&
      target?.parentElement?.matches(':hover') === true &&
      !target.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    );
  });
}

/** For those that typing or pointing has set. Returns whether there were any. */
async function awaitShortTimers(end: number): Promise<boolean> {
  const isPending = (): boolean =>
    performance.now() < end &&
    (!dispatchEvent(new Event(TIMER_QUESTION, { cancelable: true })) || isAboutToShow());
  if (!isPending()) return false;
  do await nextFrame();
  while (isPending());
  return true;
}

/** Resolves once the document has stopped changing and short transitions are over, or at the cap. */
export async function quiet({
  capMs,
  ofContent,
}: ContentArgs<'quiet'>): Promise<ContentResult<'quiet'>> {
  let end = performance.now() + capMs;
  const timersEnd = performance.now() + TIMERS_CAP_MS;
  const changes = new Changes();
  let changed: boolean;
  const notice = (): void => {
    changed = true;
    changes.notify();
  };
  const observer = new MutationObserver(notice);
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: !ofContent,
    characterData: true,
  });
  addEventListener('scroll', notice, { capture: true, passive: true });
  // The worker must have heard of each held request, and seen the start of each that has been let go.
  const isUnheard = (): boolean =>
    Boolean(messenger()?.unheard) && performance.now() < end + HEARING_CAP_MS;
  const isStarting = (): boolean => Date.now() - (messenger()?.sentAt ?? 0) < QUIET_MS;
  do {
    await nextFrame();
    if (await awaitShortTimers(timersEnd)) end = performance.now() + capMs;
    changed = false;
    await changes.until(() => changed, QUIET_MS);
  } while (
    isUnheard() ||
    ((changed ||
      isStarting() ||
      document.readyState === 'loading' ||
      (!ofContent && isTransitioning())) &&
      performance.now() < end)
  );
  observer.disconnect();
  removeEventListener('scroll', notice, { capture: true });
  return { showsSpinner: showsNewSpinner() };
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
