import { z } from 'zod';

export const entrySchema = z.object({
  format: z.literal(2),
  recipe: z.string(),
  key: z.string(),
  line: z.number(),
  /** `failed` had no effect, and is tried again. `doubtful` may have had one, and is not. */
  state: z.enum(['waiting', 'started', 'done', 'failed', 'doubtful']),
  /** Its inputs, less the secret ones. */
  row: z.string().optional(),
  /** The person has confirmed that the table no longer holds it. */
  isRemoved: z.boolean().optional(),
  outputs: z.unknown().optional(),
  error: z.string().optional(),
  at: z.string(),
});
export type ReportEntry = z.infer<typeof entrySchema>;
export type NewEntry = Omit<ReportEntry, 'format' | 'at'>;

export const CUT_LINE = 'Its line in the report is cut short.';

export function stamped(fields: NewEntry): ReportEntry {
  return { format: 2, ...fields, at: new Date().toISOString() };
}

/** What has become of each row of a table. The command line keeps it in a file, and the extension in its database. */
export interface RowReport {
  /** By the row's key. */
  readonly latest: Map<string, ReportEntry>;
  /** Its last line is cut short, and nothing tells which row that was about. */
  readonly hasUnknownCut: boolean;
  /** Gives entries other keys. Like `note`, it reaches the disk with the next `add`. */
  rename(keys: Map<string, string>): void;
  note(fields: NewEntry): void;
  /** Resolves once they are on disk. */
  add(...fields: NewEntry[]): Promise<void>;
}
