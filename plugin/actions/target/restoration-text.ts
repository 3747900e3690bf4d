import type { Restoration } from '../../../bridge/protocol/results.ts';
import { untrusted, wordObservation } from '../shared/observation-text.ts';

export function wordRestoration({
  status,
  restored,
  unrestored,
  unrestoredCount,
  observation,
}: Restoration): string {
  const checked = `${restored} values and positions are as they were`;
  const summary =
    status === 'complete'
      ? `Restored: ${checked}.`
      : `Restored in part (partial): ${checked}, and ${unrestoredCount} are not.`;
  return [
    summary,
    ...untrusted(unrestored.map(({ what, why }) => `${what}: ${why}`)),
    wordObservation(observation),
  ].join('\n');
}
