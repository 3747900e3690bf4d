import { z } from 'zod';

export const resultNoteSchema = z.object({
  /** For the person, on the result's card. */
  title: z.string(),
  hasFailed: z.boolean().optional(),
  /** A note from before this field was stored gets a number above any ref that it is likely to hold. */
  highestRef: z.number().default(99_999),
  /** Absent for a result that must stay. */
  stub: z.string().optional(),
  /** Present when it has a view that diffs build on. */
  view: z.object({ tab: z.string(), isFull: z.boolean() }).optional(),
});
export type ResultNote = z.infer<typeof resultNoteSchema>;
