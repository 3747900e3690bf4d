import { REFUSAL_CODES } from '../../../bridge/protocol/error-codes.ts';
import { type BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import type { Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import type { Call } from '../access/call.ts';
import { framesOf } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';

/** It asks nobody, and is false for a page that cannot be read. */
export async function asksToSignIn(page: ReadablePage): Promise<boolean> {
  try {
    if (page.tab.activity.dialog) return false;
    const [main] = await framesOf(page);
    return (await main.ask('httpStatus', {})) === 401 || (await main.ask('asksToSignIn', {}));
  } catch {
    return false;
  }
}

/** A site that sends its visitor elsewhere as it opens is nearly always sending them to sign in. */
export async function needsSignIn(
  { session, id, signal }: Call,
  recipe: Recipe,
  page: ReadablePage | undefined,
  failedStep: { index: number },
  error: BrowserError,
): Promise<boolean> {
  if (signal.aborted) return false;
  const hasAsked = session.tabs.some(({ use }) => use?.call.id === id);
  if (
    failedStep.index === 0 &&
    hasAsked &&
    hasCode(error, 'POLICY_DENIED', 'APPROVAL_UNAVAILABLE')
  ) {
    return true;
  }
  const hasPassword = inputSpecsOf(recipe).some(({ secret }) => secret);
  return (
    page !== undefined && !hasPassword && !hasCode(error, ...REFUSAL_CODES) && asksToSignIn(page)
  );
}
