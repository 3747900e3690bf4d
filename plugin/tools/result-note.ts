// What is stored beside a result, so that it can give way to a stub later.
import { z } from 'zod';
import type { Observation, StepReport } from '../../bridge/protocol/results.ts';
import { collapse, shorten } from '../../bridge/protocol/text.ts';
import { wordSteps } from '../actions/act/text.ts';
import { type Envelope, highestRefIn } from './envelope.ts';

/** For a result whose refs are not known. It is above any that one is likely to hold. */
export const UNKNOWN_REF = 99_999;

export const resultNoteSchema = z.object({
  highestRef: z.number().default(UNKNOWN_REF),
  /** Absent for a result that must stay. */
  stub: z.string().optional(),
  /** Present when it has a view that diffs build on. */
  view: z
    .object({
      tab: z.string(),
      isFull: z.boolean(),
      stateId: z.string().optional(),
      /** For a folded view, the states whose lines it leaves out. */
      restsOn: z.array(z.string()).optional(),
    })
    .optional(),
});
export type ResultNote = z.infer<typeof resultNoteSchema>;

interface Noted {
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
  } = (envelope.ok ? envelope.result : envelope.error) as Noted;
  const failure = envelope.ok ? undefined : `${envelope.error.code}: ${envelope.error.message}`;
  const doubt = envelope.executionStatus === 'outcome_unknown' && '(outcome_unknown)';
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
      ? {
          tab: observation.tab,
          isFull: observation.mode === 'full',
          stateId: observation.stateId,
          restsOn: observation.folded?.restsOn,
        }
      : undefined;
  return {
    stub: way ? collapse([...facts, `Set aside. ${way}.`].filter(Boolean).join(' · ')) : undefined,
    view,
    highestRef: highestRefIn(envelope),
  };
}
