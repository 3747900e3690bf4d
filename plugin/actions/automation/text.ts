import type { RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { untrustedText, wordObservation } from '../shared/observation-text.ts';
import type { Development } from './develop.ts';
import { MAX_OUTPUT_CHARS, outputText } from './outputs.ts';
import type { RunResult } from './running.ts';

export function wordReport({
  completedSteps,
  effects,
  validationStatus,
  outputs,
}: RecipeReport): string[] {
  const ran =
    completedSteps
      .map(({ step, action, skipped }) => `${step} ${action}${skipped ? ' (skipped)' : ''}`)
      .join(', ') || 'none';
  const lines = outputs.map(
    (output) =>
      `${output.name ?? `step ${output.step}`}${output.truncated ? ' (cut short)' : ''}: ${shorten(outputText(output), MAX_OUTPUT_CHARS)}`,
  );
  return [
    `Steps that ran: ${ran}. Effects: ${effects}. Checks: ${validationStatus.replace('_', ' ')}.`,
    ...untrustedText(...lines),
  ];
}

export function wordRun({ observation, path, ...report }: RunResult): string {
  return [
    ...wordReport(report),
    path && `The outputs are whole in ${path}`,
    observation && wordObservation(observation),
  ]
    .filter(Boolean)
    .join('\n');
}

export function wordDevelopment(result: Development): string {
  const {
    id,
    revision,
    testStatus,
    path,
    recipe,
    unmapped,
    pendingDisambiguation,
    runs = [],
    journal = [],
    notes,
    observation,
  } = result;
  const entries = journal.map(
    ({ seq, step, unmapped: what }) =>
      `${seq} ${step ? JSON.stringify(step) : `(${what}, which no recipe can do)`}`,
  );
  const content = recipe ? [JSON.stringify(recipe)] : entries;
  return [
    id && `${id}, revision ${revision}, ${testStatus}: ${path}`,
    ...untrustedText(...content),
    unmapped && `No step does ${unmapped.join('; ')}.`,
    pendingDisambiguation &&
      `These steps pick a match by its position: ${pendingDisambiguation.join(', ')}.`,
    ...runs.map(wordRun),
    observation && wordObservation(observation),
    ...notes,
  ]
    .filter(Boolean)
    .join('\n');
}
