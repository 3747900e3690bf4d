import { z } from 'zod';
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { planOf } from '../../../bridge/protocol/recipes/plan.ts';
import { type RecipeReport, recipeReportSchema } from '../../../bridge/protocol/recipes/schema.ts';
import { observationSchema } from '../../../bridge/protocol/results.ts';
import { saveExport, saveTemporary } from '../../files/output.ts';
import { policyOf } from '../../policy/overrides.ts';
import { readSource } from '../../recipes/script-source.ts';
import type { ActionContext } from '../shared/action.ts';
import { isPreviewed } from './outputs.ts';

export const runSchema = recipeReportSchema.extend({
  observation: observationSchema.optional(),
  /** A file with the outputs, when they are too long to show. */
  path: z.string().optional(),
});
export type RunResult = z.infer<typeof runSchema>;

function hintAfter(
  { effects, failedStep }: RecipeReport,
  usual: string | undefined,
): string | undefined {
  if (effects === 'none') {
    return failedStep?.errorCode === 'APPROVAL_UNAVAILABLE' || !failedStep?.index
      ? usual
      : undefined;
  }
  const waiting =
    failedStep?.errorCode === 'APPROVAL_PENDING' ? "A card waits in Chrome's side panel. " : '';
  const remedy = failedStep?.errorCode === 'APPROVAL_UNAVAILABLE' ? `${usual} ` : '';
  return `${waiting}${remedy}What ran is not undone: see what it did before running the recipe again, or go on from step ${failedStep?.index} by hand.`;
}

/** Throws, with the report, unless every step ran and every check held. */
export async function runRecipe(
  args: OperationArgs<'recipe.run'>,
  context: ActionContext,
): Promise<RunResult> {
  const { call, session } = context;
  const { recipe, inputs, url } = args;
  const { config } = session.settings;
  const plan = planOf(recipe, inputs, url);
  const start =
    plan.url ?? plan.moves.flatMap(({ steps }) => steps).find((step) => step.type === 'goto')?.url;
  const form = recipe.source === undefined ? undefined : readSource(recipe.source).form;
  const send = (): Promise<OperationResult<'recipe.run'>> =>
    call('recipe.run', {
      ...args,
      form,
      isRelaxed: context.isRun,
      paceMs: policyOf(config).usagePolicy.minDelayMs,
    });
  const { report, shots, files, hint, isHeld, observation } = await (start
    ? session.rateLimiter.paced(start, context, send)
    : send());
  // The steps have run, so a file that cannot be written must not make a failure of them.
  for (const output of report.outputs.filter(({ action }) => action === 'screenshot')) {
    const { data = '', mediaType } = shots.shift()?.images[0] ?? {};
    const name = `screenshot.${mediaType === 'image/png' ? 'png' : 'jpg'}`;
    output.value = await saveExport(session, name, Buffer.from(data, 'base64')).catch(
      (error: unknown) => `Not saved. ${messageOf(error)}`,
    );
  }
  for (const output of report.outputs.filter(({ action }) => action === 'download')) {
    const { path, problem = '' } = await session.downloads.collect(files.shift() as Download);
    output.value = path ?? `Not saved. ${problem}`;
    if (path || report.failedStep) continue;
    report.failedStep = {
      index: output.step,
      action: 'download',
      errorCode: 'ACTION_FAILED',
      message: problem,
    };
    report.executionStatus = 'failed';
  }
  const { failedStep, effects } = report;
  if (!failedStep) {
    const path = report.outputs.some(isPreviewed)
      ? await saveTemporary(session, 'outputs.json', JSON.stringify(report.outputs, null, 2)).catch(
          () => undefined,
        )
      : undefined;
    return { ...report, observation, path };
  }
  const { index, action, errorCode, message, candidates } = failedStep;
  const place = ['open', 'postcondition'].includes(action)
    ? `At its ${action === 'open' ? 'start' : action}`
    : `Step ${index} (${action})`;
  throw new BrowserError(errorCode, `${place}: ${message}`, {
    report,
    candidates,
    observation,
    failedStep: index,
    outcomeUnknown: effects === 'unknown',
    isHeld,
    hint: isHeld ? hint : hintAfter(report, hint),
  });
}
