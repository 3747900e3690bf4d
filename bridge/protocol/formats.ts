import type { z } from 'zod';

/** One kind of stored JSON. Its field `format` counts its releases from 1. */
export interface Format<T> {
  /** Checks the newest form. */
  schema: { parse(value: unknown): T };
  /** The first turns format 1 into format 2, and so on. A released one is never changed. */
  upgrades?: ((old: object) => object)[];
}

function faultOf(error: unknown): string {
  const { issues: [issue] = [], message } = error as Error & Partial<z.ZodError>;
  return issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : message;
}

/** The value in its newest form. The message of what it throws completes "It is …". */
export function upgraded<T>(stored: unknown, { schema, upgrades = [] }: Format<T>): T {
  const { format } = (stored ?? {}) as { format?: unknown };
  if (typeof format !== 'number' || format < 1) throw new Error('damaged (it has no format)');
  if (format > upgrades.length + 1) throw new Error(`from a newer release (format ${format})`);
  try {
    const value = upgrades
      .slice(format - 1)
      .reduce((old, upgrade) => upgrade(old), stored as object);
    return schema.parse({ ...value, format: upgrades.length + 1 });
  } catch (error) {
    throw new Error(`damaged (${faultOf(error)})`, { cause: error });
  }
}
