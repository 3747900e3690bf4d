// The runs that the person starts in the panel, or has scheduled.
import { z } from 'zod';
import { type Inputs, recipeReportSchema } from '../../bridge/protocol/recipes/schema.ts';
import type { Row } from '../../bridge/protocol/rows/header.ts';
import type { ReportEntry } from '../../bridge/protocol/rows/report.ts';
import { recipeChangeSchema } from './recipes.ts';

const { failedStep, outputs, loops, rehearsal } = recipeReportSchema.shape;

export const runFailureSchema = failedStep.unwrap().extend({
  /** With `unseen` it has clicked or typed, and the gate has seen nothing leave. */
  effect: z.enum(['none', 'unseen', 'sent']),
});
export type RunFailure = z.infer<typeof runFailureSchema>;

/** `label` names an output, a row, or a row's cell. A new one has no `before`, and one that has gone no `after`. */
const differenceSchema = z.object({
  label: z.string(),
  before: z.string().optional(),
  after: z.string().optional(),
});
export type Difference = z.infer<typeof differenceSchema>;

export const runSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  /** For a rehearsal, the id of its draft. */
  family: z.string(),
  hash: z.string(),
  name: z.string(),
  sites: z.array(z.string()),
  /** One of its sites is sensitive. Once Chrome has closed, what that showed `isGone`. */
  isPrivate: z.boolean().optional(),
  isGone: z.boolean().optional(),
  kind: z.enum(['once', 'table', 'schedule', 'rehearsal']),
  /** One is `interrupted` if Chrome or the extension's worker stopped during it. */
  state: z.enum(['running', 'pausing', 'paused', 'done', 'failed', 'interrupted']),
  startedAt: z.number(),
  changedAt: z.number(),
  /** The name of its session, and the ids of its tasks. */
  session: z.string().optional(),
  receipts: z.array(z.string()),
  failure: runFailureSchema.optional(),
  loops,
  rehearsal,
  /** What a rehearsal has found that the recipe sends. */
  changes: z.array(recipeChangeSchema).optional(),
  table: z
    .object({
      name: z.string(),
      total: z.int(),
      done: z.int(),
      doubtful: z.int(),
      line: z.int().optional(),
    })
    .optional(),
  /** The first of the ways in which its outputs differ from the last scheduled run's. */
  differences: z.object({ count: z.int(), first: z.array(differenceSchema) }).optional(),
});
export type Run = z.infer<typeof runSchema>;

/** What a private run leaves once Chrome has closed. */
export function lastingRun(run: Run): Run | undefined {
  if (!run.isPrivate) return undefined;
  const { failure, loops, rehearsal, differences } = run;
  return {
    ...run,
    isGone: true,
    failure: failure && { ...failure, message: '', candidates: undefined, row: undefined },
    loops: loops?.map((loop) => ({ ...loop, doubtful: loop.doubtful.map(() => '…') })),
    rehearsal: rehearsal && { step: rehearsal.step },
    differences: differences && { count: differences.count, first: [] },
  };
}

export const isUnderWay = ({ state }: Run): boolean => state === 'running' || state === 'pausing';

/** A download's value is its path. */
export const outputsSchema = outputs;
export type Outputs = z.infer<typeof outputsSchema>;

/** Of an output's value. */
export const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value ?? null);

export interface RowOutcome extends Row, Pick<ReportEntry, 'state' | 'error'> {
  key: string;
  /** When that was noted. */
  at?: string;
  outputs?: Outputs;
}

/** All that is kept of a run, less its receipts. */
export interface RunDetails {
  inputs: Inputs;
  outputs: Outputs;
  rows: RowOutcome[];
  /** Its secrets were kept in memory only, and Chrome has been closed since. */
  lacksSecrets: boolean;
}

/** The panel's own address for a file that the person has chosen. */
export interface ChosenFile {
  name: string;
  url: string;
}

export interface TableRequest {
  family: string;
  hash: string;
  /** The file's name. */
  name: string;
  rows: Row[];
  /** Given to every row. */
  common: Inputs;
  /** Every row is to run, whatever an earlier run has done. */
  isAnew: boolean;
  /** Of the earlier run's rows that match none: the lines that they are now, and how many were taken out. */
  done: number[];
  removed: number;
}

export interface TablePreview {
  /** When the run began that this goes on with. */
  earlierAt?: number;
  states: ReportEntry['state'][];
  /** Rows of the earlier run that match none of these. */
  unmatched?: { count: number; first: string[] };
  /** The names of the files that its rows upload. */
  files: string[];
  problem?: string;
}

/** A table may give a file's whole path, of which the panel knows only the name. macOS spells accents its own way. */
export const baseNameOf = (path: string): string => (path.split(/[\\/]/).at(-1) ?? '').normalize();

export type OutputRow = Record<string, string>;

/** As a loop collects them. */
export function isRowList(value: unknown): value is OutputRow[] {
  const isRow = (row: unknown): boolean =>
    typeof row === 'object' &&
    row !== null &&
    Object.values(row).every((cell) => typeof cell === 'string');
  return Array.isArray(value) && value.every(isRow);
}
