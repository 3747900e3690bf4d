import { z } from 'zod';
import { screenshotSchema } from '../captures.ts';
import { downloadSchema } from '../files.ts';
import { operation, pageShape, read } from '../operation.ts';
import { observationSchema } from '../results.ts';
import { locatorSchema } from '../targets.ts';
import {
  activationRequestSchema,
  extractShape,
  inputsSchema,
  recipeReportSchema,
  recipeSchema,
  recipeStatusSchema,
} from './schema.ts';

export const RECIPE_OPERATIONS = {
  'page.pick': operation({
    subject: 'page',
    level: read,
    changing: false,
    args: z.strictObject({ locator: locatorSchema.optional(), ...extractShape, ...pageShape }),
    result: z.object({ value: z.string(), truncated: z.boolean() }),
  }),
  'recipe.run': operation({
    // It is made of other operations, and each of those passes the gate.
    subject: 'session',
    level: read,
    changing: true,
    args: z.strictObject({
      recipe: recipeSchema,
      inputs: inputsSchema,
      url: z.string().max(32_000).optional(),
      form: z.enum(['expression', 'body']).optional(),
      /** The least time between two pages that it opens. */
      paceMs: z.int().min(0).max(60_000).optional(),
      /** Given for a test, so that a pass puts the recipe before the person. */
      activation: activationRequestSchema.optional(),
      ...pageShape,
    }),
    result: z.object({
      report: recipeReportSchema,
      hint: z.string().optional(),
      /** In the order of the screenshot steps. */
      shots: z.array(screenshotSchema),
      /** In the order of the download outputs. */
      files: z.array(downloadSchema),
      observation: observationSchema.optional(),
    }),
  }),
  'recipe.list': operation({
    subject: 'session',
    level: read,
    changing: false,
    args: z.strictObject({}),
    result: z.object({ standings: z.array(recipeStatusSchema) }),
  }),
};
