// Turns a recipe, with the inputs of one run, into the steps that the step runner takes.
import { z } from 'zod';
import { BrowserError } from '../errors.ts';
import { isRecipeSite } from '../hosts.ts';
import { parseAddress } from '../sites.ts';
import { RECIPE_STEP_TYPES, type Step, STEPS, stepSchemaOf } from '../steps.ts';
import type { Locator } from '../targets.ts';
import { inside } from './echoes.ts';
import { checkInputs, inputSpecsOf, isUnfilled, placeholdersIn, withInputs } from './inputs.ts';
import { allSteps, bodyOf, loopSchema, type LoopStep, ROW_REF } from './loops.ts';
import {
  type Inputs,
  MAX_RECIPE_CHARS,
  MAX_RECIPE_STEPS,
  type Recipe,
  type RecipeStep,
} from './schema.ts';

const CHECK_TIMEOUT_MS = 5000;

/** A run waits this long for each optional step whose element never comes. */
const OPTIONAL_TIMEOUT_MS = 2000;

const stepSchema = stepSchemaOf(RECIPE_STEP_TYPES, (type) => ({
  optional: z.boolean().optional(),
  ...(type === 'select' && { resets: z.boolean().optional() }),
}));
const flagsSchema = z.object({ inRow: z.boolean().optional(), sends: z.boolean().optional() });

/** One step of the recipe as it is written. An `assert` becomes waits, and a skipped one has no steps. */
export interface Planned {
  /** Counted from 1, through the steps of loops too. */
  index: number;
  action: string;
  steps: Step[];
  skipped?: true;
  /** The run fails unless it makes the page send a change. */
  sends?: boolean;
  loop?: Loop;
}

export interface Loop extends Omit<LoopStep, 'steps'> {
  moves: Planned[];
}

export interface Plan {
  url: string | undefined;
  moves: Planned[];
  inputs: Map<string, string>;
}

export function invalidRecipe(message: string): BrowserError {
  return new BrowserError('INVALID_RECIPE', `${message.replace(/\.$/, '')}. Nothing was done.`);
}

type Fields = Record<string, unknown>;

function parsed<T>(schema: z.ZodType<T>, fields: Fields): T {
  const given = Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  );
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const [{ path = [], message = '' } = {}] = error.issues;
  throw new Error([path.join('.'), message].filter(Boolean).join(': '));
}

function locatorIn({ selector, locator }: Fields): unknown {
  if (selector === undefined) return locator;
  if (locator !== undefined) throw new Error('give selector or locator, not both');
  return { css: selector };
}

/** `waitMs` is a delay: the whole of a wait, or after a scroll. */
function actsOf({ allowEmpty, ...fields }: Fields): Fields[] {
  const { waitMs, ...rest } = fields;
  if (fields.type === 'fill' && fields.value === '' && !allowEmpty) {
    throw new Error('an empty value needs allowEmpty: true');
  }
  if (fields.condition !== undefined) {
    throw new Error('condition is one of selector, locator, text, url, load, networkidle, time');
  }
  if (waitMs === undefined) return [fields];
  const delay = { type: 'wait', seconds: Number(waitMs) / 1000 };
  if (fields.type === 'wait') return [delay];
  return fields.type === 'scroll' ? [rest, delay] : [fields];
}

function checksOf({ locator, text, url, timeoutMs = CHECK_TIMEOUT_MS, ...rest }: Fields): Step[] {
  const checks = Object.entries({ locator, text, url }).filter(([, value]) => value !== undefined);
  if (checks.length === 0) throw new Error('give selector, locator, text or url');
  return checks.map(([key, value]) =>
    parsed(stepSchema, { ...rest, type: 'wait', [key]: value, timeoutMs }),
  );
}

function stepsOf(step: RecipeStep): Step[] {
  const canWait = step.type !== 'screenshot' && step.optional === true;
  const fields = { ...(canWait && { timeoutMs: OPTIONAL_TIMEOUT_MS }), ...step };
  if (step.type === 'assert') return checksOf(fields);
  const defaults = step.type === 'extract' && { timeoutMs: CHECK_TIMEOUT_MS };
  return actsOf({ ...defaults, ...fields }).map((each) => parsed(stepSchema, each));
}

export function changesPage({ type }: Step): boolean {
  return STEPS[type].level === 'act' && !STEPS[type].hasNoEffect;
}

