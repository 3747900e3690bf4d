// A recipe as it is written. Its schemas have no defaults, so that its hash never changes with a release.
import { z } from 'zod';
import { errorCodeSchema } from '../error-codes.ts';
import { candidateSchema } from '../results.ts';
import { MAX_SOURCE_CHARS } from '../scripts.ts';
import { inputNameSchema, RECIPE_STEP_TYPES } from '../steps.ts';
import { phrase } from '../targets.ts';
import { sha256 } from '../text.ts';

export const MAX_RECIPE_STEPS = 200;
export const MAX_RECIPE_CHARS = 200_000;

/** Its other fields are those of the step of that type in a batch, and are checked as such. */
export const recipeStepSchema = z.looseObject({
  type: z.enum([...RECIPE_STEP_TYPES, 'assert', 'each']),
});
export type RecipeStep = z.infer<typeof recipeStepSchema>;

const inputSpecSchema = z
  .strictObject({
    name: inputNameSchema,
    type: z.enum(['string', 'number', 'enum', 'file']).optional(),
    /** It is, unless this says false. */
    required: z.boolean().optional(),
    enumValues: z.array(phrase).min(1).max(100).optional(),
    example: z.union([z.string().max(200), z.number()]).optional(),
    description: phrase.optional(),
    secret: z.boolean().optional(),
  })
  .refine(
    ({ type, enumValues }) => (type === 'enum') === (enumValues !== undefined),
    'type "enum" and enumValues go together',
  );
export type InputSpec = z.infer<typeof inputSpecSchema>;

const postconditionSchema = z
  .strictObject({
    selector: phrase.optional(),
    text: phrase.optional(),
    urlIncludes: phrase.optional(),
    output: inputNameSchema.optional(),
    /** It says what holds anyway. It stays, since the hashes of approved recipes cover it. */
    nonEmpty: z.boolean().optional(),
    allowEmpty: z.boolean().optional(),
  })
  .refine(
    ({ selector, text, urlIncludes, output }) =>
      [selector, text, urlIncludes, output].filter(Boolean).length === 1,
    'give exactly one of selector, text, urlIncludes, output',
  );

/** All that bears on what a run does, and nothing else. */
export const recipeSchema = z.object({
  /** `strictRecipe` leaves no recipe of version 1. */
  schemaVersion: z.literal([1, 2]).optional(),
  url: z.string().min(1).max(8000).optional(),
  /** Each is a host with its subdomains, and its port if that is not the usual one. */
  domains: z.array(phrase).max(100).optional(),
  inputSchema: z.array(inputSpecSchema).max(30).optional(),
  steps: z.array(recipeStepSchema).min(1).max(MAX_RECIPE_STEPS).optional(),
  /** A userscript, in place of steps. */
  source: z.string().min(1).max(MAX_SOURCE_CHARS).optional(),
  outputSchema: z
    .array(
      z.strictObject({
        name: inputNameSchema,
        type: z.enum(['string', 'number', 'json']),
        description: phrase.optional(),
      }),
    )
    .max(MAX_RECIPE_STEPS)
    .optional(),
  postconditions: z.array(postconditionSchema).max(20).optional(),
});
export type Recipe = z.infer<typeof recipeSchema>;

export const inputsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export type Inputs = z.infer<typeof inputsSchema>;

/** The same whatever the order of the keys. */
export function canonicalJson(value: unknown): string {
  const sorted = (_key: string, field: unknown): unknown =>
    typeof field === 'object' && field !== null && !Array.isArray(field)
      ? Object.fromEntries(Object.entries(field).sort(([a], [b]) => (a < b ? -1 : 1)))
      : field;
  return JSON.stringify(value, sorted);
}

export function hashOfJson(value: unknown): Promise<string> {
  return sha256(canonicalJson(value));
}

export function hashOfRecipe(recipe: Recipe): Promise<string> {
  return hashOfJson(recipeSchema.parse(recipe));
}

/** What is remembered of a row that a loop is to do only once. With no state, it is forgotten. */
export const rowMarkSchema = z.object({
  key: z.string().regex(/^[\da-f]{64}$/),
  state: z.enum(['begun', 'done']).optional(),
});
export type RowMark = z.infer<typeof rowMarkSchema>;

