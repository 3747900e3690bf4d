import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import { TARGET_MARK } from '../../messages/persons-input.ts';
import { nextFrame } from '../dom/tree.ts';
import { messenger } from './person.ts';

const QUIET_MS = 30;
const HEARING_CAP_MS = 5000;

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

/** Resolves once the document has stopped changing and short transitions are over, or at the cap. */
export async function quiet({ capMs, ofContent }: ContentArgs<'quiet'>): Promise<null> {
  const end = performance.now() + capMs;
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
  return null;
}

export async function nextChange({ capMs }: ContentArgs<'nextChange'>): Promise<null> {
  const changed = Promise.withResolvers<unknown>();
  const observer = new MutationObserver(changed.resolve);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  await Promise.race([changed.promise, sleep(capMs)]);
  observer.disconnect();
  return null;
}
