import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { invalidRecipe } from '../../bridge/protocol/recipes/plan.ts';
import {
  type InputSpec,
  MAX_RECIPE_STEPS,
  type Recipe,
  type RecipeStep,
} from '../../bridge/protocol/recipes/schema.ts';
import { EXTRACT_MODES, inputNameSchema } from '../../bridge/protocol/steps.ts';
import type { Locator } from '../../bridge/protocol/targets.ts';
import type { JournalEntry } from './journal.ts';

/** A shorter value would turn up in other texts by chance. */
const MIN_ECHO_CHARS = 3;
const seq = z.int().positive();

export const draftingShape = {
  fromSeq: seq.optional(),
  toSeq: seq.optional(),
  exclude: z.array(seq).max(200).optional(),
  parameters: z
    .array(
      z.strictObject({
        seq,
        name: inputNameSchema,
        type: z.enum(['string', 'number']).optional(),
        field: z.string().optional(),
      }),
    )
    .max(30)
    .optional(),
  extract: z
    .array(
      z.strictObject({
        seq,
        as: inputNameSchema,
        mode: z.enum(EXTRACT_MODES).optional(),
        dedupe: z.boolean().optional(),
      }),
    )
    .max(MAX_RECIPE_STEPS)
    .optional(),
};
type Choices = z.infer<z.ZodObject<typeof draftingShape>>;

function nameFor(field: string | undefined, taken: InputSpec[]): string {
  const stem =
    field
      ?.toLowerCase()
      .match(/\p{L}[\p{L}\p{N}]*/gu)
      ?.slice(0, 4)
      .join('_')
      .slice(0, 36) ?? 'value';
  let name = stem;
  for (let count = 2; taken.some((spec) => spec.name === name); count += 1) {
    name = `${stem}_${count}`;
  }
  return name;
}

/** Where the text holds what was typed for the input, as whole words and in any case. */
function echoIn(text: string, { example = '' }: InputSpec): RegExp | undefined {
  const escaped = String(example)
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const pattern = new RegExp(`(?<![a-z\\d])${escaped}(?![a-z\\d])`, 'i');
  return escaped && pattern.test(text) ? pattern : undefined;
}

const isLong = ({ example = '' }: InputSpec): boolean => String(example).length >= MIN_ECHO_CHARS;

function textWithEcho(text: string, inputs: InputSpec[], isRow: boolean): string {
  for (const input of inputs) {
    const echo = echoIn(text, input);
    // A short value or a number names a row only at its start. Further on it may be a price or a count.
    const isTelling = isLong(input) && !(isRow && /^[\d.,]+$/.test(String(input.example)));
    if (!isTelling && !(isRow && echo && text.search(echo) === 0)) continue;
    // The rest of a row's text is that row's own, and would match no other.
    if (echo) return isRow ? `{{${input.name}}}` : text.replace(echo, () => `{{${input.name}}}`);
  }
  return text;
}

/** A later step may look for what was typed, as a check for the new title or a button's row does. */
function withEchoes<T extends object>(part: T, inputs: InputSpec[], isRow = false): T {
  // An input must never choose which button is pressed.
  const isButton = 'role' in part && part.role === 'button';
  const fields = Object.entries(part).map(([key, field]: [string, unknown]) => {
    if (typeof field === 'string' && ['text', 'name'].includes(key) && !isButton) {
      return [key, textWithEcho(field, inputs, isRow && !('exact' in part))];
    }
    const isPart = typeof field === 'object' && field !== null && !Array.isArray(field);
    return [key, isPart ? withEchoes(field, inputs, key === 'within') : field];
  });
  return Object.fromEntries(fields) as T;
}

/** As "Refund Alice" does. Such a step would act on the recorded row whatever the input. */
function inputStillNamed({ locator }: RecipeStep, inputs: InputSpec[]): InputSpec | undefined {
  const { name = '', css = '', testId = '' } = (locator ?? {}) as Locator;
  const fixed = [name, css, testId].join(' ').replace(/\{\{.*?\}\}/g, '');
  return inputs.find((input) => isLong(input) && name !== input.example && echoIn(fixed, input));
}

