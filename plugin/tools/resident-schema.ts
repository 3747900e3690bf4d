import type { z } from 'zod';
import { type JsonSchema, jsonSchemaOf } from './shape.ts';

/** Types and choices only. Bounds cost tokens at every step, and an error states them when hit. */
function bare(schema: JsonSchema | boolean | undefined, keys: string[]): JsonSchema {
  if (typeof schema !== 'object') return {};
  if (schema.$ref) return { type: 'object' };
  if (schema.oneOf) return bare(merged(schema.oneOf), keys);
  if (schema.anyOf) return bare(schema.anyOf[0], keys);
  const { type, items, properties, required } = schema;
  if (type === 'array') return { type, items: bare([items].flat()[0], keys) };
  if (!type) return {};
  if (!properties) return schema.enum ? { type, enum: schema.enum } : { type };
  const kept = Object.entries(properties).filter(([key]) => keys.includes(key));
  return {
    type,
    properties: Object.fromEntries(kept.map(([key, value]) => [key, bare(value, keys)])),
    ...(required ? { required } : {}),
  };
}

/** The kinds of step as one object, where an argument whose type differs between them has none. */
function merged(variants: JsonSchema[]): JsonSchema {
  const fields = variants.flatMap(({ properties = {} }) => Object.entries(properties));
  const types = variants.map(({ properties }) => (properties?.type as JsonSchema).const as string);
  const own = new Map<string, JsonSchema | boolean>();
  for (const [key, schema] of fields.filter(([name]) => name !== 'type')) {
    const earlier = own.get(key) ?? schema;
    own.set(key, bare(earlier, []).type === bare(schema, []).type ? earlier : {});
  }
  return {
    type: 'object',
    properties: { type: { type: 'string', enum: types }, ...Object.fromEntries(own) },
    required: ['type'],
  };
}

/** The common arguments, which stay in the model's context. The others are accepted too. */
export function residentSchema(schema: z.ZodType, keys: string[]): JsonSchema {
  return bare(jsonSchemaOf(schema), keys);
}
