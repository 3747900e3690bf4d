import type {
  LoopReport,
  RecipeReport,
  Rehearsal,
} from '../../../bridge/protocol/recipes/schema.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { untrustedText, wordObservation } from '../shared/observation-text.ts';
import type { Development } from './develop.ts';
import { MAX_OUTPUT_CHARS, outputText } from './outputs.ts';
import type { RunResult } from './running.ts';

const MAX_FIELD_CHARS = 200;
const BOUNDS = {
  max: 'its max',
  maxPages: 'its maxPages',
  time: 'the deadline',
  size: 'the size of its rows',
};

function wordLoop({ step, rows, pages, skipped, doubtful, stoppedBy }: LoopReport): string[] {
  const facts = [
    `Step ${step} did ${rows} rows on ${pages} pages.`,
    skipped > 0 && `${skipped} were done before.`,
    stoppedBy && `It stopped at ${BOUNDS[stoppedBy]}, before the end of the list.`,
    doubtful.length > 0 && 'These may have been done, and were left out. Look at them:',
  ];
  return [facts.filter(Boolean).join(' '), ...untrustedText(...doubtful)];
}

function wordRehearsedLoop({ step, rows }: LoopReport): string[] {
  return rows > 0 ? [`Step ${step} was tried on ${rows} rows, and none is noted as done.`] : [];
}

function wordRehearsal({ step, unsent }: Rehearsal): string[] {
  if (!unsent) return ['The rehearsal met no change, and ran to its end.'];
  const { control, method, url, fields, isCut } = unsent;
  return [
    `The rehearsal stopped at step ${step}, and sent nothing. ${method ? 'It would have sent' : 'It would have pressed'}:`,
    ...untrustedText(
      method ? `${method} ${url}` : (control ?? ''),
      ...fields.map(({ name, value }) => `${name}: ${shorten(value, MAX_FIELD_CHARS)}`),
    ),
    ...(isCut ? ['It holds more than that.'] : []),
  ];
}

export function wordReport({
  completedSteps,
  effects,
  validationStatus,
  outputs,
  loops = [],
  rehearsal,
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
    ...(rehearsal ? wordRehearsal(rehearsal) : []),
    ...loops.flatMap(rehearsal ? wordRehearsedLoop : wordLoop),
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
    id && `${id}, revision ${revision}, ${testStatus}: ${path ?? 'kept in Chrome'}`,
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