/**
 * Whether all the inputs that it would enter are optional and missing. So is a check that is left with
 * no text. A step that would aim by one is not skipped, or the next would act on the wrong page.
 */
function lacksInput(step: RecipeStep, inputs: Map<string, string>): boolean {
  if (step.type === 'fill' && step.allowEmpty === true) return false;
  if (step.type === 'assert' || step.type === 'wait') {
    return (
      /"(text|name|label|url)":"\s*"/.test(JSON.stringify(withInputs(step, inputs))) &&
      isUnfilled(step, inputs)
    );
  }
  return isUnfilled(step.value ?? step.files, inputs);
}

/** A row's steps can reorder or shorten the list, so a row that they act on must be known by more than its place. */
function loopOf(step: RecipeStep, moves: Planned[]): Loop {
  const loop = parsed(loopSchema, step);
  if (!loop.key && moves.some(({ steps }) => steps.some(changesPage))) {
    throw new Error('give key, such as {css: "td:first-child"}: the part that tells rows apart');
  }
  return { ...loop, moves };
}

function moveOf(
  written: RecipeStep,
  index: number,
  inputs: Map<string, string>,
  isInLoop = false,
): Planned {
  const place = { index, action: written.type };
  if (lacksInput(written, inputs)) return { steps: [], ...place, skipped: true };
  try {
    if (isUnfilled([written.locator, written.selector], inputs)) {
      throw new Error('its target needs an input that was not given');
    }
    if (/"(ref|at)":|"(within|to)":\d/.test(JSON.stringify({ ...written, steps: undefined }))) {
      throw new Error('a ref or a point means nothing in a later run; give a locator');
    }
    const { inRow, sends } = parsed(flagsSchema, written);
    const filled = withInputs(written, inputs);
    const locator = locatorIn(filled) as Locator | undefined;
    if (inRow && !(isInLoop && locator)) throw new Error('inRow goes with a locator, in a loop');
    const step = {
      ...filled,
      locator: inRow && locator ? inside(locator, ROW_REF) : locator,
      selector: undefined,
      inRow: undefined,
      sends: undefined,
    };
    if (step.type !== 'each') return { steps: stepsOf(step), ...place, sends };
    if (isInLoop) throw new Error('a loop cannot hold another');
    const body = bodyOf(written).map((each, at) => moveOf(each, index + at + 1, inputs, true));
    return { steps: [], ...place, loop: loopOf(step, body) };
  } catch (error) {
    throw error instanceof BrowserError
      ? error
      : invalidRecipe(`Step ${index} (${written.type}): ${(error as Error).message}`);
  }
}

function movesOf(recipe: Recipe, inputs: Map<string, string>): Planned[] {
  const { steps = [], postconditions = [] } = recipe;
  const moves = steps.map((step, at) =>
    moveOf(step, allSteps(steps.slice(0, at)).length + 1, inputs),
  );
  const checks = withInputs(postconditions, inputs).flatMap(
    ({ selector, text, urlIncludes, output }) =>
      output || !(selector ?? text ?? urlIncludes)?.trim()
        ? []
        : checksOf({
            locator: selector && { css: selector },
            text,
            url: urlIncludes && `*${urlIncludes}*`,
          }),
  );
  const last: Planned = {
    steps: checks,
    index: allSteps(steps).length + 1,
    action: 'postcondition',
  };
  return checks.length > 0 ? [...moves, last] : moves;
}

function assertWhole(recipe: Recipe): void {
  if (recipe.schemaVersion === 1) {
    throw invalidRecipe('A recipe of version 1 must be converted first');
  }
  const { steps, source, inputSchema, outputSchema = [], postconditions = [] } = recipe;
  if (!steps === !source) throw invalidRecipe('Give steps, or the source of a userscript');
  if (JSON.stringify(recipe).length > MAX_RECIPE_CHARS) {
    throw invalidRecipe(`A recipe can have ${MAX_RECIPE_CHARS} characters`);
  }
  const undeclared =
    inputSchema &&
    placeholdersIn(recipe).find((name) => !inputSchema.some((spec) => spec.name === name));
  if (undeclared) throw invalidRecipe(`{{${undeclared}}} is not in inputSchema`);
  if (allSteps(steps).length > MAX_RECIPE_STEPS) {
    throw invalidRecipe(`A recipe can have ${MAX_RECIPE_STEPS} steps, with those of its loops`);
  }
  const namesIn = (list: RecipeStep[] = []): unknown[] => list.flatMap((step) => step.as ?? []);
  const all = namesIn(allSteps(steps));
  if (new Set(all).size < all.length) throw invalidRecipe('Two steps have the same "as"');
  const named = source ? ['result'] : namesIn(steps);
  const unmade = [
    ...outputSchema.map(({ name }) => name),
    ...postconditions.flatMap(({ output }) => output ?? []),
  ].find((name) => !named.includes(name));
  if (unmade) throw invalidRecipe(`No step has as: ${JSON.stringify(unmade)}`);
}

