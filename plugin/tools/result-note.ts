import { z } from 'zod';

export const resultNoteSchema = z.object({
  /** For the person, on the result's card. */
  title: z.string(),
  /** Absent for a result that must stay. */
  stub: z.string().optional(),
  /** Present when it has a view that diffs build on. */
  view: z.object({ tab: z.string(), isFull: z.boolean() }).optional(),
});
export type ResultNote = z.infer<typeof resultNoteSchema>;
