import { z } from 'zod';

export const errorCodeSchema = z.enum([
  'INVALID_ARGS',
  'UNKNOWN_ACTION',
  'CAPABILITY_UNAVAILABLE',
  'POLICY_DENIED',
  'LOCATOR_NOT_FOUND',
  'LOCATOR_AMBIGUOUS',
  'NOT_ACTIONABLE',
  'TARGET_CLOSED',
  'TARGET_STALE',
  'DEADLINE',
  'CANCELLED',
  'NOT_FOUND',
  'ACTION_FAILED',
  'VALIDATION_FAILED',
  'VALIDATION_MISSING',
  'OUTCOME_UNKNOWN',
  'INVALID_RECIPE',
  'USER_DENIED',
  'APPROVAL_PENDING',
  'APPROVAL_UNAVAILABLE',
  'STOPPED_BY_USER',
  'NOT_CONNECTED',
  'VERSION_MISMATCH',
  'LIMIT_EXCEEDED',
  'NAVIGATION_FAILED',
  'DIALOG_OPEN',
  'POSTCONDITION_FAILED',
]);
export type ErrorCode = z.infer<typeof errorCodeSchema>;

/** The person or a rule has kept the call out, or has yet to let it in. */
export const REFUSAL_CODES = [
  'USER_DENIED',
  'POLICY_DENIED',
  'APPROVAL_PENDING',
  'APPROVAL_UNAVAILABLE',
] as const;
