import type { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { BATCH_STEP_TYPES, STEPS, type StepType } from '../../bridge/protocol/steps.ts';
import { shapeOf, TARGET_LEGEND } from './shape.ts';

const MAX_DEPTH = 24;
const MAX_ISSUES = 4;
const MAX_ISSUE_CHARS = 300;

/** Models write `null` for an argument that they mean to leave out. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) {
    throw new BrowserError('INVALID_ARGS', `The arguments are nested over ${MAX_DEPTH} deep.`);
  }
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, field]) => field !== null)
      .map(([key, field]) => [key, withoutNulls(field, depth + 1)]),
  );
}

function wordIssue({ path, message }: z.core.$ZodIssue): string {
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const problem = message.replace(/^Invalid input: /, '').replace('received undefined', 'got none');
  const text = place.length > 0 ? `${place.join('').replace(/^\./, '')}: ${problem}` : problem;
  return text.slice(0, MAX_ISSUE_CHARS);
}

/** For a fault inside a step of a known type, that step's shape says more than the batch's. */
function stepShapeAt(args: unknown, [field, index]: PropertyKey[]): string | undefined {
  if (field !== 'steps' || typeof index !== 'number') return undefined;
  const type = (args as { steps: ({ type?: unknown } | null)[] }).steps[index]?.type;

  if (!BATCH_STEP_TYPES.includes(type as StepType)) return undefined;
  return shapeOf(STEPS[type as StepType].args).replace(
    '{',
    `a step as {type: "${type as StepType}", `,
  );
}

export function parseArguments<T>(name: string, schema: z.ZodType<T>, given: unknown): T {
  const args = withoutNulls(given ?? {});
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;

  const { issues } = parsed.error;
  const shape = stepShapeAt(args, issues[0]?.path ?? []) ?? shapeOf(schema);
  const legend = shape.includes('TARGET') ? ` ${TARGET_LEGEND}` : '';
  const problems = issues.slice(0, MAX_ISSUES).map(wordIssue).join('; ');
  throw new BrowserError('INVALID_ARGS', `${name}: ${problems}. Nothing was done.`, {
    hint: `Call again with ${shape}.${legend}`,
  });
}
