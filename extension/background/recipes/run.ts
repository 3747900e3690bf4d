// One run of a recipe, from its first page to its report.
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { allSteps } from '../../../bridge/protocol/recipes/loops.ts';
import { finishOutputs } from '../../../bridge/protocol/recipes/outputs.ts';
import {
  allMoves,
  isCheck,
  isChecked,
  type Loop,
  type Plan,
  type Planned,
} from '../../../bridge/protocol/recipes/plan.ts';
import type { Inputs } from '../../../bridge/protocol/recipes/schema.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import type { Call } from '../access/call.ts';
import { RehearsalStop } from '../access/rehearsal.ts';
import { awaitOpenedTabs } from '../act/aftermath.ts';
import { type RunHooks, StepRunner } from '../act/step-runner.ts';
import type { NumberedStep } from '../act/step.ts';
import { runScript } from '../input/run-script.ts';
import { logStep } from '../page/call-log.ts';
import { framesOf } from '../page/frames.ts';
import { type Landing, landingOf } from '../page/landing.ts';
import { awaitStartUp } from '../page/settle.ts';
import type { ReadablePage } from '../page/page.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { LoopRun } from './loop.ts';
import { type RunArgs, RunOutcome, type RunResult } from './outcome.ts';
import type { Place } from './report.ts';
import type { RowMarks } from './row-marks.ts';

const numbered = (moves: Planned[]): NumberedStep[] =>
  moves.flatMap(({ steps, index }) => steps.map((step) => ({ step, number: index })));

const OPENING: Place = { index: 0, action: 'open' };
const USERSCRIPT: Place = { index: 1, action: 'userscript' };

export class RecipeRun implements RunHooks {
  readonly #args: RunArgs;
  readonly #call: Call;
  readonly #plan: Plan;
  readonly #runner: StepRunner;
  readonly #outcome: RunOutcome;
  readonly #moves: Planned[];
  readonly #tabsBefore: AgentTab[];
  readonly #marks: RowMarks | undefined;
  /** For each step that is to send a change, how many there had been before it. */
  readonly #dueChanges = new Map<Planned, number>();
  /** The loop that is under way. */
  #loop: LoopRun | undefined;
  /** Set while no step of the plan is at work. */
  #place: Place | undefined = OPENING;
  /** The site that it started on. */
  #home: string | undefined;
  #openedAt = 0;

  constructor(args: RunArgs, call: Call, plan: Plan, marks: RowMarks | undefined) {
    this.#moves = allMoves(plan.moves);
    this.#marks = marks;
    this.#args = args;
    this.#call = call;
    this.#plan = plan;
    // With no URL of its own, it stays in the tab that it finds, even one that the person has shared.
    const tab = args.tab ?? (plan.url ? undefined : call.session.currentTab?.name);
    this.#runner = new StepRunner(call, { tab }, this);
    this.#outcome = new RunOutcome(args, call, plan, this.#runner);
    this.#tabsBefore = [...call.session.tabs];
  }

  async run(): Promise<RunResult> {
    const runner = this.#runner;
    const outcome = this.#outcome;
    const { isRehearsal } = this.#args;
    const { changeLog } = this.#call.session;
    // Only an agent looks at the page afterwards.
    const isWatched = this.#call.caller.kind === 'relay';
    let ending: Pick<RunResult, 'observation' | 'hint' | 'isHeld'> = {};
    changeLog.unsent = undefined;
    try {
      await this.#runSteps();
      if (isRehearsal) outcome.report.rehearsal = {};
      // Every step has run, so a page that cannot be shown is no failure.
      else if (isWatched) ending = { observation: await runner.observe().catch(() => undefined) };
    } catch (thrown) {
      if (isRehearsal && changeLog.unsent) outcome.stopRehearsal();
      else {
        const cause = BrowserError.from(thrown);
        const place = { ...this.#placeOf(cause.details.failedStep), row: this.#loop?.row };
        const error = await outcome.fail(cause, place, this.#placeOf().index);
        ending = {
          observation: isWatched ? await runner.observeAfter(error) : undefined,
          hint: error.details.hint,
          isHeld: error.details.isHeld && this.#canRejoin,
        };
      }
    }
    changeLog.unsent = undefined;
    return { ...outcome.finish(), ...ending };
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
    this.#outcome.isCommanding = url !== undefined && gradeOfAddress(url) !== undefined;
  }

  afterGoto({ url, httpStatus }: Landing, askedUrl = url): void {
    if (isRateLimited(httpStatus)) {
      throw new BrowserError('LIMIT_EXCEEDED', `The site answered HTTP ${httpStatus}.`, {
        hint: 'Run it again later.',
      });
    }
    if (gradeOfAddress(askedUrl)) this.#outcome.report.effects = 'observed';
    this.#outcome.isCommanding = false;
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
    if (downloads.begun === this.#outcome.begunBefore) return;
    const isOver = await downloads.waitForEnd(this.#call, this.#outcome.begunBefore);
    const failed = this.#outcome
      .takeDownloads(this.#placeOf().index)
      .find(({ state }) => state === 'failed');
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

  beforeFirstInput(page: ReadablePage): Promise<void> {
    return awaitStartUp(page);
  }

  async #awaitChanges(): Promise<void> {
    const { tabs } = this.#call.session;
    await awaitOpenedTabs(
      this.#call,
      tabs.filter((tab) => !this.#tabsBefore.includes(tab)),
    );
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
    finishOutputs(recipe, this.#outcome.gatherOutputs());
    const sends = this.#call.session.changeLog.recipeChanges.length > 0;
    if (isChecked(recipe, this.#plan, { sends })) this.#outcome.report.validationStatus = 'passed';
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
    this.#outcome.loops.push((this.#loop = run));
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
        if (hasCode(error, 'ACTION_FAILED', 'LIMIT_EXCEEDED')) {
          this.#outcome.report.effects = 'unknown';
        }
        throw error;
      },
    );
    logStep(page, { type: 'script' }, main.url);
    this.#outcome.report.effects = 'observed';
    this.#outcome.scriptResult = { value: JSON.parse(json) };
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

  /** With no number, the step that is under way, or else the one that ran last. */
  #placeOf(number?: number): Place {
    const betweenRows = this.#loop?.row === undefined ? this.#loop?.report.step : undefined;
    const index =
      number ?? betweenRows ?? (this.#runner.current ?? this.#runner.ran.at(-1))?.number;
    return this.#place ?? this.#moves.find((move) => move.index === index) ?? OPENING;
  }
}
