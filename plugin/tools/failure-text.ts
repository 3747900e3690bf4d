import type { Candidate } from '../../bridge/protocol/results.ts';
import { escapeText } from '../../bridge/protocol/text.ts';
import { wordAnswers, wordSteps } from '../actions/act/text.ts';
import { wordReport } from '../actions/automation/text.ts';
import { untrusted, untrustedText, wordObservation } from '../actions/shared/observation-text.ts';
import { wordChanges } from './change-text.ts';
import type { Envelope, Refusal } from './envelope.ts';

function wordCandidate({ ref, role, name, text, place, url }: Candidate): string {
  const facts = [
    text && `in ${JSON.stringify(text)}`,
    url && `to ${JSON.stringify(escapeText(url))}`,
    place,
  ];
  return [`[${ref}]`, role, JSON.stringify(name), ...facts].filter(Boolean).join(' ');
}

export function wordProgress({ steps = [], failedStep, report }: Refusal['error']): string[] {
  if (report) return wordReport(report);
  if (steps.length === 0) return [];
  // A value is read back only before something could send it, so later steps may have run.
  const stop =
    failedStep === undefined
      ? ''
      : failedStep < steps.length
        ? `. Step ${failedStep} failed, which showed only after step ${steps.length}`
        : `. Stopped at step ${failedStep}`;
  return [`${wordSteps(steps)}${stop}. What ran is not undone.`, ...wordAnswers(steps)];
}

/** Starts with the code. */
export function failureLines({ error, executionStatus, changes }: Refusal & Envelope): string[] {
  const doubt = executionStatus === 'outcome_unknown' ? ' (outcome_unknown)' : '';
  const nothing =
    error.steps?.length || error.report?.completedSteps.length
      ? ' This step did nothing.'
      : ' Nothing was done.';
  const message = error.hadNoEffect ? error.message + nothing : error.message;
  return [
    `${error.code}: ${message}${doubt}`,
    ...(error.pageSays ? untrustedText(error.pageSays) : []),
    ...wordProgress(error),
    ...untrusted(error.candidates?.map(wordCandidate) ?? []),
    ...(error.observation ? [wordObservation(error.observation)] : []),
    ...wordChanges(changes),
  ];
}

export function wordFailure(refusal: Refusal): string {
  return [...failureLines(refusal), `Next: ${refusal.error.hint}`].join('\n');
}
