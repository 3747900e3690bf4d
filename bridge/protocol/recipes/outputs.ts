import { BrowserError } from '../errors.ts';
import type { Recipe, RecipeReport } from './schema.ts';

type Output = RecipeReport['outputs'][number];

function unmet(message: string): BrowserError {
  return new BrowserError('VALIDATION_FAILED', message);
}

/** "1,234" could mean two things, and is taken for neither. */
function convert({ name, value }: Output, type: 'string' | 'number' | 'json'): unknown {
  if (typeof value !== 'string' || type === 'string') return value;
  try {
    const converted: unknown = JSON.parse(value);
    if (type === 'json' || typeof converted === 'number') return converted;
  } catch {
    // Reported below.
  }
  throw unmet(`The output ${name} is not ${type === 'json' ? 'JSON' : 'a plain number'}.`);
}

export function withoutRepeats(value: string, mode: string | undefined): string {
  if (mode !== 'links') return [...new Set(value.split('\n'))].join('\n');
  const links = (JSON.parse(value) as object[]).map((link) => JSON.stringify(link));
  return `[${[...new Set(links)].join()}]`;
}

/** Gives each its declared type, and checks the postconditions on outputs. */
export function finishOutputs(
  { outputSchema = [], postconditions = [] }: Recipe,
  outputs: Output[],
): void {
  for (const output of outputs) {
    const isEmpty = /^("\s*"|"?\[\]"?|null)$/.test(
      JSON.stringify(
        typeof output.value === 'string' ? output.value.trim() : (output.value ?? null),
      ),
    );
    const condition = postconditions.find(
      (each) => each.output !== undefined && each.output === output.name,
    );
    if (isEmpty && condition && !condition.allowEmpty) {
      throw unmet(`The output ${output.name} is empty.`);
    }
    const type = outputSchema.find(({ name }) => name === output.name)?.type;
    if (type && !(output.value === '' && condition?.allowEmpty)) {
      output.value = convert(output, type);
    }
  }
}