const loopReportSchema = z.object({
  step: z.number(),
  rows: z.number(),
  pages: z.number(),
  /** Rows that an earlier run has done. */
  skipped: z.number(),
  /** The keys of rows that were left out because they may have been done. */
  doubtful: z.array(z.string()),
  /** What ended it before the end of its list. */
  stoppedBy: z.enum(['max', 'maxPages', 'time', 'size']).optional(),
});
export type LoopReport = z.infer<typeof loopReportSchema>;

/** The change at which a rehearsal has stopped. It has no method if only its control is known. */
export const unsentSchema = z.object({
  control: z.string().optional(),
  method: z.string().optional(),
  url: z.string().optional(),
  fields: z.array(z.object({ name: z.string(), value: z.string() })),
  /** It holds more than the fields show. */
  isCut: z.literal(true).optional(),
});
export type Unsent = z.infer<typeof unsentSchema>;

/** It is empty if the rehearsal has met no change, and so has run to its end. */
export const rehearsalSchema = z.object({
  step: z.number().optional(),
  unsent: unsentSchema.optional(),
});
export type Rehearsal = z.infer<typeof rehearsalSchema>;

export const recipeReportSchema = z.object({
  executionStatus: z.enum(['completed', 'failed', 'cancelled', 'outcome_unknown']),
  validationStatus: z.enum(['not_checked', 'passed', 'failed']),
  completedSteps: z.array(
    z.object({
      step: z.number(),
      action: z.string(),
      ok: z.literal(true),
      output: z.number().optional(),
      /** Its optional input was not given, or it is optional and had nothing to act on. */
      skipped: z.literal(true).optional(),
    }),
  ),
  /** `index` counts from 1, through the steps of loops too. It is 0 for opening the page, and one past the last for a postcondition. */
  failedStep: z
    .object({
      index: z.number(),
      action: z.string(),
      errorCode: errorCodeSchema,
      message: z.string(),
      candidates: z.array(candidateSchema).optional(),
      /** The key of the loop's row that it was at. */
      row: z.string().optional(),
      needsSignIn: z.boolean().optional(),
    })
    .optional(),
  effects: z.enum(['none', 'observed', 'unknown']),
  outputs: z.array(
    z.object({
      step: z.number(),
      action: z.string(),
      name: z.string().optional(),
      value: z.unknown(),
      truncated: z.boolean().optional(),
    }),
  ),
  loops: z.array(loopReportSchema).optional(),
  rehearsal: rehearsalSchema.optional(),
});
export type RecipeReport = z.infer<typeof recipeReportSchema>;

/** What the panel shows of a recipe whose test has passed. It is the agent's word, unlike the content. */
export const activationRequestSchema = z.strictObject({
  id: z.string().min(1).max(80),
  name: z.string().min(1).max(120),
  revision: z.int().positive(),
  /** Activating this archives that. */
  replaces: z.string().max(80).optional(),
  minInputSets: z.int().min(1).max(5),
  maxActive: z.int().min(1),
});
export type ActivationRequest = z.infer<typeof activationRequestSchema>;

export const recipeStatusSchema = z.object({
  id: z.string(),
  hash: z.string(),
  state: z.enum(['tested', 'active', 'archived']),
  unattended: z.boolean(),
});
export type RecipeStatus = z.infer<typeof recipeStatusSchema>;

/** What an agent is told of a recipe that the person has approved, and whose file it may not have. */
export const recipeSummarySchema = z.object({
  ...recipeStatusSchema.shape,
  name: z.string(),
  revision: z.number(),
  /** It was recorded or imported in the panel, so no file of the library stands for it. */
  isFromPanel: z.boolean().optional(),
  kind: z.enum(['recipe', 'userscript']),
  domains: z.array(z.string()),
  inputs: z.array(z.string()),
});
export type RecipeSummary = z.infer<typeof recipeSummarySchema>;

export const kindOf = ({ source }: Recipe): RecipeSummary['kind'] =>
  source === undefined ? 'recipe' : 'userscript';

/** An id that reads like the name, and that is not taken. */
export function idFor(name: string, isTaken: (id: string) => boolean): string {
  const words = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-');
  const slug = [...(words ?? 'recipe')].slice(0, 40).join('');
  // An id names a file, and Windows keeps these names for devices.
  const stem = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])$/.test(slug) ? `recipe-${slug}` : slug;
  let id = stem;
  for (let count = 2; isTaken(id); count += 1) id = `${stem}-${count}`;
  return id;
}
