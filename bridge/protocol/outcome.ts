// How a call has ended, for the person. DSH's page runs this too, so it imports no schema.

/** Worst first. */
export const OUTCOME_KINDS = [
  'unknown',
  'failed',
  'refused',
  'stopped',
  'unanswered',
  'partial',
  'done',
] as const;
export type OutcomeKind = (typeof OUTCOME_KINDS)[number];

export interface Outcome {
  kind: OutcomeKind;
  detail: string;
}

export function kindOfCode(code: string): OutcomeKind {
  if (code === 'OUTCOME_UNKNOWN') return 'unknown';
  if (code === 'APPROVAL_PENDING') return 'unanswered';
  if (code === 'CANCELLED' || code === 'STOPPED_BY_USER') return 'stopped';
  return /_DENIED$|^APPROVAL_/.test(code) ? 'refused' : 'failed';
}