function chosen(
  entries: JournalEntry[],
  { fromSeq = 1, toSeq = Infinity, exclude = [], parameters = [], extract = [] }: Choices,
): JournalEntry[] {
  const slice = entries.filter(
    (entry) => entry.seq >= fromSeq && entry.seq <= toSeq && !exclude.includes(entry.seq),
  );
  const stray = [
    ...parameters.filter(
      (each) =>
        !slice.some(
          ({ seq: own, step }) =>
            own === each.seq && step && ('value' in step || step.type === 'goto'),
        ),
    ),
    ...extract.filter(
      (each) => !slice.some(({ seq: own, step }) => own === each.seq && step?.type === 'extract'),
    ),
  ][0];
  if (stray || slice.length === 0) {
    throw new BrowserError(
      'NOT_FOUND',
      stray
        ? `Entry ${stray.seq} of the journal is no step of that kind in the draft.`
        : 'The journal has no steps there.',
      {
        hint: 'Do the job once, and see its steps with action "journal". extract takes the seq of an observe.query.',
      },
    );
  }
  return slice;
}

/** Unless `parameters` says which, every typed value becomes an input. One that was not kept always does. */
export function draftFrom(
  entries: JournalEntry[],
  choices: Choices,
): { recipe: Recipe; unmapped: string[] } {
  const { parameters, extract = [] } = choices;
  const slice = chosen(entries, choices);
  const inputSchema: InputSpec[] = [];
  const steps: RecipeStep[] = [];
  const privateNames = new Set<string>();
  const unmapped = slice.flatMap((entry) =>
    entry.unmapped ? [`${entry.seq}: ${entry.unmapped}`] : [],
  );
  for (const { seq: own, step: written, field, withheld, isPrivate } of slice) {
    const output = extract.find((each) => each.seq === own);
    if (!written || (written.type === 'extract' && !output)) continue;
    const step = withEchoes(written, inputSchema);
    const named = inputStillNamed(step, inputSchema);
    if (named) {
      unmapped.push(
        `${own}: a ${step.type} that follows {{${named.name}}}, since its target names what was typed`,
      );
    }
    if (output) {
      Object.assign(step, { as: output.as, mode: output.mode ?? step.mode, dedupe: output.dedupe });
    }
    const parameter = parameters?.find((each) => each.seq === own);
    if (parameter ?? withheld ?? (!parameters && ['fill', 'type'].includes(step.type))) {
      const key = step.type === 'goto' ? 'url' : 'value';
      const name = parameter?.name ?? nameFor(field, inputSchema);
      const example = typeof step[key] === 'string' ? step[key].slice(0, 200) : undefined;
      if (!inputSchema.some((spec) => spec.name === name)) {
        inputSchema.push({
          name,
          type: parameter?.type ?? 'string',
          example,
          secret: withheld === 'secret' || undefined,
        });
      }
      step[key] = `{{${name}}}`;
      if (isPrivate) privateNames.add(name);
    }

    steps.push(step);
  }
  const url = steps[0]?.type === 'goto' ? (steps.shift()?.url as string) : undefined;
  if (steps.length === 0 || steps.length > MAX_RECIPE_STEPS) {
    throw invalidRecipe(
      `That makes ${steps.length} steps, and a recipe has 1 to ${MAX_RECIPE_STEPS}. Choose others with fromSeq, toSeq and exclude`,
    );
  }
  const addresses = slice.flatMap((entry) => [
    entry.url,
    entry.step?.type === 'goto' && entry.step.url,
  ]);
  const domains = [
    ...new Set(
      addresses.flatMap((each) => (typeof each === 'string' && URL.parse(each)?.host) || []),
    ),
  ];
  for (const spec of inputSchema) if (privateNames.has(spec.name)) delete spec.example;
  return { recipe: { schemaVersion: 2, url, domains, inputSchema, steps }, unmapped };
}
