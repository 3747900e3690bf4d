// A recipe is converted once, where it enters. Only the strict form is stored, approved and run.
// Stored approvals hang on what this makes of a format 1 recipe, so that must never change.
import { isInDomains } from '../hosts.ts';
import { parseAddress, parseSite } from '../sites.ts';
import type { Locator } from '../targets.ts';
import { addressesIn } from './inputs.ts';
import { bodyOf } from './loops.ts';
import { type Recipe, recipeSchema, type RecipeStep } from './schema.ts';

const FIRST_MATCH = { index: 0, indexReason: 'the recipe takes the first match' };

/** Version 1 names what is awaited in `condition`, and gives it in `value`. */
function strictWait(step: RecipeStep): RecipeStep {
  const { condition, value, waitMs, ...rest } = step;
  switch (condition) {
    case 'time':
      return { type: 'wait', waitMs: waitMs ?? value ?? 0 };
    // Each step has waited for the page that it led to.
    case 'load':
      return { type: 'wait', seconds: 0 };
    case 'networkidle':
    case 'networkIdle':
      return { ...rest, networkIdle: true };
    case 'selector':
    case 'locator':
      return (rest.locator ?? rest.selector) ? rest : { ...rest, selector: value };
    case 'text':
    case 'url':
      return { ...rest, [condition]: value };
    default:
      return step;
  }
}

function strictStep(written: RecipeStep, isLoose: boolean): RecipeStep {
  const step = written.type === 'wait' ? strictWait(written) : written;
  const { selector, locator, ...rest } = step;
  const { explicitFirst, ...named } = (locator ?? {}) as Locator & { explicitFirst?: boolean };
  const changes: Record<string, unknown> = {};
  if (explicitFirst !== undefined) {
    changes.locator = explicitFirst ? { ...named, ...FIRST_MATCH } : named;
  }
  if (bodyOf(step).length > 0) {
    changes.steps = bodyOf(step).map((each) => strictStep(each, isLoose));
  }
  if (isLoose && step.type === 'fill' && step.value === '') changes.allowEmpty = true;
  if (
    step.type === 'scroll' &&
    Object.keys(step).every((key) => key === 'type' || key === 'waitMs')
  ) {
    changes.deltaY = 2000;
  }
  return isLoose && step.type !== 'each' && selector !== undefined && locator === undefined
    ? { ...rest, ...changes, locator: { css: selector, ...FIRST_MATCH } }
    : { ...step, ...changes };
}

/** A domain with no port gets those that the recipe's own addresses use there, or else `fallback`. */
function domainsWithPorts(recipe: Recipe, fallback: string): string[] | undefined {
  const addresses = addressesIn(recipe).flatMap(
    (address) => (!address.startsWith('{{') && parseAddress(address)) || [],
  );
  const named = recipe.domains?.flatMap((domain) => {
    if (/:(\d+|\*)$/.test(domain)) return [domain];
    const ports = addresses
      .filter(({ href }) => isInDomains([domain], href))
      .map(({ port }) => port);
    return (ports.length > 0 ? ports : [fallback]).map((port) =>
      port ? `${domain}:${port}` : domain,
    );
  });
  return named && [...new Set(named)];
}

function converted(recipe: Recipe, isLoose: boolean, portFallback: string): Recipe {
  const steps = recipe.steps?.map((step) => strictStep(step, isLoose));
  return { ...recipe, schemaVersion: 2, domains: domainsWithPorts(recipe, portFallback), steps };
}

/** For a recipe that an agent or a file gives now. */
export function strictRecipe(recipe: Recipe): Recipe {
  return converted(recipe, recipe.schemaVersion === 1, '');
}

/** With its port, if it names one. */
export function hostOf(site: string): string {
  const [, written = '', anyPort = ''] = /^(.*?)(:\*)?$/s.exec(site.trim()) ?? [];
  return new URL(parseSite(written.replace(/^(\w+:\/\/)?\*?\./, '$1'))).host + anyPort;
}

/** The recipe's own fields among what an agent or a file gives, in the form that is stored and run. */
export function recipeFrom(written: Recipe): Recipe {
  return strictRecipe(recipeSchema.parse({ ...written, domains: written.domains?.map(hostOf) }));
}

/** For one stored in format 1, where version 1 was the default and a domain covered every port. */
export function upgradedRecipe(stored: unknown): Recipe {
  const recipe = recipeSchema.parse(stored);
  return converted(recipe, recipe.schemaVersion !== 2, '*');
}
