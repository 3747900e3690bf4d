import { z } from 'zod';
import { BrowserError } from '../errors.ts';
import { EXTRACT_MODES, inputNameSchema } from '../steps.ts';
import type { Locator } from '../targets.ts';
import {
  aimsAt,
  followingRow,
  type Given,
  isDistinctive,
  lastingPartOf,
  stillNames,
  withEchoes,
} from './echoes.ts';
import { type EntryRow, isChoice, isTyped, type JournalEntry, valueOf } from './entries.ts';
import { allSteps, MAX_LOOP_ROWS } from './loops.ts';
import { nameFor } from './names.ts';
import { invalidRecipe } from './plan.ts';
import {
  canonicalJson,
  type InputSpec,
  MAX_RECIPE_STEPS,
  type Recipe,
  type RecipeStep,
} from './schema.ts';

const MAX_EXAMPLE_CHARS = 200;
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
    .max(MAX_RECIPE_STEPS)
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

export const choicesSchema = z.object({
  ...draftingShape,
  optional: z.array(seq).optional(),
  /** Those enter a value in a row, and an input of that name says which row. */
  rowInputs: z.array(z.object({ seq, name: inputNameSchema })).optional(),
  /** Those keep the target that they had, although it names what was typed. */
  fixed: z.array(seq).optional(),
  /** Those entries are repeated for each row of the list that the first one was in. */
  loop: z
    .object({
      fromSeq: seq,
      toSeq: seq,
      acrossPages: z.boolean(),
      onlyNew: z.boolean(),
      max: z.int().min(1).max(MAX_LOOP_ROWS),
    })
    .optional(),
});
export type Choices = z.infer<typeof choicesSchema>;

export interface Drafted {
  recipe: Recipe;
  /** What it lacks, each with the seq of its entry. */
  unmapped: { seq: number; what: string }[];
  /** What each entry has become, by its seq. */
  steps: Map<number, RecipeStep>;
  /** The entries whose target follows an input, or would have to. */
  following: number[];
  /** Each input's value in the run that is drafted, where that was kept. */
  given: Given[];
}

