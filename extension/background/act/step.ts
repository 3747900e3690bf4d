import type { Screenshot } from '../../../bridge/protocol/captures.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import type { Step } from '../../../bridge/protocol/steps.ts';
import { countTargets, type Position, type Target } from '../../../bridge/protocol/targets.ts';
import { isObstacle, type Obstacle, type Reading } from '../../messages/content.ts';
import { trafficOf } from '../access/call.ts';
import { awaitTurn } from '../access/turn.ts';
import { type InputPage, type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { obstacleError } from '../page/obstacles.ts';
import type { ReadablePage } from '../page/page.ts';
import { elementAtPosition } from '../page/points.ts';
import { poll } from '../page/polling.ts';
import { findTarget, focusedTarget } from '../page/targets.ts';

/** A cover or a disabled state seldom passes by itself, so they get less time than the rest. */
const BLOCKED_PATIENCE_MS = 1000;

interface StepOptions {
  timeoutMs: number;
  /** The caller chose `timeoutMs`, and so wants it waited out in full. */
  hasExplicitTimeout: boolean;
  /** Waits for the page to take in a field that has just been left, and reads it back again. */
  afterLeavingField: () => Promise<void>;
}

/** A page, as a step of each level sees it. */
export type ReadingStep = ReadablePage & StepOptions;
export type ActingStep = InputPage & StepOptions;

/** What a target should hold from now on. It is read back later. */
export interface Write {
  target: ResolvedTarget;
  written: string;
  reading?: Reading;
}

export type StepOutput = { text: string; isTruncated: boolean } | { shot: Screenshot };

export interface NumberedStep {
  step: Step;
  /** What a failure calls it. Several steps can stand for one of a recipe's. */
  number: number;
}

export interface RanStep extends NumberedStep {
  report: StepReport;
  output?: StepOutput;
  /** Where its target was. */
  frame?: ResolvedTarget['frame'];
}

export interface StepOutcome {
  report: Omit<StepReport, 'type'>;
  target?: ResolvedTarget;
  writes?: Write[];
  output?: StepOutput;
}

/** The part of a report that names its element. */
export function named(
  { tab }: ReadablePage,
  { label, handle, info }: ResolvedTarget,
): StepOutcome['report'] {
  return {
    target: label,
    element: { ref: tab.refs.refOf(handle), role: info.role, name: info.name },
  };
}

/** What was seen of the target, and judged, may no longer hold. A step that has had no effect starts again. */
export class InterruptedError extends BrowserError {
  constructor() {
    super('TARGET_STALE', 'The user clicked or typed in the page meanwhile.', {
      hint: 'Look at the page, and go on with what is left.',
    });
  }
}

/** Repeats a try that met an obstacle, which means that it delivered nothing. A pause costs it no time. */
export async function whenReady<T>(
  page: ActingStep,
  target: ResolvedTarget,
  attempt: (count: number) => Promise<T | Obstacle>,
): Promise<T> {
  const { label } = target;
  const startedAt = Date.now();
  let last: Obstacle = { obstacle: 'hidden' };
  const done = await poll(page, page.timeoutMs, async (count) => {
    if (page.session.record.hold) return 'paused';
    const value = await attempt(count);
    if (!isObstacle(value)) return { value };
    last = value;
    const isOverdue =
      !page.hasExplicitTimeout &&
      value.obstacle !== 'moving' &&
      Date.now() - startedAt > BLOCKED_PATIENCE_MS;
    if (value.obstacle === 'stale' || isOverdue) throw obstacleError(page, label, value);
    return undefined;
  });
  if (done === 'paused') {
    const { isInterrupted } = page.session.record;
    await awaitTurn(page);
    if (isInterrupted || trafficOf(page).isTouched) throw new InterruptedError();
    return whenReady(page, target, attempt);
  }
  if (!done) throw obstacleError(page, label, last);
  return done.value;
}

function assertOwnFocus(page: ActingStep): void {
  const { isTouched, state } = trafficOf(page);
  const { startedAt = 0 } = page.stores.tasks.latestOf(page.session) ?? {};
  if (!page.tab.record.isShared || !isTouched || state.touchedAt < startedAt) return;
  throw new BrowserError(
    'NOT_ACTIONABLE',
    'The user has used the page, and may have moved the focus.',
    {
      hint: 'Give the step a target.',
      hadNoEffect: true,
    },
  );
}

/** With no target, it is the focused element. A locator whose element is replaced looks again. */
export async function withTarget<T>(
  page: ActingStep,
  target: Target & { position?: Position },
  act: (target: ResolvedTarget) => Promise<T>,
  options: { mayBeHidden?: boolean; isClick?: boolean } = {},
): Promise<T> {
  const isFocused = countTargets(target) === 0;
  const end = Date.now() + page.timeoutMs;
  for (;;) {
    try {
      const element = isFocused
        ? await focusedTarget(page)
        : await findTarget(page, target, end - Date.now(), options);
      const resolved = await resolveTarget(
        page,
        await elementAtPosition(page, element, target.position),
      );
      if (isFocused) assertOwnFocus(page);
      return await act(resolved);
    } catch (error) {
      if (error instanceof InterruptedError) return withTarget(page, target, act, options);
      const isLocated = target.locator !== undefined || target.selector !== undefined;
      if (
        !isLocated ||
        !hasCode(error, 'TARGET_STALE') ||
        error.details.outcomeUnknown ||
        Date.now() >= end
      ) {
        throw error;
      }
    }
  }
}

/** For the rest of a step that has had an effect: its failure must not make the step start again. */
export async function withoutRetry<T>(done: () => string, rest: Promise<T>): Promise<T> {
  try {
    return await rest;
  } catch (thrown) {
    const { code, message, details } = BrowserError.from(thrown);
    throw new BrowserError(
      code === 'TARGET_STALE' ? 'ACTION_FAILED' : code,
      `${done()} ${message}`,
      { ...details, hadNoEffect: undefined },
    );
  }
}
