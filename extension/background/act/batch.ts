import { REFUSAL_CODES } from '../../../bridge/protocol/error-codes.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { BatchResult, Observation, StepReport } from '../../../bridge/protocol/results.ts';
import {
  type Expectation,
  levelOfSteps,
  type Step,
  STEPS,
} from '../../../bridge/protocol/steps.ts';
import type { PageCall } from '../access/call.ts';
import { awaitTurn } from '../access/turn.ts';
import { dialogIsOpen } from '../debugger/page-activity.ts';
import { observe } from '../observe/observe.ts';
import { attachIfPossible, requirePage } from '../page/admission.ts';
import { logStep } from '../page/call-log.ts';
import { withFocusShield } from '../page/focus-shield.ts';
import { framesOf } from '../page/frames.ts';
import { poll } from '../page/polling.ts';
import { settle } from '../page/settle.ts';
import { ReadBack } from './read-back.ts';
import { runStep } from './run-step.ts';
import { isAtUrl, showsText } from './wait.ts';

const EXPECT_TIMEOUT_MS = 5000;

/** One run of some steps, with what is known so far. */
class Batch {
  readonly reports: StepReport[] = [];
  busy = false;
  /** Counted from 1. Undefined once every step has run. */
  currentStep: number | undefined;
  readonly #call: PageCall;
  readonly #readBack = new ReadBack();
  #unsettled: { since: number; frameId: number } | undefined;

  constructor(call: PageCall) {
    this.#call = call;
  }

  async run(steps: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      this.currentStep = index + 1;
      const isEntry = STEPS[step.type].setsValue;
      const followsEntry = STEPS[steps[index - 1]?.type ?? 'fill'].setsValue;
      if (!isEntry || !followsEntry || this.#call.tab.activity.navigation) await this.#catchUp();
      await this.#runStep(step, index + 1);
    }
    this.currentStep = undefined;
    await this.#catchUp();
  }

  async #runStep(step: Step, number: number): Promise<void> {
    const { tab } = this.#call;
    if (tab.activity.dialog && step.type !== 'dialog') throw dialogIsOpen();
    await awaitTurn(this.#call);
    tab.session.noteDoing({ deed: step.type });
    if (number > 1) await requirePage(this.#call, STEPS[step.type].level);
    const since = this.#unsettled?.since ?? Date.now();
    tab.activity.picker = undefined;
    const {
      report,
      target,
      writes = [],
    } = await runStep(this.#call, step, async () => {
      this.#unsettled = { since, frameId: 0 };
      this.#readBack.repeatLast();
      await this.#catchUp();
    });
    report.locator = target?.info.locator;
    if (target?.info.isSecret) report.isSecret = true;
    this.reports.push(report);
    logStep(tab.session, report, target?.frame.url ?? tab.lastUrl);
    // A step that got real input through leaves the next one its own tries.
    if (!report.untrusted) tab.evictions = 0;
    if (writes.length === 0 && step.type !== 'dialog' && !tab.activity.dialog) {
      this.#readBack.forgetLast();
    }
    this.#unsettled = { since, frameId: target?.frame.frameId ?? 0 };
    if (writes.length > 0 || step.type === 'upload') tab.record.hasInput = true;
    for (const write of writes) this.#readBack.add({ ...write, report, step: number });
  }

  async #catchUp(): Promise<void> {
    if (!this.#unsettled) return;
    const { since, frameId } = this.#unsettled;
    this.#unsettled = undefined;
    await attachIfPossible(this.#call);
    this.busy = !(await settle(this.#call, since, frameId));
    const last = this.reports.at(-1);
    if (last && this.#call.tab.activity.picker) {
      last.detail = 'it asks for a file: use upload on it';
    }
    await this.#readBack.verify(this.#call);
  }

  observe(): Promise<Observation> {
    const acted = this.reports.length > 0;
    return observe(this.#call, {
      busy: this.busy,
      acted,
      reserved: JSON.stringify(this.reports, ['type', 'target', 'detail', 'verified', 'untrusted'])
        .length,
    });
  }
}

async function awaitExpectation(call: PageCall, { text, url }: Expectation): Promise<void> {
  let unmet = '';
  const met = await poll(call, call.timeoutMs ?? EXPECT_TIMEOUT_MS, async () => {
    if (url !== undefined && !(await isAtUrl(call, url))) {
      unmet = `the URL does not match ${JSON.stringify(url)}`;
    } else if (text !== undefined && !(await showsText(call, text))) {
      unmet = `the page does not show ${JSON.stringify(text)}`;
    } else return true;
    return undefined;
  });
  if (!met) throw new BrowserError('POSTCONDITION_FAILED', `Every step ran, but ${unmet}.`);
}

/** A failure comes with the page as it is now, when that can be had without asking anyone. */
async function observationAfter(
  call: PageCall,
  batch: Batch,
  error: BrowserError,
): Promise<Observation | undefined> {
  const isAboutAccess = hasCode(error, ...REFUSAL_CODES);
  if (call.signal.aborted || (isAboutAccess && batch.reports.length === 0)) return undefined;
  try {
    const isReadable = call.tab.activity.dialog
      ? !isAboutAccess
      : (await framesOf(call))[0].isReadable;
    return isReadable ? await batch.observe() : undefined;
  } catch {
    return undefined;
  }
}

export async function runBatch(
  { steps, expect }: OperationArgs<'page.act'>,
  call: PageCall,
): Promise<BatchResult> {
  const batch = new Batch(call);
  const { activity } = call.tab;
  const { downloads, staged } = call.session;
  const begunBefore = downloads.begun;
  try {
    activity.takeRefusal();
    const textWasThereBefore =
      expect?.text !== undefined && !activity.dialog && (await showsText(call, expect.text));
    const isInput = levelOfSteps(steps) === 'act';
    await (isInput ? withFocusShield(call, () => batch.run(steps)) : batch.run(steps));
    await downloads.waitFor(call, begunBefore);
    if (expect) await awaitExpectation(call, expect);
    return {
      steps: batch.reports,
      expectation: expect && { met: true, textWasThereBefore },
      observation: await batch.observe(),
    };
  } catch (thrown) {
    // A sign-in popup closes itself at its last click.
    if (call.tab.closed.aborted && batch.currentStep === undefined && !expect) {
      return { steps: batch.reports };
    }
    const error = BrowserError.from(thrown);
    const observation = await observationAfter(call, batch, error);
    throw error.with({
      steps: batch.reports,
      failedStep: error.details.failedStep ?? batch.currentStep,

      observation,
    });
  } finally {
    staged.drop(steps.flatMap((step) => (step.type === 'upload' ? step.files : [])));
  }
}
