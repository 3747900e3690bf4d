// One run of a recipe, from its first page to its report.
import { REFUSAL_CODES } from '../../../bridge/protocol/error-codes.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { allSteps } from '../../../bridge/protocol/recipes/loops.ts';
import { finishOutputs } from '../../../bridge/protocol/recipes/outputs.ts';
import {
  allMoves,
  changesPage,
  isCheck,
  isChecked,
  type Loop,
  type Plan,
  type Planned,
} from '../../../bridge/protocol/recipes/plan.ts';
import type { Inputs, RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import type { Call } from '../access/call.ts';
import { RehearsalStop } from '../access/rehearsal.ts';
import { type RunHooks, StepRunner } from '../act/step-runner.ts';
import type { NumberedStep } from '../act/step.ts';
import { runScript } from '../input/run-script.ts';
import { logFailure, logStep } from '../page/call-log.ts';
import { framesOf } from '../page/frames.ts';
import { type Landing, landingOf } from '../page/landing.ts';
import { LoopRun } from './loop.ts';
import { completedSteps, noteFailure, outputsOf, type Place, type StepFile } from './report.ts';
import type { RowMarks } from './row-marks.ts';
import { asksToSignIn } from './sign-in.ts';

export type RunArgs = OperationArgs<'recipe.run'>;
export type RunResult = OperationResult<'recipe.run'>;

const numbered = (moves: Planned[]): NumberedStep[] =>
  moves.flatMap(({ steps, index }) => steps.map((step) => ({ step, number: index })));

const OPENING: Place = { index: 0, action: 'open' };
const USERSCRIPT: Place = { index: 1, action: 'userscript' };

export class RecipeRun implements RunHooks {
  readonly #args: RunArgs;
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
  readonly #moves: Planned[];
  readonly #marks: RowMarks | undefined;
  readonly #files: StepFile[] = [];
  readonly #loops: LoopRun[] = [];
  /** For each step that is to send a change, how many there had been before it. */
  readonly #dueChanges = new Map<Planned, number>();
  /** The loop that is under way. */
  #loop: LoopRun | undefined;
  /** How many downloads the session had begun before. */
  readonly #begunBefore: number;
  /** Set while no step of the plan is at work. */
  #place: Place | undefined = OPENING;
  #scriptResult: { value: unknown } | undefined;
  /** The site that it started on. */
  #home: string | undefined;
  #openedAt = 0;
  /** It is opening an address that reads like a command, which the site may have had although no page comes. */
  #isCommanding = false;

  constructor(args: RunArgs, call: Call, plan: Plan, marks: RowMarks | undefined) {
    this.#moves = allMoves(plan.moves);
    this.#marks = marks;
    this.#args = args;
    this.#call = call;
    this.#plan = plan;
    this.#begunBefore = call.session.downloads.begun;
    // With no URL of its own, it stays in the tab that it finds, even one that the person has shared.
    const tab = args.tab ?? (plan.url ? undefined : call.session.currentTab?.name);
    this.#runner = new StepRunner(call, { tab }, this);
  }

  async run(): Promise<RunResult> {
    const runner = this.#runner;
    const report = this.#report;
    const { isRehearsal } = this.#args;
    const { changeLog } = this.#call.session;
    // Only an agent looks at the page afterwards.
    const isWatched = this.#call.caller.kind === 'relay';
    let ending: Pick<RunResult, 'observation' | 'hint' | 'isHeld'> = {};
    changeLog.unsent = undefined;
    try {
      await this.#runSteps();
      if (isRehearsal) report.rehearsal = {};
      // Every step has run, so a page that cannot be shown is no failure.
      else if (isWatched) ending = { observation: await runner.observe().catch(() => undefined) };
    } catch (thrown) {
      if (isRehearsal && changeLog.unsent) this.#stopRehearsal();
      else {
        const error = this.#fail(BrowserError.from(thrown));
        await this.#noteSignIn(error);
        ending = {
          observation: isWatched ? await runner.observeAfter(error) : undefined,
          hint: error.details.hint,
          isHeld: error.details.isHeld && this.#canRejoin,
        };
      }
    }
    changeLog.unsent = undefined;
    if (report.effects === 'none' && runner.ran.some(({ step }) => changesPage(step))) {
      report.effects = 'observed';
    }
    if (isRehearsal) report.effects = 'none';
    if (this.#loops.length > 0) report.loops = this.#loops.map((loop) => loop.report);
    report.completedSteps = this.#scriptResult
      ? [{ step: 1, action: 'userscript', ok: true, output: 0 }]
      : completedSteps(this.#plan, runner.ran, report);
    const shots = runner.ran.flatMap(({ output }) =>
      output && 'shot' in output ? [output.shot] : [],
    );
    return { report, shots, files: this.#files.map(({ download }) => download), ...ending };
  }

  async beforeGoto(url?: string): Promise<void> {
    if (url && this.#home) this.#assertAtHome(url);
    await this.#awaitChanges();
    await sleep(this.#openedAt + (this.#args.paceMs ?? 0) - Date.now(), this.#call.signal);
    this.#openedAt = Date.now();
    if (this.#runner.isTabClosed) {
      throw new BrowserError(
        'TARGET_CLOSED',
        "The recipe's tab was closed, or taken back by the user.",
      );
    }
    this.#isCommanding = url !== undefined && gradeOfAddress(url) !== undefined;
  }

  afterGoto({ url, httpStatus }: Landing, askedUrl = url): void {
    if (isRateLimited(httpStatus)) {
      throw new BrowserError('LIMIT_EXCEEDED', `The site answered HTTP ${httpStatus}.`, {
        hint: 'Run it again later.',
      });
    }
    if (gradeOfAddress(askedUrl)) this.#report.effects = 'observed';
    this.#isCommanding = false;
    this.#assertAtHome(url);
  }

  /** A step fails if it led to no page, or if a download that it began fails. A download that ends well is its output. */
  async afterSettling(): Promise<void> {
    await this.#runner.assertLoaded();
    // A check could pass on what the page shows of a save that has failed.
    const next = this.#moves.find(({ index }) => index === this.#runner.next?.number);
    if (next && isCheck(next)) await this.#awaitChanges();
    const { downloads, changeLog } = this.#call.session;
    if (changeLog.unsent) throw new RehearsalStop();
    if (next?.sends) this.#dueChanges.set(next, changeLog.count);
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

  /** A later call can go on from a held change only if the steps so far are the same in each run. */
  get #canRejoin(): boolean {
    const varies = ({ loop, action, steps }: Planned): boolean =>
      loop !== undefined || action === 'tab' || steps.some(({ optional }) => optional);
    return !this.#args.recipe.source && !this.#args.isRehearsal && !this.#moves.some(varies);
  }

  async #runSteps(): Promise<void> {
    const { url, moves } = this.#plan;
    const { recipe } = this.#args;
    const opening: NumberedStep[] = url
      ? [{ step: { type: 'goto', url }, number: OPENING.index }]
      : [];
    const isRejoined =
      this.#canRejoin &&
      this.#runner.rejoin([...opening, ...numbered(moves)].map(({ step }) => step));
    if (!isRejoined) this.#call.session.changeLog.recipeChanges = [];
    if (url) await this.#runner.run(opening);
    if (isRejoined || (!url && (moves[0]?.action !== 'goto' || this.#call.session.currentTab))) {
      this.#assertAtHome(url ?? (await landingOf(await this.#runner.page('read'))).url);
    }
    if (recipe.source) await this.#runScript(recipe.source);
    else this.#place = undefined;
    await this.#runMoves(moves);

    this.#place = { index: (allSteps(recipe.steps).length || 1) + 1, action: 'postcondition' };
    finishOutputs(recipe, this.#gatherOutputs());
    if (isChecked(recipe, this.#plan)) this.#report.validationStatus = 'passed';
  }

  /** With `prepare`, each move is aimed just before it runs. */
  async #runMoves(moves: Planned[], prepare?: (move: Planned) => Promise<Planned>): Promise<void> {
    let due: Planned[] = [];
    for (const move of moves) {
      if (move.loop || prepare) await this.#runner.run(numbered(due));
      if (move.loop || prepare) due = [];
      if (move.loop) await this.#runLoop(move.index, move.loop);
      else due.push((await prepare?.(move)) ?? move);
    }
    await this.#runner.run(numbered(due));
    await this.#awaitChanges();
    this.#assertSent(moves);
  }

  /** A form that the page finds fault with sends nothing, and may still show the text that a check looks for. */
  #assertSent(moves: Planned[]): void {
    const { changeLog } = this.#call.session;
    if (changeLog.unsent) throw new RehearsalStop();
    for (const move of moves) {
      const countBefore = this.#dueChanges.get(move);
      this.#dueChanges.delete(move);
      if (countBefore !== changeLog.count || move.steps.some(({ optional }) => optional)) continue;
      throw new BrowserError('VALIDATION_FAILED', 'The page sent no change, as it should have.', {
        failedStep: move.index,
      });
    }
  }

  async #runLoop(index: number, loop: Loop): Promise<void> {
    await this.#awaitChanges();
    const { recipe, url, paceMs = 0 } = this.#args;
    const telling = inputSpecsOf(recipe).filter(({ secret, type }) => !secret && type !== 'file');
    const run = new LoopRun(
      {
        call: this.#call,
        runner: this.#runner,
        marks: loop.onlyNew ? this.#marks : undefined,
        markScope: [
          this.#moves.filter((move) => move.loop?.onlyNew && move.index < index).length,
          // By name, so that a mended recipe with one more input still knows its rows.
          Object.fromEntries(
            telling.map(({ name }) => [name, this.#plan.inputs.get(name) || undefined]),
          ),
          ...(url === undefined || url === recipe.url ? [] : [url]),
        ],
        listsNoChange: this.#call.recipe?.unattended?.changes?.length === 0,
        paceMs,
        runMoves: (...args) => this.#runMoves(...args),
      },
      index,
      loop,
    );
    this.#loops.push((this.#loop = run));
    await run.run();
    this.#loop = undefined;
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
      if (download.state === 'complete' && !this.#args.isRehearsal) {
        this.#files.push({ number, download });
      }
    }
    return downloads;
  }

  #gatherOutputs(): RecipeReport['outputs'] {
    const fromScript = this.#scriptResult
      ? [{ step: 1, action: 'userscript', name: 'result', ...this.#scriptResult }]
      : [];
    return (this.#report.outputs = [
      ...fromScript,
      ...outputsOf(this.#plan, this.#runner.ran, this.#files, this.#loops),
    ]);
  }

  /** With no number, the step that is under way, or else the one that ran last. */
  #placeOf(number: number | undefined): Place {
    const betweenRows = this.#loop?.row === undefined ? this.#loop?.report.step : undefined;
    const index =
      number ?? betweenRows ?? (this.#runner.current ?? this.#runner.ran.at(-1))?.number;
    return this.#place ?? this.#moves.find((move) => move.index === index) ?? OPENING;
  }

  #stopRehearsal(): void {
    const { current, ran } = this.#runner;
    const sender = [...ran, ...(current ? [current] : [])].findLast(
      ({ step }) => changesPage(step) || step.type === 'goto',
    );
    this.#report.rehearsal = {
      step: sender?.number ?? 0,
      unsent: this.#call.session.changeLog.unsent,
    };
    this.#call.session.noteDoing(undefined);
    this.#gatherOutputs();
  }

  /** A site that sends its visitor elsewhere as it opens is nearly always sending them to sign in. */
  async #noteSignIn(error: BrowserError): Promise<void> {
    const { failedStep } = this.#report;
    const page = this.#runner.lastPage;
    const { session, id } = this.#call;
    const hasAsked = session.tabs.some(({ use }) => use?.call.id === id);
    if (!failedStep || this.#call.signal.aborted) return;
    const wasSentOn =
      failedStep.index === 0 && hasAsked && hasCode(error, 'POLICY_DENIED', 'APPROVAL_UNAVAILABLE');
    const hasPassword = inputSpecsOf(this.#args.recipe).some(({ secret }) => secret);
    const isShown =
      page && !hasPassword && !hasCode(error, ...REFUSAL_CODES) && (await asksToSignIn(page));
    if (wasSentOn || isShown) failedStep.needsSignIn = true;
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
    if (this.#isCommanding && hasCode(error, 'DEADLINE', 'NAVIGATION_FAILED', 'CANCELLED')) {
      this.#report.effects = 'unknown';
    }
    const secrets = inputSpecsOf(recipe).flatMap(
      ({ name, secret }) => (secret && String(inputs[name] ?? '')) || [],
    );
    noteFailure(this.#report, { ...place, row: this.#loop?.row }, error, secrets);
    logFailure(this.#call, error, this.#runner.lastTried);
    this.#takeDownloads();
    this.#gatherOutputs();
    this.#call.session.downloads.cancel(error, this.#begunBefore);
    return error;
  }
}
