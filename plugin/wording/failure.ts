import type { Candidate } from '../../bridge/protocol/results.ts';
import type { Refusal } from '../runner/envelope.ts';
import { wordSteps } from './batch.ts';
import { untrusted, wordObservation } from './observation.ts';
import { wordReport } from './recipes.ts';

function wordCandidate({ ref, role, name, text }: Candidate): string {
  return `[${ref}] ${role} ${JSON.stringify(name)}${text ? ` in ${JSON.stringify(text)}` : ''}`;
}

function wordProgress({ steps = [], failedStep }: Refusal['error']): string[] {
  if (steps.length === 0) return [];
  const stop = failedStep === undefined ? '' : `. Stopped at step ${failedStep}`;
  return [`${wordSteps(steps)}${stop}. What ran is not undone.`];
}

/** Starts with the code, and ends with the next step. */
export function wordFailure({ error, executionStatus }: Refusal): string {
  const doubt = executionStatus === 'outcome_unknown' ? ' (outcome_unknown)' : '';
  return [
    `${error.code}: ${error.message}${doubt}`,
    ...(error.report ? wordReport(error.report) : wordProgress(error)),
    ...untrusted(error.candidates?.map(wordCandidate) ?? []),
    ...(error.observation ? [wordObservation(error.observation)] : []),
    `Next: ${error.hint}`,
  ].join('\n');
}
