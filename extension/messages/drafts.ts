// A recipe that the person reviews in the panel: recorded, taken from a chat, or imported.
import { z } from 'zod';
import { choicesSchema, type Drafted, draftFrom } from '../../bridge/protocol/recipes/drafting.ts';
import {
  entrySchema,
  isChoice,
  isTyped,
  type JournalEntry,
  valueOf,
} from '../../bridge/protocol/recipes/entries.ts';
import { isDistinctive } from '../../bridge/protocol/recipes/echoes.ts';
import { placeholdersIn } from '../../bridge/protocol/recipes/inputs.ts';
import { nameFor } from '../../bridge/protocol/recipes/names.ts';
import { samplePlanOf } from '../../bridge/protocol/recipes/plan.ts';
import { type Recipe, recipeSchema } from '../../bridge/protocol/recipes/schema.ts';
import {
  distinctChanges,
  type RecipeChange,
  recipeChangeSchema,
  withoutVariables,
} from './recipes.ts';

export const draftSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  name: z.string(),
  createdAt: z.number(),
  entries: z.array(entrySchema),
  choices: choicesSchema,
  /** What its first run has sent, each with the entry that caused it if that is known. */
  changes: z.array(recipeChangeSchema.extend({ seq: z.int().optional() })),
  /** All of an imported recipe but its steps. */
  imported: recipeSchema.optional(),
});
export type Draft = z.infer<typeof draftSchema>;
export type NewDraft = Omit<Draft, 'format' | 'createdAt' | 'choices'>;

type Parameters = NonNullable<Draft['choices']['parameters']>;

/** What its input is named after. */
function subjectOf(entry: JournalEntry): string | undefined {
  const { step, row, field } = entry;
  if (step?.type === 'upload') return 'file';
  if (!isChoice(entry) || step?.type === 'goto') return field;
  return row ? 'row' : 'choice';
}

/** Those whose names a parameter must not take. */
export function otherInputsOf({ choices, imported }: Partial<Draft>): { name: string }[] {
  return [...(choices?.rowInputs ?? []), ...(imported?.inputSchema ?? [])];
}

/**
 * Every entry with that value takes the input, so that one value typed twice is one input. With
 * `isSeparate` it gets one of its own, even if another typed value has one.
 */
export function withInputFor(
  draft: NewDraft & Partial<Draft>,
  parameters: Parameters,
  entry: JournalEntry,
  { isSeparate = false } = {},
): Parameters {
  const { entries } = draft;
  const own = valueOf(entry);
  const value = own !== undefined && isDistinctive(own) ? own : undefined;
  const isAlike = (each: JournalEntry): boolean =>
    value === undefined
      ? [each.seq, each.twinOf].includes(entry.seq)
      : valueOf(each) === value && isTyped(each) === isTyped(entry);
  const alike = entries.filter(
    (each) => isAlike(each) && !parameters.some(({ seq }) => seq === each.seq),
  );
  if (alike.length === 0) return parameters;
  const twin = parameters.find(
    ({ seq }) =>
      value !== undefined &&
      !isSeparate &&
      entries.some((each) => each.seq === seq && valueOf(each) === value),
  );
  const name = twin?.name ?? nameFor(subjectOf(entry), [...parameters, ...otherInputsOf(draft)]);
  return [...parameters, ...alike.map(({ seq }) => ({ seq, name }))];
}

/** What was typed is an input, unless the person says otherwise. What a recipe's author has fixed stays so. */
export function firstChoices(draft: NewDraft): Draft['choices'] {
  const needsInput = (entry: JournalEntry): boolean =>
    entry.withheld !== undefined ||
    entry.step?.type === 'upload' ||
    (isTyped(entry) && valueOf(entry) !== undefined);
  const typed = draft.imported ? [] : draft.entries.filter(needsInput);
  return {
    parameters: typed.reduce((all: Parameters, entry) => withInputFor(draft, all, entry), []),
  };
}

export interface Reviewed extends Drafted {
  changes: RecipeChange[];
}

/** Throws if the person's choices leave no recipe that could run. */
export function reviewOf({ entries, choices, changes, imported }: Draft): Reviewed {
  const { exclude = [], parameters = [], loop } = choices;
  const kept = { ...choices, parameters: parameters.filter(({ seq }) => !exclude.includes(seq)) };
  const drafted = draftFrom(entries, kept, imported?.inputSchema);
  const whole: Recipe = {
    ...imported,
    ...drafted.recipe,
    domains: imported?.domains ?? drafted.recipe.domains,
  };
  const used = placeholdersIn(whole);
  const recipe = {
    ...whole,
    inputSchema: whole.inputSchema?.filter(({ name }) => used.includes(name)),
  };
  samplePlanOf(recipe);
  const loopKey = entries.find(({ seq }) => seq === loop?.fromSeq)?.row?.keyText ?? '';
  const variables = [loopKey, ...drafted.given.map(({ value }) => value)];
  const sent = changes.flatMap(({ seq = 0, ...change }) =>
    exclude.includes(seq) ? [] : withoutVariables(change, variables),
  );
  return { ...drafted, recipe, changes: distinctChanges(sent) };
}
