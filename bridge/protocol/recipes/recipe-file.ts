import { z } from 'zod';
import { withOurNames } from './other-names.ts';
import { recipeSchema } from './schema.ts';

/** What the library, an export or an editor adds to a recipe's file. Any other key is likely a typo, which could drop a check. */
const OTHER_KEYS = [
  ...['$schema', 'format', 'id', 'name', 'description', 'tags', 'revision', 'changes'],
  ...['sourceAssetId', 'sourceRevision', 'unmapped', 'passes', 'passedInOwnChrome', 'earlier'],
];

export const recipeFileSchema = z.preprocess(
  (value) => (Array.isArray(value) ? { steps: value } : withOurNames(value)),
  z.strictObject({
    ...Object.fromEntries(OTHER_KEYS.map((key) => [key, z.unknown().optional()])),
    ...recipeSchema.shape,
  }),
);
