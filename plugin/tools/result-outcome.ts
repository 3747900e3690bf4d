// A call can return well although its page, its download or its change has not gone well.
import { isAbsolute } from 'node:path';
import { type ChangeReport, printAnswer, printEndpoint } from '../../bridge/protocol/changes.ts';
import type { Download } from '../../bridge/protocol/files.ts';
import type { RecipeReport } from '../../bridge/protocol/recipes/schema.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import { collapse, shorten } from '../../bridge/protocol/text.ts';
import type { Envelope, Refusal } from './envelope.ts';
import { wordProgress } from './failure-text.ts';
import {
  kindOfCode,
  type Outcome,
  OUTCOME_KINDS,
  type OutcomeKind,
} from '../../bridge/protocol/outcome.ts';

const MAX_DETAIL_CHARS = 400;
const MAX_ADDRESS_CHARS = 60;

/** The fields of any result that bear on how it went. */
interface Facts extends Partial<Pick<RecipeReport, 'outputs' | 'loops'>> {
  observation?: Observation;
  downloads?: Download[];
  status?: unknown;
  errors?: unknown;
  browser?: { problem?: { message: string } };
  code?: unknown;
  timedOut?: boolean;
  path?: string;
  paths?: string[];
  images?: { path?: string }[];
  report?: RecipeReport;
}

const CHANGE_FATES: Partial<Record<ChangeReport['state'], [OutcomeKind, string]>> = {
  failed: ['failed', 'failed'],
  withheld: ['refused', 'was not sent'],
  unknown: ['unknown', 'may not have been saved'],
  pending: ['unknown', 'has had no answer yet'],
  held: ['unanswered', "waits in Chrome's side panel"],
};

const WALLS = {
  'sign-in': 'The page asks for a sign-in.',
  captcha: 'The page shows a CAPTCHA.',
  blocked: 'The site seems to refuse the agent.',
};

function ofChange(change: ChangeReport): Outcome[] {
  const [kind, fate] = CHANGE_FATES[change.state] ?? [];
  const answer = printAnswer(change);
  if (!kind || change.isRedone) return [];
  return [{ kind, detail: `${printEndpoint(change)} ${fate}${answer && ` (${answer})`}.` }];
}

function ofDownload({ state, code, problem = '' }: Download): Outcome[] {
  if (state === 'complete') return [];
  if (state === 'failed') {
    return [{ kind: kindOfCode(code ?? ''), detail: `The download failed. ${problem}` }];
  }
  return state === 'unconfirmed'
    ? [{ kind: 'unanswered', detail: "A download waits in Chrome's side panel." }]
    : [{ kind: 'partial', detail: `The download is not finished yet. ${problem}` }];
}

function ofResult({
  observation,
  status,
  errors,
  browser,
  code,
  timedOut,
  loops,
}: Facts): Outcome[] {
  const { httpStatus, isNewPage, wall, dialog } = observation ?? {};
  const found: [OutcomeKind, string | 0 | false | undefined][] = [
    // An app that was served as an error page can still work.
    ['failed', isNewPage && httpStatus && `The site answered HTTP ${httpStatus}.`],
    ['failed', browser?.problem?.message],
    ['failed', typeof code === 'number' && code !== 0 && `It exited with code ${code}.`],
    ['unknown', timedOut && 'It ran out of time.'],
    ['partial', status === 'partial' && 'The result is not whole.'],
    ['partial', Array.isArray(errors) && errors.length && `Failures: ${errors.length}.`],
    ['partial', loops?.some(({ stoppedBy }) => stoppedBy) && 'A loop stopped at its bound.'],
    ['unknown', loops?.some(({ doubtful }) => doubtful.length) && 'Some rows may have been done.'],
    ['partial', wall && WALLS[wall]],
    ['partial', dialog && 'A dialog holds the page.'],
  ];
  return found.flatMap(([kind, detail]) => (detail ? { kind, detail } : []));
}

function ofFailure({ executionStatus, error }: Refusal): Outcome {
  const kind = executionStatus === 'outcome_unknown' ? 'unknown' : kindOfCode(error.code);
  return { kind, detail: `${error.message} ${wordProgress(error)[0] ?? ''}` };
}

const factsOf = (envelope: Envelope): Facts =>
  (envelope.ok ? envelope.result : envelope.error) as Facts;

function downloadsIn(envelope: Envelope): Download[] {
  const facts = factsOf(envelope);
  if (envelope.ok && envelope.action === 'target.download') return [facts as Download];
  return facts.downloads ?? facts.observation?.downloads ?? [];
}

export function outcomeOf(envelope: Envelope): Outcome {
  const facts = factsOf(envelope);
  const rank = ({ kind }: Outcome): number => OUTCOME_KINDS.indexOf(kind);
  const problems = envelope.ok
    ? [
        ...(envelope.changes ?? []).flatMap(ofChange),
        ...downloadsIn(envelope).flatMap(ofDownload),
        ...ofResult(facts),
      ].sort((a, b) => rank(a) - rank(b))
    : [ofFailure(envelope)];
  const words = problems.map(({ detail }) => detail).join(' ') || (facts.observation?.title ?? '');
  // The cause often follows an address.
  const detail = collapse(words).replace(/\S+/g, (word) => shorten(word, MAX_ADDRESS_CHARS));
  return { kind: problems[0]?.kind ?? 'done', detail: shorten(detail, MAX_DETAIL_CHARS) };
}

/** The files that the call has saved. */
export function filesOf(envelope: Envelope): string[] {
  const {
    path,
    paths = [],
    images = [],
    report,
    outputs = report?.outputs ?? [],
  } = factsOf(envelope);
  const ofRecipe = outputs.flatMap(({ action, value }) =>
    ['download', 'screenshot'].includes(action) && typeof value === 'string' && isAbsolute(value)
      ? value
      : [],
  );
  const files = [...downloadsIn(envelope), ...images, { path }].flatMap((each) => each.path ?? []);
  return [...new Set([...files, ...paths, ...ofRecipe])];
}
