import { BrowserError } from '../../bridge/protocol/errors.ts';
import { hintFor } from '../actions/shared/hints.ts';
import type { Envelope } from '../tools/envelope.ts';
import { EXIT, UsageError } from './command.ts';

/** Prints what stopped a command, and returns the exit code. */
export function explain(thrown: unknown): number {
  const error = BrowserError.from(thrown);
  const isUsage = thrown instanceof UsageError;
  const isForeseen = thrown instanceof BrowserError && error.code !== 'CANCELLED';
  const hint = isUsage ? 'See "dsh-chrome --help".' : isForeseen && hintFor(error);
  console.error([`dsh-chrome: ${error.message}`, hint].filter(Boolean).join('\n'));
  return isUsage || ['INVALID_ARGS', 'INVALID_RECIPE'].includes(error.code)
    ? EXIT.usage
    : EXIT.failed;
}

export function exitCodeOf(envelope: Envelope): number {
  if (envelope.ok) return EXIT.ok;
  if (envelope.executionStatus === 'outcome_unknown') return EXIT.unknownOutcome;
  const { code, report, steps = [] } = envelope.error;
  if (/^(POLICY_DENIED|USER_DENIED|STOPPED_BY_USER|APPROVAL_)/.test(code)) return EXIT.refused;
  if (/^(NOT_CONNECTED|VERSION_MISMATCH|CAPABILITY_UNAVAILABLE)/.test(code)) return EXIT.noBrowser;
  const isUntouched = !report && steps.length === 0;
  return isUntouched && /^(INVALID_|UNKNOWN_ACTION)/.test(code) ? EXIT.usage : EXIT.failed;
}
