import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import { nextFrame } from '../dom/tree.ts';

const QUIET_MS = 30;

function isTransitioning(): boolean {
  return document.getAnimations().some((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    return (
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
  do {
    await nextFrame();
    changed = false;
    await changes.until(() => changed, QUIET_MS);
  } while (
    (changed || document.readyState === 'loading' || (!ofContent && isTransitioning())) &&
    performance.now() < end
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
