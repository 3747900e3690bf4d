import { join } from 'node:path';
import { z } from 'zod';
import type { Settings } from '../config/config.ts';
import { readStored, writeStored } from '../files/storage.ts';

export const DAY_MS = 24 * 60 * 60_000;
export const LIMITS_FILE = 'limits.json';

const limitsSchema = z.object({
  format: z.literal(1),
  /** Whose config set them: a DSH profile, a config file, or the command line with none. */
  owner: z.string(),
  maxDays: z.number(),
  maxBytes: z.number(),
});
/** Each session's folder holds its own, so that any process can apply them and none applies its own. */
export type Limits = z.infer<typeof limitsSchema>;

export function limitsIn({ config }: Settings, owner: string): Limits {
  return { format: 1, owner, maxDays: config.evidenceMaxDays, maxBytes: config.evidenceMaxBytes };
}

export function readLimits(folder: string): Limits | undefined {
  return readStored(join(folder, LIMITS_FILE), { schema: limitsSchema });
}

export function writeLimits(folder: string, limits: Limits): Promise<void> {
  return writeStored(join(folder, LIMITS_FILE), limits);
}
