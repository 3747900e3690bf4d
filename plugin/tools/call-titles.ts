// A line for each call and each result: for the person in DSH's UI, and for the model as a stub.
import type { Observation, StepReport } from '../../bridge/protocol/results.ts';
import { maskText, maskUrl } from '../../bridge/protocol/secrets.ts';
import { collapse, shorten } from '../../bridge/protocol/text.ts';
import { wordSteps } from '../actions/act/text.ts';
import { type Envelope, highestRefIn } from './envelope.ts';
import { wordProgress } from './failure-text.ts';
import type { ResultNote } from './result-note.ts';

const MAX_TITLE_CHARS = 160;
const TELLING_ARGS = [
  'url',
  'find',
  'sections',
  'scriptId',
  'id',
  'key',
  'direction',
  'query',
  'group',
  'action',
  'observationId',
  'reason',
  'objective',
  'selector',
];

type Fields = Record<string, unknown>;
const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};

/** What is typed is left out: it may be a secret. */
function subjectOf(args: Fields): string {
  const { name, label, text, css } = fieldsOf(args.locator);
  const named = [name, label, text, css, ...TELLING_ARGS.map((key) => args[key])]
    .flat()
    .find((each) => typeof each === 'string');
  if (named !== undefined) return named === args.url ? maskUrl(named) : maskText(named);
  return typeof args.ref === 'number' ? `[${args.ref}]` : '';
}

/** The arguments have not been checked yet. */
export function titleOfCall(verb: string, given: unknown): string {
  const outer = fieldsOf(given);
  const isIndirect = verb === 'call' && typeof outer.action === 'string';
  const args = isIndirect ? fieldsOf(outer.args) : outer;
  const steps = Array.isArray(args.steps) ? args.steps.map(fieldsOf) : undefined;
  const title = steps?.map((step) => `${String(step.type)} ${subjectOf(step)}`.trim()).join(', ');
  return shorten(
    collapse(title ?? `${isIndirect ? String(outer.action) : verb} ${subjectOf(args)}`),
    MAX_TITLE_CHARS,
  );
}

interface Outcome {
  observation?: Observation;
  observationId?: string;
  source?: { observationId: string };
  steps?: StepReport[];
}

export function noteOfResult(envelope: Envelope): ResultNote {
  const {
    observation,
    observationId,
    source,
    steps = [],
  } = (envelope.ok ? envelope.result : envelope.error) as Outcome;
  const failure = envelope.ok ? undefined : `${envelope.error.code}: ${envelope.error.message}`;
  const doubt = envelope.executionStatus === 'outcome_unknown' && '(outcome_unknown)';
  const progress = envelope.ok ? '' : wordProgress(envelope.error)[0];
  const files = observation?.downloads?.map(({ path }) => path) ?? [];
  const page = observation && shorten(observation.title || observation.url, 80);
  const ids = [observationId, observation?.observationId, source?.observationId].filter(Boolean);
  const isRepeatable = /^(inspect\.|observe\.|evidence\.recall)/.test(envelope.action);
  const way =
    ids.length > 0
      ? `evidence.recall reopens ${ids.join(', ')}`
      : isRepeatable && 'Call again for it';
  const facts = [
    failure && shorten(failure, 200),
    doubt,
    steps.length > 0 && shorten(wordSteps(steps), 300),
    ...files,
    page,
  ];
  const view =
    observation?.stateId && observation.mode !== 'nochange'
      ? { tab: observation.tab, isFull: observation.mode === 'full' }
      : undefined;
  return {
    title: shorten(
      failure ? [failure, progress].filter(Boolean).join(' ') : (page ?? ''),
      MAX_TITLE_CHARS,
    ),
    stub: way ? collapse([...facts, `Set aside. ${way}.`].filter(Boolean).join(' · ')) : undefined,
    view,
    hasFailed: !envelope.ok,
    highestRef: highestRefIn(envelope),
  };
}
