// Turns a recipe of either version into the steps of a batch, and the few that only recipes have.
import { z } from 'zod';
import { BrowserError } from './errors.ts';
import { checkInputs, placeholdersIn, withInputs } from './recipe-inputs.ts';
import {
  extractShape,
  inputNameSchema,
  type Inputs,
  isInDomains,
  MAX_RECIPE_CHARS,
  type Recipe,
  type RecipeStep,
} from './recipes.ts';
import { parseAddress } from './sites.ts';
import { type Step, stepSchema } from './steps.ts';
import { type Locator, locatorSchema } from './targets.ts';

const CHECK_TIMEOUT_MS = 5000;
const FIRST_MATCH = { index: 0, indexReason: 'the recipe takes the first match' };

const extractSchema = z
  .strictObject({
    type: z.literal('extract'),
    locator: locatorSchema.optional(),
    ...extractShape,
    as: inputNameSchema.optional(),
    dedupe: z.boolean().optional(),
  })
  .refine(
    ({ mode, attribute }) => mode !== 'attribute' || attribute,
    'mode "attribute" needs attribute',
  );
const gotoSchema = z.strictObject({
  type: z.literal('goto'),
  url: z.string().min(1),
  timeoutMs: extractShape.timeoutMs,
});
const screenshotSchema = z.strictObject({
  type: z.literal('screenshot'),
  as: inputNameSchema.optional(),
});

export type Move =
  | z.infer<typeof extractSchema | typeof gotoSchema | typeof screenshotSchema>
  | { type: 'act' | 'assert'; steps: Step[] };

/** `index` counts the recipe's steps from 1. */
export type Planned = Move & { index: number; action: string };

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

function locatorIn({ selector, locator }: Fields, isStrict: boolean): Locator | undefined {
  if (selector !== undefined && locator !== undefined) {
    throw new Error('give selector or locator, not both');
  }
  if (locator === undefined) {
    return selector === undefined
      ? undefined
      : { css: selector as string, ...(!isStrict && FIRST_MATCH) };
  }
  const { explicitFirst, ...rest } = locator as Locator & { explicitFirst?: boolean };
  return explicitFirst ? { ...rest, ...FIRST_MATCH } : rest;
}

/** Version 1 names what is awaited in `condition`, and gives it in `value`. */
function waitsOf({ condition, value, waitMs, ...rest }: Fields): Fields[] {
  const delay = { type: 'wait', seconds: Number(waitMs ?? value ?? 0) / 1000 };
  if (condition === undefined) return [waitMs === undefined ? rest : delay];
  if (condition === 'time') return [delay];
  // Each step has waited for the page that it led to.
  if (condition === 'load') return [{ type: 'wait', seconds: 0 }];
  if (condition === 'networkidle' || condition === 'networkIdle') {
    return [{ ...rest, networkIdle: true }];
  }
  if (condition === 'selector' || condition === 'locator') {
    return [{ ...rest, locator: rest.locator ?? { css: value } }];
  }
  if (condition === 'text' || condition === 'url') return [{ ...rest, [condition]: value }];
  throw new Error('condition is one of selector, locator, text, url, load, networkidle, time');
}

function actsOf({ allowEmpty, ...fields }: Fields, isStrict: boolean): Fields[] {
  if (fields.type === 'wait') return waitsOf(fields);
  if (fields.type === 'fill' && fields.value === '' && isStrict && !allowEmpty) {
    throw new Error('an empty value needs allowEmpty: true');
  }
  if (fields.type !== 'scroll') return [fields];
  const { waitMs, ...scroll } = fields;
  const isBare = Object.entries(scroll).every(
    ([key, value]) => key === 'type' || value === undefined,
  );
  return [isBare ? { ...scroll, deltaY: 2000 } : scroll, ...(waitMs ? waitsOf({ waitMs }) : [])];
}

function checksOf({ locator, text, url, timeoutMs = CHECK_TIMEOUT_MS, ...rest }: Fields): Step[] {
  const checks = Object.entries({ locator, text, url }).filter(([, value]) => value !== undefined);
  if (checks.length === 0) throw new Error('give selector, locator, text or url');
  return checks.map(([key, value]) =>
    parsed(stepSchema, { ...rest, type: 'wait', [key]: value, timeoutMs }),
  );
}

function moveOf(step: RecipeStep, isStrict: boolean): Move {
  if (/"(ref|at)":|"(within|to)":\d/.test(JSON.stringify(step))) {
    throw new Error('a ref or a point means nothing in a later run; give a locator');
  }
  const fields = { ...step, selector: undefined, locator: locatorIn(step, isStrict) };
  if (step.type === 'goto') return parsed(gotoSchema, fields);
  if (step.type === 'screenshot') return parsed(screenshotSchema, fields);
  if (step.type === 'extract') {
    return parsed(extractSchema, { timeoutMs: CHECK_TIMEOUT_MS, ...fields });
  }
  if (step.type === 'assert') return { type: 'assert', steps: checksOf(fields) };
  return { type: 'act', steps: actsOf(fields, isStrict).map((each) => parsed(stepSchema, each)) };
}

/** So that an input in it is escaped as one in a selector is. */
function withSelectorNamed(step: RecipeStep): RecipeStep {
  const { value, ...rest } = step;
  return step.condition === 'selector' && value !== undefined ? { ...rest, selector: value } : step;
}

function movesOf(recipe: Recipe, inputs: Map<string, string>): Planned[] {
  const { steps = [], postconditions = [], schemaVersion } = recipe;
  const moves = steps.map((written, at): Planned => {
    try {
      const step = withInputs(withSelectorNamed(written), inputs);
      // An optional input may leave a value empty.
      if (step.type === 'fill' && written.value !== '') step.allowEmpty = true;
      const isVoid =
        ['type', 'select'].includes(step.type) && step.value === '' && written.value !== '';
      return {
        ...(isVoid ? { type: 'act', steps: [] } : moveOf(step, schemaVersion === 2)),
        index: at + 1,
        action: step.type,
      };
    } catch (error) {
      throw error instanceof BrowserError
        ? error
        : invalidRecipe(`Step ${at + 1} (${written.type}): ${(error as Error).message}`);
    }
  });
  const checks = withInputs(postconditions, inputs).flatMap(
    ({ selector, text, urlIncludes, output }) =>
      output
        ? []
        : checksOf({
            locator: selector && { css: selector },
            text,
            url: urlIncludes && `*${urlIncludes}*`,
          }),
  );
  const last: Planned = {
    type: 'assert',
    steps: checks,
    index: steps.length + 1,
    action: 'postcondition',
  };
  return checks.length > 0 ? [...moves, last] : moves;
}

function assertWhole(recipe: Recipe): void {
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
  if (domains && !isInDomains(domains, url)) {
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
  const moves = movesOf(recipe, inputs).map((move) =>
    move.type === 'goto' ? { ...move, url: addressIn(recipe, move.url) } : move,
  );
  const url = startUrl ?? withInputs(recipe.url, inputs, 'url');
  return { url: url && addressIn(recipe, url), moves, inputs };
}

export function hasCheck({ steps = [], postconditions = [] }: Recipe): boolean {
  return postconditions.length > 0 || steps.some(({ type }) => type === 'assert');
}
