import { BrowserError } from '../errors.ts';
import { allSteps } from './loops.ts';
import { hashOfJson, hashOfRecipe, type Inputs, type InputSpec, type Recipe } from './schema.ts';

const PLACEHOLDER = /\{\{\s*([\p{L}_][\p{L}\p{N}_-]*)\s*\}\}/gu;
const PLAIN_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)$/;

function namesIn(value: unknown): string[] {
  const matches = JSON.stringify(value ?? '').matchAll(PLACEHOLDER);
  return [...new Set([...matches].map(([, name = '']) => name))];
}

export function placeholdersIn({ url, steps, postconditions }: Recipe): string[] {
  return namesIn([url, steps, postconditions]);
}

/** It takes inputs, and none of those was given. */
export function isUnfilled(value: unknown, inputs: Map<string, string>): boolean {
  const names = namesIn(value);
  return names.length > 0 && names.every((name) => inputs.get(name) === '');
}

/** With no `inputSchema`, each placeholder is a required text. */
export function inputSpecsOf(recipe: Recipe): InputSpec[] {
  return recipe.inputSchema ?? placeholdersIn(recipe).map((name) => ({ name }));
}

/** As a search lists them. */
export function printInputs(recipe: Recipe): string[] {
  return inputSpecsOf(recipe).map(
    ({ name, required, enumValues, type }) =>
      `${name}${required === false ? '?' : ''}${enumValues ? `: ${enumValues.join('|')}` : type === 'file' ? ': file' : ''}`,
  );
}

function inputError(problem: string, recipe: Recipe): BrowserError {
  const names = inputSpecsOf(recipe)
    .map(({ name }) => name)
    .join(', ');
  return new BrowserError('INVALID_ARGS', `${problem} Nothing was done.`, {
    hint: names ? `Give the inputs ${names}.` : 'Give no inputs.',
  });
}

function textOf(spec: InputSpec, given: Inputs[string] | undefined, recipe: Recipe): string {
  const { name, type, required = true, enumValues = [], secret } = spec;
  const text = String(given ?? '');
  if (text.trim() === '') {
    if (required) throw inputError(`The input ${name} is missing.`, recipe);
    return '';
  }
  const shown = secret ? 'that' : JSON.stringify(text.slice(0, 80));
  if (type === 'number' && !PLAIN_NUMBER.test(text.trim())) {
    throw inputError(`The input ${name} takes a number written like 1234.5, not ${shown}.`, recipe);
  }
  if (type !== 'enum') return type === 'number' ? text.trim() : text;
  const choice =
    enumValues.find((each) => each === text) ??
    enumValues.find((each) => each.toLowerCase() === text.trim().toLowerCase());
  if (choice === undefined) {
    throw inputError(
      `The input ${name} takes one of ${enumValues.join(', ')}, not ${shown}.`,
      recipe,
    );
  }
  return choice;
}

export function checkInputs(recipe: Recipe, given: Inputs): Map<string, string> {
  const specs = inputSpecsOf(recipe);
  const values = new Map(Object.entries(given));
  const stray = [...values.keys()].find((key) => !specs.some(({ name }) => name === key));
  if (stray !== undefined) {
    throw inputError(`The recipe has no input ${JSON.stringify(stray)}.`, recipe);
  }
  return new Map(specs.map((spec) => [spec.name, textOf(spec, values.get(spec.name), recipe)]));
}

/** Tells one set of inputs from another, and holds nothing of a secret one. */
export async function digestOfInputs(recipe: Recipe, given: Inputs): Promise<string> {
  const inputs = checkInputs(recipe, given);
  const open = inputSpecsOf(recipe).map(({ name, secret }) => !secret && inputs.get(name));
  return hashOfJson([await hashOfRecipe(recipe), open]);
}

/** Good in a name and in a quoted string alike. */
const asCss = (text: string): string =>
  text.replace(
    /^\d|[^\w\u0080-\uffff]/g,
    (character) => `\\${character.charCodeAt(0).toString(16)} `,
  );

function asUrlPart(text: string): string {
  if (/^\.{1,2}$/.test(text)) {
    throw new BrowserError(
      'INVALID_ARGS',
      `${JSON.stringify(text)} cannot be part of an address. Nothing was done.`,
    );
  }
  return encodeURIComponent(text.toWellFormed());
}

/** An input stays text: it is escaped in a selector and in an address, and is never filled in again. */
export function withInputs<T>(value: T, inputs: Map<string, string>, key = ''): T {
  if (Array.isArray(value)) return value.map((item: unknown) => withInputs(item, inputs, key)) as T;
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).map(([name, field]: [string, unknown]) => [
      name,
      withInputs(field, inputs, name),
    ]);
    return Object.fromEntries(entries) as T;
  }
  if (typeof value !== 'string') return value;
  const isCss = ['selector', 'css', 'hasIn', 'framePath'].includes(key);
  // An address that is nothing but an input is a whole one, which the domains confine.
  const isUrlPart = key === 'url' && value.replace(PLACEHOLDER, '') !== '';
  return value.replace(PLACEHOLDER, (whole, name: string) => {
    const text = inputs.get(name);
    if (text === undefined) return whole;
    if (isCss) return asCss(text);
    return isUrlPart ? asUrlPart(text) : text;
  }) as T;
}

export function uploadsFiles({ steps }: Recipe): boolean {
  return allSteps(steps).some(({ type }) => type === 'upload');
}

/** Whether it opens a page of its own, and does not go on in whatever tab it finds. */
export function hasStart({ url, steps }: Recipe): boolean {
  return url !== undefined || steps?.[0]?.type === 'goto';
}

/** Its start and each `goto`, as they are written. */
export function addressesIn({ url, steps }: Recipe): string[] {
  return [url, ...allSteps(steps).map((step) => step.type === 'goto' && step.url)].filter(
    (each) => typeof each === 'string',
  );
}
