// It runs here, and not in the plugin, so that what the person approved is known to be what runs.
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import {
  addressesIn,
  digestOfInputs,
  inputSpecsOf,
  withInputs,
} from '../../../bridge/protocol/recipes/inputs.ts';
import { finishOutputs } from '../../../bridge/protocol/recipes/outputs.ts';
import { isCheck, isChecked, type Plan, planOf } from '../../../bridge/protocol/recipes/plan.ts';
import {
  hashOfRecipe,
  type Inputs,
  type Recipe,
  type RecipeReport,
} from '../../../bridge/protocol/recipes/schema.ts';
import { parseAddress, siteOf } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import type { Call } from '../access/call.ts';
import { type RunHooks, StepRunner } from '../act/step-runner.ts';
import type { NumberedStep } from '../act/step.ts';
import { runScript } from '../input/run-script.ts';
import { logFailure, logStep } from '../page/call-log.ts';
import { framesOf } from '../page/frames.ts';
import { type Landing, landingOf } from '../page/landing.ts';
import type { RecipeScope } from '../sessions/call-state.ts';
import {
  changesPage,
  completedSteps,
  noteFailure,
  outputsOf,
  type Place,
  type StepFile,
} from './report.ts';

type Args = OperationArgs<'recipe.run'>;
type Result = OperationResult<'recipe.run'>;

const OPENING: Place = { index: 0, action: 'open' };
const USERSCRIPT: Place = { index: 1, action: 'userscript' };

