// The animations that a step waits for.
import { TARGET_MARK } from '../../messages/persons-input.ts';
import { alphaOf } from '../dom/text-visibility.ts';
import { changesByItself } from './last-change.ts';

const MAX_REMAINING_MS = 600;
/** An animation is dated by a frame, which may be older than the input that began it. */
const FRAME_MS = 35;
/** These change nothing that a view tells. */
const DECORATION =
  /^((background|border.*|outline|text-decoration|caret)-color|(box|text)-shadow|outline-.*|fill|stroke)$/;
/** Text whose colour moves further than this in a channel may pass through that of its background. */
const MAX_TINT = 96;

const animationsIn = (roots: DocumentOrShadowRoot[]): Animation[] =>
  roots.flatMap((root) => root.getAnimations());

const targetOf = ({ effect }: Animation): Element | null | undefined =>
  (effect as KeyframeEffect | null)?.target;

function isTint({ effect }: CSSTransition): boolean {
  const colours = (effect as KeyframeEffect).getKeyframes().map(({ color }) => String(color));
  const [from, to] = colours.map((colour) => /^rgba?\((\d+), (\d+), (\d+)/.exec(colour));
  if (!from || !to || colours.some((colour) => alphaOf(colour) < 0.5)) return false;
  return [1, 2, 3].every((at) => Math.abs(Number(from[at]) - Number(to[at])) <= MAX_TINT);
}

/** Such as most buttons show under the pointer. */
function isDecoration(animation: Animation): boolean {
  if (!(animation instanceof CSSTransition)) return animation.id === TARGET_MARK;
  const property = animation.transitionProperty;
  return DECORATION.test(property) || (property === 'color' && isTint(animation));
}

/** Whether a short one that has begun since then is still running. */
export function isAnimating(roots: DocumentOrShadowRoot[], since: number): boolean {
  const ageOfStep = Date.now() - since;
  return animationsIn(roots).some((animation) => {
    const elapsed = Number(animation.currentTime);
    const target = targetOf(animation);
    return (
      animation.playState === 'running' &&
      Number(animation.effect?.getComputedTiming().endTime) - elapsed < MAX_REMAINING_MS &&
      (animation.startTime === null ||
        performance.now() - Number(animation.startTime) < ageOfStep + FRAME_MS) &&
      !isDecoration(animation) &&
      !(target && changesByItself(target))
    );
  });
}

/** A style sheet shows a tooltip by a transition that has a delay. */
export function isAboutToShow(roots: DocumentOrShadowRoot[], maxDelayMs: number): boolean {
  return animationsIn(roots).some((animation) => {
    const { delay = 0 } = animation.effect?.getTiming() ?? {};
    const target = targetOf(animation);
    const isWaiting =
      animation instanceof CSSTransition &&
      delay < maxDelayMs &&
      Number(animation.currentTime) < delay;
    return (
      isWaiting &&
      target?.parentElement?.matches(':hover') === true &&
      !target.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    );
  });
}
