// A page may be at work with no request under way, as while its scripts run. Its spinner is then the only sign.
import type { ContentArgs } from '../../messages/content-methods.ts';
import { nextFrame } from '../dom/tree.ts';
import { changedElements } from './effects.ts';

const SPINNERS = `[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate,
  [aria-label=loading i], [aria-label^="loading." i], [aria-label^="loading…" i], img[alt^=loading i],
  [role=status][class*=spinner i]`;

/** Each is waited for only once. */
const lasting = new WeakSet<Element>();

/** A picture that has not loaded yet has no area. */
function isOnScreen(spinner: Element): boolean {
  const { left, top, right, bottom, width, height } = spinner.getBoundingClientRect();
  return width + height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

const spinnersIn = (part: Element): Element[] =>
  part.matches(SPINNERS) ? [part] : [...part.querySelectorAll(SPINNERS)];

/** Those on screen that the last click has brought. */
function newSpinners(): Element[] {
  const { added, removed } = changedElements();
  // One that was there before may only have been drawn again.
  const old = new Set(removed.flatMap(spinnersIn).map(({ outerHTML }) => outerHTML));
  return added
    .filter(({ isConnected }) => isConnected)
    .flatMap(spinnersIn)
    .filter(
      (spinner) =>
        !(old.size > 0 && old.has(spinner.outerHTML)) &&
        !lasting.has(spinner) &&
        spinner.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
        isOnScreen(spinner),
    );
}

export function showsNewSpinner(): boolean {
  return newSpinners().length > 0;
}

/** Resolves with whether they have gone in time. */
export async function spinnersGone({ capMs }: ContentArgs<'spinnersGone'>): Promise<boolean> {
  const end = performance.now() + capMs;
  while (showsNewSpinner() && performance.now() < end) await nextFrame();
  const left = newSpinners();
  for (const spinner of left) lasting.add(spinner);
  return left.length === 0;
}
