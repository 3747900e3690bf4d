// Turns a recipe, with the inputs of one run, into the steps that the step runner takes.
import type { z } from 'zod';
import { BrowserError } from '../errors.ts';
import { isRecipeSite } from '../hosts.ts';
import { parseAddress } from '../sites.ts';
import { RECIPE_STEP_TYPES, type Step, stepSchemaOf } from '../steps.ts';
import { checkInputs, isUnfilled, placeholdersIn, withInputs } from './inputs.ts';
import { type Inputs, MAX_RECIPE_CHARS, type Recipe, type RecipeStep } from './schema.ts';

const CHECK_TIMEOUT_MS = 5000;

const stepSchema = stepSchemaOf(RECIPE_STEP_TYPES);

/** One step of the recipe as it is written. An `assert` becomes waits, and a skipped one has no steps. */
export interface Planned {
  /** Counted from 1. */
  index: number;
  action: string;
  steps: Step[];
  skipped?: true;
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
  if (/"(ref|at)":|"(within|to)":\d/.test(JSON.stringify(step))) {
    throw new Error('a ref or a point means nothing in a later run; give a locator');
  }
  const fields = { ...step, selector: undefined, locator: locatorIn(step) };
  if (step.type === 'assert') return checksOf(fields);
  const defaults = step.type === 'extract' && { timeoutMs: CHECK_TIMEOUT_MS };
  return actsOf({ ...defaults, ...fields }).map((each) => parsed(stepSchema, each));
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
  return isUnfilled(step.value, inputs);
}

function movesOf(recipe: Recipe, inputs: Map<string, string>): Planned[] {
  const { steps = [], postconditions = [] } = recipe;
  const moves = steps.map((written, at): Planned => {
    const place = { index: at + 1, action: written.type };
    if (lacksInput(written, inputs)) return { steps: [], ...place, skipped: true };
    try {
      if (isUnfilled([written.locator, written.selector], inputs)) {
        throw new Error('its target needs an input that was not given');
      }
      return { steps: stepsOf(withInputs(written, inputs)), ...place };
    } catch (error) {
      throw error instanceof BrowserError
        ? error
        : invalidRecipe(`Step ${at + 1} (${written.type}): ${(error as Error).message}`);
    }
  });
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
    index: steps.length + 1,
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
  const named = source ? ['result'] : (steps ?? []).flatMap((step) => step.as ?? []);
  if (new Set(named).size < named.length) throw invalidRecipe('Two steps have the same "as"');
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
  const moves = movesOf(recipe, inputs).map((move) => ({
    ...move,
    steps: move.steps.map((step) =>
      step.type === 'goto' ? { ...step, url: addressIn(recipe, step.url) } : step,
    ),
  }));
  const url = startUrl ?? withInputs(recipe.url, inputs, 'url');
  return { url: url && addressIn(recipe, url), moves, inputs };
}

export function hasCheck({ steps = [], postconditions = [] }: Recipe): boolean {
  return postconditions.length > 0 || steps.some(({ type }) => type === 'assert');
}

export function isCheck({ action }: Pick<Planned, 'action'>): boolean {
  return action === 'assert' || action === 'postcondition';
}

/** A check whose optional input is missing is skipped, and then shows nothing. */
export function isChecked({ postconditions = [] }: Recipe, { moves }: Plan): boolean {
  return (
    moves.some((move) => isCheck(move) && !move.skipped) ||
    postconditions.some(({ output }) => output)
  );
}
