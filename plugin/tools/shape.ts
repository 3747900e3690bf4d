import { z } from 'zod';
import { pageShape } from '../../bridge/protocol/operations.ts';
import { targetShape } from '../../bridge/protocol/targets.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const TARGET_LEGEND =
  'TARGET is one of ref: number (from an observation), selector: CSS, at: {x, y} (pixels of the latest screenshot), or locator: {role, name?} | {label} | {text} | {testId} | {css}, each with optional exact, has (text inside it), within (a ref or a locator), framePath (CSS of each frame), and index (from 0) with indexReason. Without exact, whole words of a name match, in any case.';
export const PAGE_LEGEND =
  'Page actions also take tab (default: the current one), timeoutMs, and since (the stateId to diff against).';

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  // DSH takes only plain JSON, and zod's result has hidden properties.
  const plain = structuredClone({ ...z.toJSONSchema(schema, { io: 'input' }) }) as JsonSchema;
  delete plain.$schema;
  return plain;
}

function printObject({ properties = {}, required = [] }: JsonSchema): string {
  const hasTarget = Object.keys(targetShape).every((key) => key in properties);
  const isImplied = (key: string): boolean =>
    (hasTarget && key in targetShape) ||
    ('since' in properties && key in pageShape && !required.includes(key));
  const fields = Object.entries(properties)
    .filter(([key]) => !isImplied(key))
    .map(([key, value]) => `${key}${required.includes(key) ? '' : '?'}: ${printType(value)}`);
  return `{${[...(hasTarget ? ['TARGET'] : []), ...fields].join(', ')}}`;
}

function printType(schema: JsonSchema | boolean | undefined): string {
  if (typeof schema !== 'object') return 'any';
  if (schema.$ref) return schema.$ref.split('/').at(-1) ?? 'any';
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join('|');
  if (schema.oneOf) {
    const types = schema.oneOf.map(({ properties }) => printType(properties?.type));
    return `{type: ${types.join('|')}, ...}`;
  }
  if (schema.anyOf) return schema.anyOf.map(printType).join('|');
  if (schema.type === 'array') return `[${printType([schema.items].flat()[0])}]`;
  if (schema.type === 'object') return printObject(schema);
  return schema.type === 'integer' ? 'number' : String(schema.type ?? 'any');
}

/** Arguments in few tokens, such as `{TARGET, value: string}`. The legends explain the rest. */
export function shapeOf(schema: z.ZodType): string {
  return printType(jsonSchemaOf(schema));
}
