import { z } from 'zod';
import type { Endpoint } from '../../bridge/protocol/changes.ts';

/** What the person's standing answers are about. */
export const kindSchema = z.object({
  site: z.string(),
  method: z.string(),
  /** It has `*` for each id. */
  path: z.string(),
  operation: z.string().optional(),
  /** The input that caused it. Absent if the page sent it as it loaded. */
  control: z
    .object({ verb: z.string(), key: z.string().optional(), role: z.string(), name: z.string() })
    .optional(),
});
export type ChangeKind = z.infer<typeof kindSchema>;

export const KIND_ANSWERS = ['allowed', 'harmless', 'ask'] as const;
export const kindRuleSchema = kindSchema.extend({ answer: z.enum(KIND_ANSWERS) });
export type KindRule = z.infer<typeof kindRuleSchema>;

export function keyOfEndpoint({ method, path, operation }: Endpoint): string {
  return JSON.stringify([method, path, operation]);
}

export function keyOfKind(kind: ChangeKind): string {
  const { verb, key, role, name } = kind.control ?? {};
  return JSON.stringify([kind.site, keyOfEndpoint(kind), verb, key, role, name]);
}

export const isSameKind = (kind: ChangeKind, other: ChangeKind): boolean =>
  keyOfKind(kind) === keyOfKind(other);
