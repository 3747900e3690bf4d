import { createHash } from 'node:crypto';
import { z } from 'zod';
import { upgradedRecipe } from '../../bridge/protocol/recipes/conversion.ts';
import { invalidRecipe, samplePlanOf } from '../../bridge/protocol/recipes/plan.ts';
import {
  canonicalJson,
  hashOfRecipe,
  type Recipe,
  recipeSchema,
} from '../../bridge/protocol/recipes/schema.ts';
import { assertRunsOn, parseUserscript } from '../../bridge/protocol/userscripts.ts';
import { readSource } from './script-source.ts';

export const idSchema = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,79}$/u, 'write the id that a search gave');

export const aboutShape = {
  name: z.string().trim().min(1).max(120),
  description: z.string().max(1000).optional(),
  tags: z.array(z.string().max(40)).max(20).optional(),
};

/** A recipe or a userscript as its file holds it. Its id is the file's name. */
export const assetSchema = z.object({
  format: z.literal(2),
  ...aboutShape,
  revision: z.int().positive(),
  ...recipeSchema.shape,
  sourceAssetId: z.string().optional(),
  sourceRevision: z.number().optional(),
  /** What the journal had that no step does. It cannot be tested until it is saved anew. */
  unmapped: z.array(z.string()).optional(),
  /** Digests of the content and of the inputs. */
  passes: z
    .array(
      z.object({
        hash: z.string(),
        inputs: z.string(),
        at: z.string(),
        /** A later test of the same content failed. */
        isVoid: z.boolean().optional(),
      }),
    )
    .optional(),
  /** So the person may have activated it there, which a launched browser cannot find out. */
  passedInOwnChrome: z.boolean().optional(),
  /** Revisions that had passed, which the person may roll back to. */
  earlier: z.array(recipeSchema.extend({ revision: z.int() })).optional(),
});
export type Asset = z.infer<typeof assetSchema> & { id: string };

/** Format 2 holds strict recipes only. Each pass moves to the hash of the converted content. */
function toFormat2(stored: object): object {
  const { passes, earlier, ...old } = assetSchema.omit({ format: true }).parse(stored);
  const hashOf = (recipe: Recipe): string =>
    createHash('sha256')
      .update(canonicalJson(recipeSchema.parse(recipe)))
      .digest('hex');
  const moved = new Map(
    [old, ...(earlier ?? [])].map((each) => [hashOf(each), hashOf(upgradedRecipe(each))]),
  );
  return {
    ...old,
    ...upgradedRecipe(old),
    passes: passes?.map((pass) => ({ ...pass, hash: moved.get(pass.hash) ?? pass.hash })),
    passedInOwnChrome: passes && true,
    earlier: earlier?.map((each) => ({ ...upgradedRecipe(each), revision: each.revision })),
  };
}

export const ASSET_FORMAT = { schema: assetSchema, upgrades: [toFormat2] };

export function assertValid(recipe: Recipe): void {
  const { source, url } = recipe;
  const plan = samplePlanOf(recipe);
  if (source === undefined) return;
  const { errors } = parseUserscript(source);
  if (errors.length > 0) throw invalidRecipe(errors.join(' '));
  readSource(source);
  if (url && plan.url) assertRunsOn(source, plan.url);
}

export function assertComplete({ unmapped }: Pick<Asset, 'unmapped'>): void {
  if (unmapped) {
    throw invalidRecipe(`The draft lacks ${unmapped.join('; ')}. Finish it, and save it`);
  }
}

/** Stands in a pass for the digest of its inputs. One rehearsal is enough. */
export const REHEARSAL = 'rehearsal';

/** The different sets of inputs that have passed. */
export async function passesOf(asset: Asset): Promise<Set<string>> {
  const hash = await hashOfRecipe(asset);
  return new Set(
    asset.passes?.filter((pass) => pass.hash === hash && !pass.isVoid).map(({ inputs }) => inputs),
  );
}