class RecipeRun implements RunHooks {
  readonly #args: Args;
  readonly #call: Call;
  readonly #plan: Plan;
  readonly #runner: StepRunner;
  readonly #report: RecipeReport = {
    executionStatus: 'completed',
    validationStatus: 'not_checked',
    completedSteps: [],
    effects: 'none',
    outputs: [],
  };
  readonly #files: StepFile[] = [];
  /** How many downloads the session had begun before. */
  readonly #begunBefore: number;
  /** Set while no step of the plan is at work. */
  #place: Place | undefined = OPENING;
  #scriptResult: { value: unknown } | undefined;
  /** The site that it started on. */
  #home: string | undefined;
  #openedAt = 0;
  constructor(args: Args, call: Call, plan: Plan) {
    this.#args = args;
    this.#call = call;
    this.#plan = plan;
    this.#begunBefore = call.session.downloads.begun;
    // With no URL of its own, it stays in the tab that it finds, even one that the person has shared.
    const tab = args.tab ?? (plan.url ? undefined : call.session.currentTab?.name);
    this.#runner = new StepRunner(call, { tab }, this);
  }

  async run(): Promise<Result> {
    const runner = this.#runner;
    const report = this.#report;
    let ending: Pick<Result, 'observation' | 'hint' | 'isHeld'>;
    try {
      await this.#runSteps();
      // Every step has run, so a page that cannot be shown is no failure.
      ending = { observation: await runner.observe().catch(() => undefined) };
    } catch (thrown) {
      const error = this.#fail(BrowserError.from(thrown));
      ending = {
        observation: await runner.observeAfter(error),
        hint: error.details.hint,
        isHeld: error.details.isHeld,
      };
    }
    if (report.effects === 'none' && runner.ran.some(({ step }) => changesPage(step))) {
      report.effects = 'observed';
    }
    report.completedSteps = this.#scriptResult
      ? [{ step: 1, action: 'userscript', ok: true, output: 0 }]
      : completedSteps(this.#plan, runner.ran, report);
    const shots = runner.ran.flatMap(({ output }) =>
      output && 'shot' in output ? [output.shot] : [],
    );
    return { report, shots, files: this.#files.map(({ download }) => download), ...ending };
  }

  async beforeGoto(url: string): Promise<void> {
    if (this.#home) this.#assertAtHome(url);
    await this.#awaitChanges();
    await sleep(this.#openedAt + (this.#args.paceMs ?? 0) - Date.now(), this.#call.signal);
    this.#openedAt = Date.now();
    if (this.#runner.isTabClosed) {
      throw new BrowserError(
        'TARGET_CLOSED',
        "The recipe's tab was closed, or taken back by the user.",
      );
    }
  }

  afterGoto({ url, httpStatus }: Landing, askedUrl: string): void {
    if (isRateLimited(httpStatus)) {
      throw new BrowserError('LIMIT_EXCEEDED', `The site answered HTTP ${httpStatus}.`, {
        hint: 'Run it again later.',
      });
    }
    if (gradeOfAddress(askedUrl)) this.#report.effects = 'observed';
    this.#assertAtHome(url);
  }

  /** A step fails if it led to no page, or if a download that it began fails. A download that ends well is its output. */
  async afterSettling(): Promise<void> {
    await this.#runner.assertLoaded();
    // A check could pass on what the page shows of a save that has failed.
    const next = this.#plan.moves.find(({ index }) => index === this.#runner.next?.number);
    if (next && isCheck(next)) await this.#awaitChanges();
    const { downloads } = this.#call.session;
    if (downloads.begun === this.#begunBefore) return;
    const isOver = await downloads.waitForEnd(this.#call, this.#begunBefore);
    const failed = this.#takeDownloads().find(({ state }) => state === 'failed');
    if (failed) {
      throw new BrowserError(
        failed.code ?? 'ACTION_FAILED',
        `Its download failed. ${failed.problem}`,
      );
    }
    if (!isOver) {
      throw new BrowserError('DEADLINE', 'Its download did not end in time, and was broken off.');
    }
  }

  async #awaitChanges(): Promise<void> {
    await this.#runner.awaitChanges(Infinity);
    this.#runner.changes.assertSucceeded();
  }

  async #runSteps(): Promise<void> {
    const { url, moves } = this.#plan;
    const { recipe } = this.#args;
    const opening: NumberedStep[] = url
      ? [{ step: { type: 'goto', url }, number: OPENING.index }]
      : [];
    const rest = moves.flatMap(({ steps, index }) =>
      steps.map((step) => ({ step, number: index })),
    );
    const isRejoined =
      !recipe.source && this.#runner.rejoin([...opening, ...rest].map(({ step }) => step));
    if (!isRejoined) this.#call.session.changeLog.recipeChanges = [];
    if (url) await this.#runner.run(opening);
    if (!url || isRejoined) {
      this.#assertAtHome(url ?? (await landingOf(await this.#runner.page('read'))).url);
    }
    if (recipe.source) await this.#runScript(recipe.source);
    else this.#place = undefined;
    await this.#runner.run(rest);
    await this.#awaitChanges();

    this.#place = { index: (recipe.steps?.length ?? 1) + 1, action: 'postcondition' };
    finishOutputs(recipe, this.#gatherOutputs());
    if (isChecked(recipe, this.#plan)) this.#report.validationStatus = 'passed';
  }

  async #runScript(source: string): Promise<void> {
    const { recipe, form = 'body' } = this.#args;
    const given = this.#plan.inputs;
    this.#place = USERSCRIPT;
    const typed = inputSpecsOf(recipe).map(({ name, type }) => [
      name,
      type === 'number' && given.get(name) ? Number(given.get(name)) : given.get(name),
    ]);
    const script = {
      source,
      form,
      isUserscript: true,
      inputs: Object.fromEntries(typed) as Inputs,
    };
    this.#call.session.noteDoing({ deed: 'script' });
    const page = await this.#runner.page('script');
    const [main] = await framesOf(page);
    const { json = 'null', startedAt } = await runScript(page, main, script).catch(
      (error: unknown) => {
        if (hasCode(error, 'ACTION_FAILED', 'LIMIT_EXCEEDED')) this.#report.effects = 'unknown';
        throw error;
      },
    );
    logStep(page, { type: 'script' }, main.url);
    this.#report.effects = 'observed';
    this.#scriptResult = { value: JSON.parse(json) };
    this.#runner.noteChange(startedAt);
    await this.#runner.run([]);
  }

  #assertAtHome(url: string): void {
    const { domains } = this.#args.recipe;
    this.#home ??= siteOf(url);
    if (domains ? isRecipeSite(domains, url) : siteOf(url) === this.#home) return;
    throw new BrowserError('POLICY_DENIED', `${siteOf(url)} is outside the recipe's domains.`, {
      hint: 'If the site led there, a sign-in may be needed. Otherwise add it to the domains.',
    });
  }

  #takeDownloads(): Download[] {
    const downloads = this.#call.session.downloads.report(this.#begunBefore);
    const { index: number } = this.#placeOf(undefined);
    for (const download of downloads) {
      if (download.state === 'complete') this.#files.push({ number, download });
    }
    return downloads;
  }

  #gatherOutputs(): RecipeReport['outputs'] {
    const fromScript = this.#scriptResult
      ? [{ step: 1, action: 'userscript', name: 'result', ...this.#scriptResult }]
      : [];
    return (this.#report.outputs = [...fromScript, ...outputsOf(this.#runner.ran, this.#files)]);
  }

  /** With no number, the step that is under way, or else the one that ran last. */
  #placeOf(number: number | undefined): Place {
    const index = number ?? (this.#runner.current ?? this.#runner.ran.at(-1))?.number;
    return this.#place ?? this.#plan.moves.find((move) => move.index === index) ?? OPENING;
  }

  #fail(thrown: BrowserError): BrowserError {
    const { recipe, inputs } = this.#args;
    const place = this.#placeOf(thrown.details.failedStep);
    const isUnmet = isCheck(place) && thrown.code === 'DEADLINE' && !this.#call.signal.aborted;
    const error = isUnmet ? new BrowserError('VALIDATION_FAILED', thrown.message) : thrown;
    const { current } = this.#runner;
    // Such an error comes from a step that had begun, and may have had a part of its effect.
    if (current && changesPage(current.step) && error.code === 'ACTION_FAILED') {
      this.#report.effects = 'observed';
    }
    const secrets = inputSpecsOf(recipe).flatMap(
      ({ name, secret }) => (secret && String(inputs[name] ?? '')) || [],
    );
    noteFailure(this.#report, place, error, secrets);
    logFailure(this.#call, error, this.#runner.lastTried);
    this.#takeDownloads();
    this.#gatherOutputs();
    this.#call.session.downloads.cancel(error, this.#begunBefore);
    return error;
  }
}

/** An input must not make a command of an address that the person approved as a page. */
function keepsItsAddresses(recipe: Recipe, { inputs }: Plan): boolean {
  const neutral = new Map([...inputs.keys()].map((name) => [name, '0']));
  const consequenceWith = (values: Plan['inputs'], address: string): unknown =>
    gradeOfAddress(parseAddress(withInputs(address, values, 'url'))?.href ?? '');
  return addressesIn(recipe).every(
    (each) => consequenceWith(inputs, each) === consequenceWith(neutral, each),
  );
}

export async function runRecipe(args: Args, call: Call): Promise<Result> {
  const { recipe, inputs, url, activation } = args;
  const { recipeApprovals } = call.stores;
  const plan = planOf(recipe, inputs, url);
  const hash = await hashOfRecipe(recipe);
  const isAsApproved = (url === undefined || url === recipe.url) && keepsItsAddresses(recipe, plan);
  const approval = isAsApproved ? recipeApprovals.unattendedEntry(hash) : undefined;
  const scope: RecipeScope = {
    variables: inputSpecsOf(recipe).flatMap(({ name, secret }) =>
      secret ? [] : (plan.inputs.get(name) ?? []),
    ),
    isRelaxed:
      args.isRelaxed && call.stores.settings.launch !== undefined && !call.session.requestedMode,
    unattended: approval && { sites: recipe.domains ?? [], changes: approval.changes },
  };
  const name = recipeApprovals.entries.find((entry) => entry.hash === hash)?.name;
  call.stores.tasks.addStep(call.session, { deed: 'recipe', subject: name ?? activation?.name });
  const result = await new RecipeRun(args, { ...call, recipe: scope }, plan).run();
  if (activation) {
    const isPass = !result.report.failedStep && (!recipe.steps || isChecked(recipe, plan));
    await recipeApprovals.noteTest(
      activation,
      recipe,
      hash,
      isPass ? await digestOfInputs(recipe, inputs) : undefined,
    );
  }
  if (!result.report.failedStep) {
    await recipeApprovals.noteChanges(hash, call.session.changeLog.recipeChanges);
  }
  return result;
}
