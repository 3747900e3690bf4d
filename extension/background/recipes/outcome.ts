// How a run has ended: what it made, what effect it had, and where it stopped.
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { changesPage, isCheck, type Plan } from '../../../bridge/protocol/recipes/plan.ts';
import type { RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';
import type { Call } from '../access/call.ts';
import type { StepRunner } from '../act/step-runner.ts';
import { logFailure } from '../page/call-log.ts';
import type { LoopRun } from './loop.ts';
import { completedSteps, noteFailure, outputsOf, type Place, type StepFile } from './report.ts';
import { needsSignIn } from './sign-in.ts';

export type RunArgs = OperationArgs<'recipe.run'>;
export type RunResult = OperationResult<'recipe.run'>;

export class RunOutcome {
  readonly report: RecipeReport = {
    executionStatus: 'completed',
    validationStatus: 'not_checked',
    completedSteps: [],
    effects: 'none',
    outputs: [],
  };
  readonly loops: LoopRun[] = [];
  /** How many downloads the session had begun before. */
  readonly begunBefore: number;
  scriptResult: { value: unknown } | undefined;
  /** It is opening an address that reads like a command, which the site may have had although no page comes. */
  isCommanding = false;
  readonly #args: RunArgs;
  readonly #call: Call;
  readonly #plan: Plan;
  readonly #runner: StepRunner;
  readonly #files: StepFile[] = [];

  constructor(args: RunArgs, call: Call, plan: Plan, runner: StepRunner) {
    this.#args = args;
    this.#call = call;
    this.#plan = plan;
    this.#runner = runner;
    this.begunBefore = call.session.downloads.begun;
  }

  /** Those that have ended since the last time become outputs of that step. */
  takeDownloads(number: number): Download[] {
    const downloads = this.#call.session.downloads.report(this.begunBefore);
    for (const download of downloads) {
      if (download.state === 'complete' && !this.#args.isRehearsal) {
        this.#files.push({ number, download });
      }
    }
    return downloads;
  }

  gatherOutputs(): RecipeReport['outputs'] {
    const fromScript = this.scriptResult
      ? [{ step: 1, action: 'userscript', name: 'result', ...this.scriptResult }]
      : [];
    return (this.report.outputs = [
      ...fromScript,
      ...outputsOf(this.#plan, this.#runner.ran, this.#files, this.loops),
    ]);
  }

  stopRehearsal(): void {
    const { current, ran } = this.#runner;
    const sender = [...ran, ...(current ? [current] : [])].findLast(
      ({ step }) => changesPage(step) || step.type === 'goto',
    );
    this.report.rehearsal = {
      step: sender?.number ?? 0,
      unsent: this.#call.session.changeLog.unsent,
    };
    this.#call.session.noteDoing(undefined);
    this.gatherOutputs();
  }

  /** Returns the error as it is reported. `lastNumber` is the step that its last downloads belong to. */
  async fail(thrown: BrowserError, place: Place, lastNumber: number): Promise<BrowserError> {
    const { recipe, inputs } = this.#args;
    const [call, { report }] = [this.#call, this];
    const { current, lastTried, lastPage } = this.#runner;
    const isUnmet = isCheck(place) && thrown.code === 'DEADLINE' && !call.signal.aborted;
    const error = isUnmet ? new BrowserError('VALIDATION_FAILED', thrown.message) : thrown;
    // Such an error comes from a step that had begun, and may have had a part of its effect.
    if (current && changesPage(current.step) && error.code === 'ACTION_FAILED') {
      report.effects = 'observed';
    }
    if (this.isCommanding && hasCode(error, 'DEADLINE', 'NAVIGATION_FAILED', 'CANCELLED')) {
      report.effects = 'unknown';
    }
    const secrets = inputSpecsOf(recipe).flatMap(
      ({ name, secret }) => (secret && String(inputs[name] ?? '')) || [],
    );
    noteFailure(report, place, error, secrets);
    logFailure(call, error, lastTried);
    this.takeDownloads(lastNumber);
    this.gatherOutputs();
    call.session.downloads.cancel(error, this.begunBefore);
    if (report.failedStep && (await needsSignIn(call, recipe, lastPage, place, error))) {
      report.failedStep.needsSignIn = true;
    }
    return error;
  }

  finish(): RunResult {
    const [{ report }, { ran }] = [this, this.#runner];
    if (report.effects === 'none' && ran.some(({ step }) => changesPage(step))) {
      report.effects = 'observed';
    }
    if (this.#args.isRehearsal) report.effects = 'none';
    if (this.loops.length > 0) report.loops = this.loops.map((loop) => loop.report);
    report.completedSteps = this.scriptResult
      ? [{ step: 1, action: 'userscript', ok: true, output: 0 }]
      : completedSteps(this.#plan, ran, report);
    const shots = ran.flatMap(({ output }) => (output && 'shot' in output ? [output.shot] : []));
    return { report, shots, files: this.#files.map(({ download }) => download) };
  }
}
