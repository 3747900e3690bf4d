import type { ChangeReport } from '../../bridge/protocol/changes.ts';
import { BrowserError, type Failure } from '../../bridge/protocol/errors.ts';
import { maskText } from '../../bridge/protocol/secrets.ts';
import { hintFor } from '../actions/shared/hints.ts';
import type { Prompts } from '../config/prompts.ts';

export type ActionError = Omit<Failure, 'outcomeUnknown'> & { hint: string };

export interface Success {
  ok: true;
  action: string;
  executionStatus: 'completed';
  result: unknown;
}

export interface Refusal {
  ok: false;
  action: string;
  executionStatus: 'failed' | 'cancelled' | 'outcome_unknown';
  error: ActionError;
}

/** What a program gets from any action. */
export type Envelope = (Success | Refusal) & {
  /** The session has read a sensitive site, so this is not to be stored. */
  sensitive?: true;
  /** What the session's pages have sent, or tried to send, since the last result. */
  changes?: ChangeReport[];
};

/** DSH rejects a value with an `undefined` property. */
export function asJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

export function succeeded(action: string, result: unknown): Success {
  return asJson({ ok: true, action, executionStatus: 'completed', result });
}

export function failed(action: string, thrown: unknown, { errorHints }: Prompts = {}): Refusal {
  const error = BrowserError.from(thrown);
  const { outcomeUnknown, ...failure } = error.toFailure();
  let executionStatus: Refusal['executionStatus'] = 'failed';
  if (error.code === 'CANCELLED') executionStatus = 'cancelled';
  if (outcomeUnknown || error.code === 'OUTCOME_UNKNOWN') executionStatus = 'outcome_unknown';
  return asJson({
    ok: false,
    action,
    executionStatus,
    error: { ...failure, message: maskText(failure.message), hint: hintFor(error, errorHints) },
  });
}

/** The highest ref that the result may show. */
export function highestRefIn(envelope: Envelope): number {
  const { observation, candidates = [] } = (
    envelope.ok ? envelope.result : envelope.error
  ) as Partial<ActionError>;
  return Math.max(observation?.highestRef ?? 0, ...candidates.map(({ ref }) => ref));
}
