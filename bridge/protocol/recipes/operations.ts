import { z } from 'zod';
import { screenshotSchema } from '../captures.ts';
import { downloadSchema } from '../files.ts';
import { operation, pageShape } from '../operation.ts';
import { observationSchema } from '../results.ts';
import {
  activationRequestSchema,
  inputsSchema,
  recipeReportSchema,
  recipeSchema,
  recipeSummarySchema,
  rowMarkSchema,
} from './schema.ts';

export const RECIPE_OPERATIONS = {
  'recipe.run': operation({
    changing: true,
    args: z.strictObject({
      recipe: recipeSchema,
      inputs: inputsSchema,
      url: z.string().max(32_000).optional(),
      form: z.enum(['expression', 'body']).optional(),
      /** The least time between two pages that it opens. */
      paceMs: z.int().min(0).max(60_000).optional(),
      /** Whoever runs it means its ordinary changes. That counts only in a launched browser that was given no mode. */
      isRelaxed: z.boolean().optional(),
      /** Given for a test, so that a pass puts the recipe before the person. */
      activation: activationRequestSchema.optional(),
      /** It stops at its first change, and sends nothing. */
      isRehearsal: z.boolean().optional(),
      /** For each file that its uploads name, the id under which it was sent ahead. */
      files: z.array(z.tuple([z.string(), z.uuid()])).optional(),
      /** What earlier runs have done. Only a launched browser takes its caller's word for that. */
      rowMarks: z.array(rowMarkSchema).optional(),
      ...pageShape,
    }),
    result: z.object({
      report: recipeReportSchema,
      hint: z.string().optional(),
      /** It has stopped at a change that waits for the person. */
      isHeld: z.boolean().optional(),
      /** In the order of the screenshot steps. */
      shots: z.array(screenshotSchema),
      /** In the order of the download outputs. */
      files: z.array(downloadSchema),
      observation: observationSchema.optional(),
    }),
  }),
  'recipe.list': operation({
    changing: false,
    args: z.strictObject({}),
    result: z.object({ standings: z.array(recipeSummarySchema) }),
  }),
  /** The content of one that is active, or else was. */
  'recipe.get': operation({
    changing: true,
    args: z.strictObject({ id: z.string().max(80) }),
    result: recipeSummarySchema.extend({ recipe: recipeSchema }),
  }),
};
