// A recipe as a file, which `dsh-chrome run` takes too.
import { z } from 'zod';
import { MEBIBYTE } from '../../../bridge/protocol/bytes.ts';
import { recipeFrom, upgradedRecipe } from '../../../bridge/protocol/recipes/conversion.ts';
import { hasStart } from '../../../bridge/protocol/recipes/inputs.ts';
import { samplePlanOf } from '../../../bridge/protocol/recipes/plan.ts';
import { recipeFileSchema } from '../../../bridge/protocol/recipes/recipe-file.ts';
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import { parseAddress } from '../../../bridge/protocol/sites.ts';
import { assertSize, badFile, parseJson, textOf } from '../../../bridge/protocol/user-files.ts';
import type { NewDraft } from '../../messages/drafts.ts';
import {
  MAX_RECIPE_CHANGES,
  type RecipeApproval,
  recipeChangeSchema,
} from '../../messages/recipes.ts';
import { saveFile } from '../parts/save-file.ts';

export function exportRecipe({ id, name, recipe, changes }: RecipeApproval): void {
  saveFile(id, 'json', `${JSON.stringify({ name, ...recipe, changes }, null, 2)}\n`);
}

/** No approval comes with a file. The changes that it names are shown in the review, as a recording's are. */
export async function draftOfFile(file: File): Promise<NewDraft> {
  assertSize(file.name, file.size, MEBIBYTE);
  const written = parseJson(
    file.name,
    textOf(file.name, new Uint8Array(await file.arrayBuffer())),
    recipeFileSchema,
  );
  const { name, format, unmapped, changes = [] } = written as Record<string, unknown>;
  const { url, steps, ...rest } = format === 1 ? upgradedRecipe(written) : recipeFrom(written);
  if (unmapped) throw badFile(file.name, 'it is a draft that still lacks some steps.');
  if (!steps) {
    throw badFile(file.name, 'it has no steps.', 'Ask the agent to save and test a userscript.');
  }
  if (!hasStart({ url, steps })) throw badFile(file.name, 'it has no url to start from.');
  const all: RecipeStep[] = [...(url ? [{ type: 'goto', url } as const] : []), ...steps];
  const imported = {
    ...rest,
    domains: rest.domains ?? [parseAddress(String(all[0]?.url))?.host ?? []].flat(),
  };
  const sent = z.array(recipeChangeSchema).max(MAX_RECIPE_CHANGES).safeParse(changes).data;
  if (!sent) {
    throw badFile(file.name, 'its list of changes is damaged.', 'Delete the key "changes".');
  }
  const { inputs } = samplePlanOf({ ...imported, url, steps });
  return {
    id: crypto.randomUUID(),
    name: typeof name === 'string' ? name : file.name.replace(/\.json$/i, ''),
    entries: all.map((step, at) => ({ seq: at + 1, step })),
    changes: sent,
    imported: {
      ...imported,
      inputSchema: imported.inputSchema ?? [...inputs.keys()].map((each) => ({ name: each })),
    },
  };
}