function chosen(
  entries: JournalEntry[],
  { fromSeq = 1, toSeq = Infinity, exclude = [], parameters = [], extract = [] }: Choices,
): JournalEntry[] {
  const slice = entries.filter(
    (entry) => entry.seq >= fromSeq && entry.seq <= toSeq && !exclude.includes(entry.seq),
  );
  const takesInput = (entry: JournalEntry): boolean =>
    entry.step !== undefined &&
    (Boolean(valueOf(entry) ?? entry.withheld) ||
      ['goto', 'upload', 'select'].includes(entry.step.type));
  const stray = [
    ...parameters.filter(
      (each) => !slice.some((entry) => entry.seq === each.seq && takesInput(entry)),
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

/** The inputs of a draft, as its steps come to need them. */
class InputList {
  readonly specs: InputSpec[];
  readonly given: Given[] = [];
  readonly #parameters: Choices['parameters'];
  readonly #rowInputs: Choices['rowInputs'];
  readonly #secretNames = new Map<number, string>();

  constructor({ parameters, rowInputs }: Choices, known: InputSpec[]) {
    this.#parameters = parameters;
    this.#rowInputs = rowInputs;
    this.specs = [...known];
  }

  /** The input that chooses its row or its option. */
  givenFor(entry: JournalEntry): Given[] {
    const inputs = isChoice(entry) ? this.#parameters : this.#rowInputs;
    const { name } = inputs?.find((each) => each.seq === entry.seq) ?? {};
    return name && entry.choice !== undefined ? [{ name, value: entry.choice }] : [];
  }

  addRowInput(entry: JournalEntry): void {
    for (const { name, value } of isChoice(entry) ? [] : this.givenFor(entry)) {
      this.specs.push({ name, type: 'string', example: entry.isPrivate ? undefined : value });
      this.given.push({ name, value });
    }
  }

  /** The step, with an input in the place of its value if it is to have one. One value typed twice is one input. */
  apply(entry: JournalEntry, step: RecipeStep): RecipeStep {
    const { seq: own, field, withheld, twinOf = own, choice, isPrivate } = entry;
    const parameter = this.#parameters?.find((each) => each.seq === own);
    if (step.type === 'upload' && typeof step.files === 'number') {
      const files = Array.from({ length: step.files }, () => {
        const name = nameFor(parameter?.name ?? 'file', this.specs);
        this.specs.push({ name, type: 'file' });
        return `{{${name}}}`;
      });
      return { ...step, files };
    }
    const value = valueOf(entry) ?? (step.type === 'goto' ? (step.url as string) : undefined);
    if (!(
      parameter ??
      withheld ??
      entry.hasBraces ??
      (!this.#parameters && value && isTyped(entry))
    )) {
      return step;
    }
    const name =
      this.#secretNames.get(twinOf) ??
      parameter?.name ??
      this.given.find((each) => each.value === value && isDistinctive(value))?.name ??
      nameFor(field, this.specs);
    if (withheld) this.#secretNames.set(own, name);
    if (!this.specs.some((spec) => spec.name === name)) {
      this.specs.push({
        name,
        type: parameter?.type ?? 'string',
        example: isPrivate ? undefined : value?.slice(0, MAX_EXAMPLE_CHARS),
        secret: withheld === 'secret' || undefined,
      });
      if (value !== undefined) this.given.push({ name, value });
    }
    return withInput(step, `{{${name}}}`, isChoice(entry) ? choice : undefined);
  }
}

function withInput(step: RecipeStep, input: string, choice: string | undefined): RecipeStep {
  if (step.type === 'goto') {
    const url = step.url as string;
    const at = choice === undefined ? -1 : (url.split('?')[0] ?? '').lastIndexOf(`/${choice}`) + 1;
    return {
      ...step,
      url: at > 0 ? url.slice(0, at) + input + url.slice(at + (choice?.length ?? 0)) : input,
    };
  }
  if (choice === undefined) return { ...step, [step.type === 'dialog' ? 'text' : 'value']: input };
  const locator = step.locator as Locator;
  const key = (['name', 'text'] as const).find((each) => locator[each] === choice);
  return key ? { ...step, locator: { ...locator, [key]: input } } : step;
}

const isSameRow = (row: EntryRow | undefined, other: EntryRow): row is EntryRow =>
  row?.keyText === other.keyText && canonicalJson(row.rows) === canonicalJson(other.rows);

/** `loopRow` is the row that it was done for, if it is to be repeated for the others. */
function stepOf(
  entry: JournalEntry,
  written: RecipeStep,
  inputs: InputList,
  loopRow: EntryRow | undefined,
  earlier: Given[],
): RecipeStep {
  const { row, isPointed } = entry;
  // An edit of a long text finds its field only while that holds the old one, in any row.
  const has = written.type === 'fill' ? (written.locator as Locator | undefined)?.has : undefined;
  const guard = has !== undefined && { has, exact: true };
  if (loopRow && isSameRow(row, loopRow)) {
    const step = { ...written, locator: { ...row.target, ...guard }, inRow: true };
    return isChoice(entry) ? step : inputs.apply(entry, step);
  }
  inputs.addRowInput(entry);
  const step = inputs.apply(
    entry,
    written.type === 'dialog' ? written : withEchoes(written, earlier),
  );
  const locator = row && followingRow(row, [...earlier, ...inputs.givenFor(entry)]);
  if (locator) return { ...step, locator: { ...locator, ...guard } };
  return isPointed ? { ...step, text: lastingPartOf(step.text as string, loopRow?.keyText) } : step;
}

function loopStep(
  { rows, key, next }: EntryRow,
  loop: NonNullable<Choices['loop']>,
  steps: RecipeStep[],
): RecipeStep {
  const { acrossPages, onlyNew, max } = loop;
  return {
    type: 'each',
    locator: rows,
    key,
    next: acrossPages ? next : undefined,
    max,
    onlyNew: onlyNew || undefined,
    steps,
  };
}

/** The first page, as a `goto`, where the job began on one that was open already. */
function startOf([first]: JournalEntry[]): RecipeStep[] {
  return first?.from && first.step?.type !== 'goto' ? [{ type: 'goto', url: first.from }] : [];
}

/**
 * Unless `parameters` says which, every typed value becomes an input. One that was not kept always does.
 * `known` are the inputs that the steps have already.
 */
export function draftFrom(
  entries: JournalEntry[],
  choices: Choices,
  known: InputSpec[] = [],
): Drafted {
  const { extract = [], optional = [], fixed = [], loop } = choices;
  const slice = chosen(entries, choices);
  const inputs = new InputList(choices, known);
  const listed = slice.find((entry) => entry.seq === loop?.fromSeq)?.row;
  const [steps, body, bySeq] = [startOf(slice), [] as RecipeStep[], new Map<number, RecipeStep>()];
  const unmapped: Drafted['unmapped'] = [];
  const following: number[] = [];
  for (const entry of slice) {
    const { seq: own, step: written } = entry;
    const output = extract.find((each) => each.seq === own);
    if (entry.unmapped) unmapped.push({ seq: own, what: entry.unmapped });
    if (!written || (entry.isQuery && !output)) continue;
    const loopRow = loop && own >= loop.fromSeq && own <= loop.toSeq ? listed : undefined;
    // All that is done in one row is done in the row that an input chooses, even before that step.
    const { row } = entry;
    const ofRow = slice.flatMap((other) =>
      row && other !== entry && isSameRow(other.row, row) ? inputs.givenFor(other) : [],
    );
    const earlier = fixed.includes(own) ? [] : [...inputs.given, ...ofRow];
    const step: RecipeStep = {
      ...stepOf(entry, written, inputs, loopRow, earlier),
      ...(output && { as: output.as, mode: output.mode ?? written.mode, dedupe: output.dedupe }),
      ...(optional.includes(own) && { optional: true }),
    };
    const named = earlier.find(({ value }) => stillNames(step, value));
    const aim = JSON.stringify([step.locator, step.to, entry.isPointed && step.text]);
    const isOwnInput = inputs.givenFor(entry).length > 0;
    if (named ?? (!isOwnInput && earlier.some(({ name }) => aim.includes(`{{${name}}}`)))) {
      following.push(own);
    }
    if (named) {
      const what = `a ${step.type} that follows {{${named.name}}}, since its target names what was typed`;
      unmapped.push({ seq: own, what });
    } else if (loopRow && !('inRow' in step) && aimsAt(step, loopRow.keyText)) {
      unmapped.push({ seq: own, what: `a ${step.type} for every row, since its target names one` });
    }
    bySeq.set(own, step);
    if (loop && loopRow && body.length === 0) steps.push(loopStep(loopRow, loop, body));
    (loopRow ? body : steps).push(step);
  }
  const url = steps[0]?.type === 'goto' ? (steps.shift()?.url as string) : undefined;
  const { length } = allSteps(steps);
  if (length === 0 || length > MAX_RECIPE_STEPS) {
    throw invalidRecipe(
      `That makes ${length} steps, and a recipe has 1 to ${MAX_RECIPE_STEPS}`,
    ).with({
      hint: 'Choose others with fromSeq, toSeq and exclude.',
    });
  }
  const addresses = slice.flatMap(({ from, url: after, step }) => [
    from,
    after,
    step?.type === 'goto' && step.url,
  ]);
  const hosts = addresses.flatMap(
    (each) => (typeof each === 'string' && URL.parse(each)?.host) || [],
  );
  const recipe = {
    schemaVersion: 2 as const,
    url,
    domains: [...new Set(hosts)],
    inputSchema: inputs.specs,
    steps,
  };
  return { recipe, unmapped, steps: bySeq, following, given: inputs.given };
}
