import { z } from 'zod';
import { BrowserError, type FailureDetails } from '../../../bridge/protocol/errors.ts';
import { OPERATIONS } from '../../../bridge/protocol/operations.ts';
import type { BatchResult } from '../../../bridge/protocol/results.ts';
import { BATCH_STEP_TYPES, MAX_STEPS, stepSchemaOf } from '../../../bridge/protocol/steps.ts';
import { recipesToMention } from '../automation/status.ts';
import type { ActionContext } from '../shared/action.ts';
import { address } from '../shared/address.ts';
import { awaitCoolSite } from '../shared/cooling.ts';
import { withFilesSent } from '../shared/uploads.ts';

export const batchArgs = OPERATIONS['page.act'].args.extend({
  steps: z
    .array(
      stepSchemaOf(BATCH_STEP_TYPES, (type): z.ZodRawShape =>
        type === 'goto' ? { url: address } : {},
      ),
    )
    .min(1)
    .max(MAX_STEPS),
});
export type BatchArgs = z.infer<typeof batchArgs>;

/** The usual advice, to make the same call again, would run those steps twice, and a goto would drop the card. */
function hintAfter({ steps = [], failedStep }: FailureDetails): string | undefined {
  if (steps.every(({ type }) => type === 'scroll' || type === 'wait')) return undefined;
  const rest =
    failedStep === undefined
      ? 'Once they have answered, look at the page.'
      : `Call again with only the steps from ${failedStep} on.`;
  return `Tell the user that you wait for them in Chrome's side panel. Do not repeat what ran. ${rest}`;
}

/** Names the active recipes of the sites that the batch has opened. */
async function mentionRecipes(
  { steps = [], observation }: Partial<BatchResult>,
  context: ActionContext,
): Promise<void> {
  if (!observation) return;
  const ids: string[] = [];
  for (const { url } of steps) if (url) ids.push(...((await recipesToMention(url, context)) ?? []));
  if (ids.length > 0) observation.recipes = ids;
}

export async function sendBatch(args: BatchArgs, context: ActionContext): Promise<BatchResult> {
  for (const step of args.steps) if (step.type === 'goto') await awaitCoolSite(step.url, context);
  const steps = await withFilesSent(args.steps, context);
  try {
    const result = await context.call('page.act', { ...args, steps });
    await mentionRecipes(result, context);
    return result;
  } catch (thrown) {
    const error = BrowserError.from(thrown);
    await mentionRecipes(error.details, context);
    const hint =
      error.code === 'APPROVAL_PENDING' && !error.details.isHeld && hintAfter(error.details);
    throw hint ? error.with({ hint }) : error;
  }
}
