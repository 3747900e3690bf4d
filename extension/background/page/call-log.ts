import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import { printElement } from '../../../bridge/protocol/text.ts';
import type { ActivityKind } from '../../messages/activity.ts';
import type { Call } from '../access/call.ts';
import { tabUsedBy } from './hand-out.ts';

export function logStep(
  { stores, session }: Call,
  { type, element }: StepReport,
  place?: string,
): void {
  stores.tasks.addStep(session, {
    deed: type as ActivityKind,
    subject: element && printElement(element),
    place,
  });
  session.noteDoing(undefined);
}

/** Logs it as the failure of what the panel shows the session doing, or else of `deed`. */
export function logFailure(call: Call, error: unknown, deed: ActivityKind, url?: string): void {
  const { stores, session } = call;
  const doing = session.doing ?? { deed };
  const place = url ?? tabUsedBy(call)?.use?.url;
  stores.tasks.addStep(session, { ...doing, place, error: BrowserError.from(error).code });
  session.noteDoing(undefined);
}

/** Shows the work in the panel while it runs, and logs how it ended. With no `url`, its place is the call's page. */
export async function logged<T>(
  call: Call,
  deed: ActivityKind,
  url: string | undefined,
  work: () => Promise<T>,
): Promise<T> {
  call.session.noteDoing({ deed });
  try {
    const result = await work();
    logStep(call, { type: deed }, url ?? tabUsedBy(call)?.use?.url);
    return result;
  } catch (error) {
    logFailure(call, error, deed, url);
    throw error;
  }
}
