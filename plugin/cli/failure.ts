import { BrowserError } from '../../bridge/protocol/errors.ts';
import type { Download } from '../../bridge/protocol/files.ts';
import type { RecipeReport } from '../../bridge/protocol/recipes/schema.ts';
import type { PageResult } from '../../bridge/protocol/results.ts';
import { hintFor } from '../actions/shared/hints.ts';
import type { Envelope, Success } from '../tools/envelope.ts';
import { EXIT, UsageError } from './command.ts';

const isRefusal = (code: string): boolean =>
  /^(POLICY_DENIED|USER_DENIED|STOPPED_BY_USER|APPROVAL_)/.test(code);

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

/** One that is under way has a problem if Chrome waits for the person. */
const isHeldUp = ({ state, code, problem }: Download): boolean =>
  isRefusal(code ?? '') || (state === 'in_progress' && problem !== undefined);

/** The steps have run. A script must still not go on as if what they began had gone well. */
function exitCodeOfSuccess({ result, changes = [] }: Success & Envelope): number {
  const { observation, downloads = observation?.downloads ?? [] } =
    result as Partial<PageResult> & { downloads?: Download[] };
  const has = (...states: string[]): boolean =>
    [...downloads, ...changes.filter(({ isRedone }) => !isRedone)].some(({ state }) =>
      states.includes(state),
    );
  const { loops = [] } = result as Partial<RecipeReport>;
  if (has('unknown') || loops.some(({ doubtful }) => doubtful.length > 0)) {
    return EXIT.unknownOutcome;
  }
  if (downloads.some(isHeldUp) || has('unconfirmed', 'held', 'withheld')) return EXIT.refused;
  return has('failed') ? EXIT.failed : EXIT.ok;
}

export function exitCodeOf(envelope: Envelope): number {
  if (envelope.ok) return exitCodeOfSuccess(envelope);
  if (envelope.executionStatus === 'outcome_unknown') return EXIT.unknownOutcome;
  const { code, report, steps = [] } = envelope.error;
  if (isRefusal(code)) return EXIT.refused;
  if (/^(NOT_CONNECTED|VERSION_MISMATCH|CAPABILITY_UNAVAILABLE)/.test(code)) return EXIT.noBrowser;
  const isUntouched = !report && steps.length === 0;
  return isUntouched && /^(INVALID_|UNKNOWN_ACTION)/.test(code) ? EXIT.usage : EXIT.failed;
}