function addressIn({ domains }: Recipe, written: string): string {
  const url = parseAddress(written)?.href;
  if (!url) throw invalidRecipe(`${JSON.stringify(written)} is not a whole URL`);
  if (domains && !isRecipeSite(domains, url)) {
    throw invalidRecipe(
      `${new URL(url).host} is outside the recipe's domains (${domains.join(', ')})`,
    );
  }
  return url;
}

/** Throws for any fault that shows with no browser. `startUrl` replaces the recipe's own. */
export function planOf(recipe: Recipe, given: Inputs, startUrl?: string): Plan {
  assertWhole(recipe);
  const inputs = checkInputs(recipe, given);
  const moves = movesOf(recipe, inputs);
  for (const step of stepsIn(moves)) {
    if (step.type === 'goto') step.url = addressIn(recipe, step.url);
  }
  const url = startUrl ?? withInputs(recipe.url, inputs, 'url');
  return { url: url && addressIn(recipe, url), moves, inputs };
}

/** A loop, then its own. */
export function allMoves(moves: Planned[]): Planned[] {
  return moves.flatMap((move) => [move, ...(move.loop?.moves ?? [])]);
}

export function stepsIn(moves: Planned[]): Step[] {
  return allMoves(moves).flatMap(({ steps }) => steps);
}

/** What its uploads name: a path, or the name of a file that the person has chosen. */
export function filesIn({ moves }: Plan): string[] {
  return [...new Set(stepsIn(moves).flatMap((step) => (step.type === 'upload' ? step.files : [])))];
}

/** Plans it with stand-ins for its inputs. */
export function samplePlanOf(recipe: Recipe): Plan {
  const [domain] = recipe.domains ?? [];
  if (!domain) throw invalidRecipe('Name its domains, or give it a url');
  const whole = JSON.stringify(recipe);
  const standIns = inputSpecsOf(recipe).map(
    ({ name, type, enumValues, example }): [string, string | number] => {
      const isAddress = whole.includes(`"url":"{{${name}}}"`);
      const usual = type === 'number' ? 1 : 'x';
      return [
        name,
        enumValues?.[0] ?? example ?? (isAddress ? `https://${domain.replace(':*', '')}/` : usual),
      ];
    },
  );
  return planOf(recipe, Object.fromEntries(standIns));
}

/** It only collects rows or downloads, and fails if it gets nothing. That would say nothing of a change. */
function checksItself(written: RecipeStep[] | undefined): boolean {
  const steps = allSteps(written);
  const gets = (step: RecipeStep): boolean =>
    !step.optional && (step.type === 'download' || (step.type === 'each' && !bodyOf(step).length));
  const onlyReads = ({ type }: RecipeStep, at: number): boolean =>
    type === 'each' ||
    type === 'assert' ||
    !changesPage({ type } as Step) ||
    steps[at + 1]?.type === 'download';
  return steps.some(gets) && steps.every(onlyReads);
}

export function hasCheck({ steps, postconditions = [] }: Recipe, { sends = false } = {}): boolean {
  return (
    postconditions.length > 0 ||
    (!sends && checksItself(steps)) ||
    allSteps(steps).some(({ type, optional }) => type === 'assert' && !optional)
  );
}

export function isCheck({ action }: Pick<Planned, 'action'>): boolean {
  return action === 'assert' || action === 'postcondition';
}

/** A check that is optional, or whose optional input is missing, shows nothing. */
export function isChecked(
  { steps, postconditions = [] }: Recipe,
  { moves }: Plan,
  { sends = false } = {},
): boolean {
  return (
    allMoves(moves).some((move) => isCheck(move) && move.steps.some(({ optional }) => !optional)) ||
    postconditions.some(({ output }) => output) ||
    (!sends && checksItself(steps))
  );
}
