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

/** How the panel's activity log words an operation. */
export type OperationActivity =
  'open' | 'read' | 'screenshot' | 'close' | 'restore' | 'download' | 'inspect' | 'script' | 'ask';

export interface Operation<
  Args extends z.ZodType = z.ZodType,
  Result extends z.ZodType = z.ZodType,
  Page extends Level | undefined = Level | undefined,
> {
  /** The gate hands the handler the tab's page, granted at this level. Without it, the handler has to ask the gate for one. */
  page?: Page;
  /** Whether running it twice could differ from running it once. */
  changing: boolean;
  /** Absent for one that is logged step by step, or not at all. */
  activity?: OperationActivity;
  args: Args;
  result: Result;
}

export function operation<
  Args extends z.ZodType,
  Result extends z.ZodType,
  Page extends Level | undefined = undefined,
>(definition: Operation<Args, Result, Page>): Operation<Args, Result, NoInfer<Page>> {
  return definition;
}
