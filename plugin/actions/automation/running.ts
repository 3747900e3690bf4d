import { z } from 'zod';
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import {
  allMoves,
  filesIn,
  type Plan,
  planOf,
  stepsIn,
} from '../../../bridge/protocol/recipes/plan.ts';
import {
  type RecipeReport,
  recipeReportSchema,
  type RowMark,
} from '../../../bridge/protocol/recipes/schema.ts';
import { observationSchema } from '../../../bridge/protocol/results.ts';
import { saveExport, saveTemporary } from '../../files/output.ts';
import { policyOf } from '../../policy/overrides.ts';
import { withRowMarks } from '../../recipes/row-marks.ts';
import { readSource } from '../../recipes/script-source.ts';
import type { ActionContext } from '../shared/action.ts';
import { sendFiles } from '../shared/uploads.ts';
import { isPreviewed } from './outputs.ts';

/** The usual deadline suits a few steps. A recipe gets this much more for each that it may run. */
const STEP_ALLOWANCE_MS = 5000;

export const runSchema = recipeReportSchema.extend({
  observation: observationSchema.optional(),
  /** A file with the outputs, when they are too long to show. */
  path: z.string().optional(),
});
export type RunResult = z.infer<typeof runSchema>;

function allowanceFor({ moves }: Plan): number {
  const counts = moves.map(({ loop }) => (loop ? loop.max * loop.moves.length + loop.maxPages : 1));
  return counts.reduce((sum, count) => sum + count, 0) * STEP_ALLOWANCE_MS;
}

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
  const start = plan.url ?? stepsIn(plan.moves).find((step) => step.type === 'goto')?.url;
  const form = recipe.source === undefined ? undefined : readSource(recipe.source).form;
  context.allowMore(allowanceFor(plan));
  const sent = {
    ...args,
    form,
    files: [...(await sendFiles(filesIn(plan), context))],
    isRelaxed: context.isRun,
    paceMs: policyOf(config).usagePolicy.minDelayMs,
  };
  const run = (
    rowMarks?: RowMark[],
    onRowMark?: (mark: RowMark) => void,
  ): Promise<OperationResult<'recipe.run'>> =>
    call('recipe.run', { ...sent, rowMarks }, { onRowMark });
  const keepsMarks =
    config.browser !== 'own' && allMoves(plan.moves).some(({ loop }) => loop?.onlyNew);
  const send = (): ReturnType<typeof run> => (keepsMarks ? withRowMarks(recipe, run) : run());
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
  const { index, action, errorCode, message, candidates, needsSignIn, row } = failedStep;
  const place = ['open', 'postcondition'].includes(action)
    ? `At its ${action === 'open' ? 'start' : action}`
    : `Step ${index} (${action})`;
  throw new BrowserError(
    errorCode,
    `${place}: ${message}${needsSignIn ? ' The site seems to want a sign-in.' : ''}`,
    {
      pageSays: row === undefined ? undefined : `Row: ${row}`,
      report,
      candidates,
      observation,
      failedStep: index,
      outcomeUnknown: effects === 'unknown',
      isHeld,
      hint: isHeld ? hint : hintAfter(report, hint),
    },
  );
}
