import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import { countTargets, type Target } from '../../../bridge/protocol/targets.ts';
import { withoutRef } from '../../../bridge/protocol/text.ts';
import { type Inspected, isObstacle, type Obstacle, type Reading } from '../../messages/content.ts';
import type { PageCall } from '../access/call.ts';
import { requireSite } from '../access/grants.ts';
import { awaitTurn } from '../access/turn.ts';
import type { PageElement } from '../page/frame.ts';
import { obstacleError } from '../page/obstacles.ts';
import { poll } from '../page/polling.ts';
import { findTarget, focusedTarget, labelOf } from '../page/targets.ts';
import { guardPopups } from '../tabs/network-rules.ts';

/** A cover or a disabled state seldom passes by itself, so they get less time than the rest. */
const BLOCKED_PATIENCE_MS = 1000;

/** A call, as one of its steps sees it. */
export interface StepCall extends PageCall {
  timeoutMs: number;
  /** The caller chose `timeoutMs`, and so wants it waited out in full. */
  hasExplicitTimeout: boolean;
  /** Chrome allows no real input, so the content script stands in for it. */
  isSynthetic: boolean;
  /** The step sends no form. Reading the whole form at each of its fields would take quadratic time. */
  skipsForm: boolean;
  /** Waits for the page to take in a field that has just been left, and reads it back again. */
  afterLeavingField: () => Promise<void>;
}

/** An element that the agent may act on, with what was seen of it. */
export interface ResolvedTarget extends PageElement {
  info: Inspected;
  label: string;
}

/** What a subject should hold from now on. It is read back later. */
export interface Write {
  target: ResolvedTarget;
  written: string;
  reading?: Reading;
}

export interface StepOutcome {
  report: StepReport;
  target?: ResolvedTarget;
  writes?: Write[];
}

/** Repeats a try that met an obstacle, which means that it delivered nothing. */
export async function whenReady<T>(
  call: StepCall,
  { label }: ResolvedTarget,
  attempt: (count: number) => Promise<T | Obstacle>,
): Promise<T> {
  const startedAt = Date.now();
  let last: Obstacle = { obstacle: 'hidden' };
  const done = await poll(call, call.timeoutMs, async (count) => {
    const value = await attempt(count);
    if (!isObstacle(value)) return { value };
    last = value;
    const isOverdue =
      !call.hasExplicitTimeout &&
      value.obstacle !== 'moving' &&
      Date.now() - startedAt > BLOCKED_PATIENCE_MS;
    if (value.obstacle === 'stale' || isOverdue) throw obstacleError(call, label, value);
    return undefined;
  });
  if (!done) throw obstacleError(call, label, last);
  return done.value;
}

export async function subjectOf(
  call: StepCall,
  { frame, handle, point }: PageElement,
): Promise<ResolvedTarget> {
  await requireSite(call, frame.origin ?? frame.url, 'act', call.tab.name);
  const info = await frame.ask('inspect', { handle, skipsForm: call.skipsForm });
  if (isObstacle(info)) throw obstacleError(call, `Ref ${call.tab.refs.refOf(handle)}`, info);
  for (const value of info.secrets) call.session.noteSecret(value);
  // The wait for an element can be long, and a pause meanwhile holds this step too.
  await awaitTurn(call);
  await guardPopups(call.tab, [frame, ...frame.ancestors]);
  const label = labelOf(call, info);
  const { doing } = call.session;
  if (doing) call.session.noteDoing({ ...doing, subject: withoutRef(label) });
  return { frame, handle, point, info, label };
}

/** With no target, it is the focused element. A locator whose element is replaced looks again. */
export async function withSubject<T>(
  call: StepCall,
  target: Target,
  act: (target: ResolvedTarget) => Promise<T>,
  { mayBeHidden = false } = {},
): Promise<T> {
  const end = Date.now() + call.timeoutMs;
  for (;;) {
    try {
      const element =
        countTargets(target) === 0
          ? await focusedTarget(call)
          : await findTarget(call, target, end - Date.now(), mayBeHidden);
      return await act(await subjectOf(call, element));
    } catch (error) {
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
      details,
    );
  }
}
