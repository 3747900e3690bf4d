import { z } from 'zod';

/**
 * `held` waits for the person, and `withheld` was never sent. `pending` has no answer yet. `sent` has
 * none that can be seen, as with a socket's message. `unknown` was broken off before its answer.
 */
const changeStateSchema = z.enum([
  'held',
  'withheld',
  'pending',
  'sent',
  'accepted',
  'failed',
  'unknown',
]);

/** What a page has sent, or tried to send, because of the agent's input. */
export const changeReportSchema = z.object({
  tab: z.string(),
  method: z.string(),
  /** It starts with a host if that is not the page's own. */
  path: z.string(),
  operation: z.string().optional(),
  state: changeStateSchema,
  /** After any redirects. */
  status: z.number().optional(),
  problem: z.string().optional(),
  /** A later change has done its work, as a retry does. */
  isRedone: z.boolean().optional(),
  /** The text that was last entered in an editor is not to be seen in it, nor in any other change since. */
  lacksEditorText: z.boolean().optional(),
  /** How many such changes this stands for, if more than one. */
  count: z.number().optional(),
});
export type ChangeReport = z.infer<typeof changeReportSchema>;

export type Endpoint = Pick<ChangeReport, 'method' | 'path' | 'operation'>;

export function wentWell({ state }: ChangeReport): boolean {
  return state === 'sent' || state === 'accepted';
}

export function printEndpoint({ method, path, operation }: Endpoint): string {
  return [method, path, operation && `(${operation})`].filter(Boolean).join(' ');
}

export function printAnswer({ status, problem }: ChangeReport): string {
  return [status && `HTTP ${status}`, problem].filter(Boolean).join(', ');
}
