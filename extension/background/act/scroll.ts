import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { countTargets } from '../../../bridge/protocol/targets.ts';
import { isObstacle, type ScrollRequest } from '../../messages/content.ts';
import type { PageElement } from '../page/frame.ts';
import { obstacleError } from '../page/obstacles.ts';
import { findTarget, insideOf, matchesOf } from '../page/targets.ts';
import type { ReadingStep, StepOutcome } from './step.ts';
import { turnWheel } from './wheel.ts';

const AT_END = 'nothing moved: it is at that end already';
const AFTER_WHEEL = {
  notGranted: 'nothing moved: only the wheel moves it, and that takes a grant to act',
  moved: undefined,
  still: 'the wheel was turned, and nothing was seen to move',
  midway: 'it has not reached that end yet',
};

async function reveal(page: ReadingStep, { frame, handle }: PageElement): Promise<StepOutcome> {
  const obstacle = await frame.ask('reveal', { handle });
  if (obstacle) throw obstacleError(page, `Ref ${page.tab.refs.refOf(handle)}`, obstacle);
  return { report: {} };
}

async function elementNamed(
  page: ReadingStep,
  to: string | number,
  within: number | undefined,
): Promise<PageElement> {
  if (typeof to === 'number') return findTarget(page, { ref: to }, 0);
  const [first] = (await matchesOf(page, { text: to, within })).first;
  if (first) return first;
  throw new BrowserError('NOT_FOUND', `The page does not hold the text ${JSON.stringify(to)}.`, {
    hint: 'A long list may not have drawn it yet: scroll by direction.',
  });
}

/** A target alone is scrolled into view. With a direction or a place, it is what scrolls. */
export async function scroll(page: ReadingStep, step: StepOf<'scroll'>): Promise<StepOutcome> {
  const { direction, to, page: screen, deltaY } = step;
  const edge = to === 'top' || to === 'bottom' ? to : undefined;
  if (to !== undefined && !edge) return reveal(page, await elementNamed(page, to, step.ref));

  const isPlaceless = [direction, edge, screen, deltaY].every((given) => given === undefined);
  if (countTargets(step) > 0 && isPlaceless) {
    return reveal(page, await findTarget(page, step, page.timeoutMs));
  }
  const { frame, handle } = await insideOf(page, step);
  const request: ScrollRequest = { handle, direction, edge, page: screen, deltaY };
  const result = await frame.ask('scroll', request);
  if (isObstacle(result)) throw obstacleError(page, 'The scroll target', result);
  if ('moved' in result) return { report: { detail: result.moved ? undefined : AT_END } };
  const outcome = await turnWheel(page, frame, result);
  // What hears the wheel may lie in a pane that scrolls as any other.
  const isStuck = outcome === 'still' || outcome === 'notGranted';
  const around = isStuck && (await frame.ask('scroll', { ...request, skipsWheel: true }));
  if (around && 'moved' in around && around.moved) return { report: {} };
  return { report: { detail: isStuck && !result.isExpected ? AT_END : AFTER_WHEEL[outcome] } };
}
