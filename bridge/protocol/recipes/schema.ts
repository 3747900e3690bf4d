// A recipe as it is written. Its schemas have no defaults, so that its hash never changes with a release.
import { z } from 'zod';
import { errorCodeSchema } from '../error-codes.ts';
import { candidateSchema } from '../results.ts';
import { MAX_SOURCE_CHARS } from '../scripts.ts';
import { inputNameSchema, RECIPE_STEP_TYPES } from '../steps.ts';
import { phrase } from '../targets.ts';
import { sha256 } from '../text.ts';

export const MAX_RECIPE_STEPS = 25;
export const MAX_RECIPE_CHARS = 80_000;

/** Its other fields are those of the step of that type in a batch, and are checked as such. */
const recipeStepSchema = z.looseObject({
  type: z.enum([...RECIPE_STEP_TYPES, 'assert']),
});
export type RecipeStep = z.infer<typeof recipeStepSchema>;

const inputSpecSchema = z
  .strictObject({
    name: inputNameSchema,
    type: z.enum(['string', 'number', 'enum']).optional(),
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

export const recipeReportSchema = z.object({
  executionStatus: z.enum(['completed', 'failed', 'cancelled', 'outcome_unknown']),
  validationStatus: z.enum(['not_checked', 'passed', 'failed']),
  completedSteps: z.array(
    z.object({
      step: z.number(),
      action: z.string(),
      ok: z.literal(true),
      output: z.number().optional(),
      /** Its optional input was not given. */
      skipped: z.literal(true).optional(),
    }),
  ),
  /** `index` counts from 1. It is 0 for opening the page, and one past the last for a postcondition. */
  failedStep: z
    .object({
      index: z.number(),
      action: z.string(),
      errorCode: errorCodeSchema,
      message: z.string(),
      candidates: z.array(candidateSchema).optional(),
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
