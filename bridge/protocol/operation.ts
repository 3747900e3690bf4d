import { z } from 'zod';
import type { Level } from './access.ts';
import { timeoutSchema } from './steps.ts';

export const tabSchema = z.string().min(1).max(40);

export const pageShape = {
  tab: tabSchema.optional(),
  timeoutMs: timeoutSchema.optional(),
  since: z.string().max(80).optional(),
};
export type PageArgs = z.infer<z.ZodObject<typeof pageShape>>;

/**
 * Whose grant the gate checks before the handler runs: the site of the `url` argument, of the
 * tab's page, or of the history entry at `delta`. A `session` operation reaches no page.
 */
export type Subject = 'url' | 'page' | 'history' | 'session';

export interface Operation<
  Args extends z.ZodType = z.ZodType,
  Result extends z.ZodType = z.ZodType,
  Of extends Subject = Subject,
> {
  subject: Of;
  /** It works in a new tab, and leaves the session's others alone. */
  inOwnTab?: true;
  /** It unloads the tab's page, which in a shared tab needs `act`. */
  leavesPage?: true;
  /** Whether running it twice could differ from running it once. */
  changing: boolean;
  args: Args;
  result: Result;
  level(args: z.infer<Args>): Level;
}

export function operation<Args extends z.ZodType, Result extends z.ZodType, Of extends Subject>(
  definition: Operation<Args, Result, Of>,
): Operation<Args, Result, Of> {
  return definition;
}

export const read = (): Level => 'read';
