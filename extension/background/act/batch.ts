import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { BatchResult } from '../../../bridge/protocol/results.ts';
import { type Expectation, levelOfSteps } from '../../../bridge/protocol/steps.ts';
import type { Call } from '../access/call.ts';
import { awaitDownloadsOf } from '../files/downloads.ts';
import { logFailure } from '../page/call-log.ts';
import { type Landing, landingOf } from '../page/landing.ts';
import { lookAtOpener } from '../page/opener.ts';
import type { ReadablePage } from '../page/page.ts';
import { poll } from '../page/polling.ts';
import { StepRunner } from './step-runner.ts';
import { isAtUrl, showsText } from './wait.ts';

const EXPECT_TIMEOUT_MS = 5000;
const ANSWER_TIMEOUT_MS = 30_000;
/** The parts of a step's report that the plugin words. */
const WORDED_FIELDS = ['type', 'target', 'detail', 'verified', 'untrusted', 'answer'];

async function awaitExpectation(page: ReadablePage, { text, url }: Expectation): Promise<void> {
  let unmet = '';
  const met = await poll(page, page.timeoutMs ?? EXPECT_TIMEOUT_MS, async () => {
    if (url !== undefined && !(await isAtUrl(page, url))) {
      unmet = `the URL does not match ${JSON.stringify(url)}`;
    } else if (text !== undefined && !(await showsText(page, text))) {
      unmet = `the page does not show ${JSON.stringify(text)}`;
    } else return true;
    return undefined;
  });
  if (!met) throw new BrowserError('POSTCONDITION_FAILED', `Every step ran, but ${unmet}.`);
}

/** A change that has failed makes any expectation unmet, whatever the page shows. */
function assertChangesSucceeded({ changes }: StepRunner): void {
  try {
    changes.assertSucceeded({ withUntold: true });
  } catch (thrown) {
    const { message, details } = BrowserError.from(thrown);
    throw new BrowserError('POSTCONDITION_FAILED', `Every step ran, but ${message}`, details);
  }
}

function assertNoErrorPage({ httpStatus = 0 }: Landing, subject: string): void {
  if (httpStatus >= 400) {
    throw new BrowserError('NAVIGATION_FAILED', `${subject} HTTP ${httpStatus}.`, { httpStatus });
  }
}

/** The step from which the agent could go on. Going on with a goto would drop a card that the last step has raised. */
function failedStepOf({ current, next }: StepRunner): number | undefined {
  return (current ?? (next?.step.type === 'goto' ? undefined : next))?.number;
}

export async function runBatch(
  { steps, expect, find, ...args }: OperationArgs<'page.act'>,
  call: Call,
): Promise<BatchResult> {
  const { downloads, staged } = call.session;
  const begunBefore = downloads.begun;
  const awaitDownloads = (): Promise<void> =>
    awaitDownloadsOf({ ...call, timeoutMs: args.timeoutMs }, begunBefore);
  const awaitChanges = (): Promise<void> =>
    runner.awaitChanges(args.timeoutMs ?? ANSWER_TIMEOUT_MS);
  const runner: StepRunner = new StepRunner(call, args, {
    async beforeGoto() {
      if (runner.ran.length === 0 || runner.isTabClosed) return;
      await awaitDownloads();
      // Going on would hide that a save has failed.
      assertNoErrorPage(
        await landingOf(await runner.page('read')),
        'The steps before this goto ended on a page with',
      );
      await awaitChanges();
      runner.changes.assertSucceeded();
    },
    afterGoto: (landing) => assertNoErrorPage(landing, 'The site answered'),
  });
  const reserved = (): number => JSON.stringify(runner.reports, WORDED_FIELDS).length;
  const numbered = steps.map((step, index) => ({ step, number: index + 1 }));
  const onLastPage = numbered.splice(steps.findLastIndex(({ type }) => type === 'goto') + 1);

  try {
    const isRejoined = runner.rejoin(steps);
    await runner.run(numbered);
    runner.next = onLastPage[0];
    if (runner.next && !isRejoined) {
      const page = await runner.page(levelOfSteps(onLastPage.map(({ step }) => step)));
      runner.changes.textWasThereBefore =
        expect?.text !== undefined &&
        !page.tab.activity.dialog &&
        (await showsText(page, expect.text));
      if (expect?.text !== undefined) runner.changes.opener = await lookAtOpener(page, expect.text);
    }
    await runner.run(onLastPage, {
      isCheckedAgain: !expect,
      isViewNext: !expect && find === undefined,
    });
    await runner.returnToOpener();
    const { opener } = runner.changes;
    if (opener && opener.tab === runner.lastPage?.tab.name) {
      runner.changes.textWasThereBefore = opener.hadText;
    }
    await awaitDownloads();
    if (expect) {
      await awaitChanges();
      assertChangesSucceeded(runner);
      await awaitExpectation(await runner.page('read'), expect);
      // The page may have gone on to send more while it was watched.
      await awaitChanges();
      assertChangesSucceeded(runner);
    }
    return {
      steps: runner.reports,
      expectation: expect && { met: true, textWasThereBefore: runner.changes.textWasThereBefore },
      observation: await runner.observe(reserved(), find),
    };
  } catch (thrown) {
    const isDone = runner.isTabClosed && !runner.next && !expect;
    const hasOpener = await runner.returnToOpener().catch(() => false);
    if (isDone) {
      const observation = hasOpener
        ? await runner.observe(reserved()).catch(() => undefined)
        : undefined;
      return { steps: runner.reports, observation };
    }
    const error = BrowserError.from(thrown);
    logFailure(
      call,
      error,
      runner.lastTried,
      runner.current?.step.type === 'goto' ? runner.current.step.url : undefined,
    );
    throw error.with({
      steps: runner.reports,
      failedStep: error.details.failedStep ?? failedStepOf(runner),
      observation: await runner.observeAfter(error, reserved()),
    });
  } finally {
    staged.drop(steps.flatMap((step) => (step.type === 'upload' ? step.files : [])));
  }
}
