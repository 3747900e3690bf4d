import type { RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';

export const MAX_OUTPUT_CHARS = 3000;

type Output = RecipeReport['outputs'][number];
export const outputText = ({ value }: Output): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

export const isPreviewed = (output: Output): boolean =>
  outputText(output).length > MAX_OUTPUT_CHARS;
