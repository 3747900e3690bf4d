// It runs here, and not in the plugin, so that what the person approved is known to be what runs.
import type { Screenshot } from '../../../bridge/protocol/captures.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { isPushback } from '../../../bridge/protocol/messages.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { inputSpecsOf, digestOfInputs } from '../../../bridge/protocol/recipe-inputs.ts';
import { finishOutputs, withoutRepeats } from '../../../bridge/protocol/recipe-outputs.ts';
import { hasCheck, type Plan, type Planned, planOf } from '../../../bridge/protocol/recipe-plan.ts';
import { hashOfRecipe, isInDomains, type RecipeReport } from '../../../bridge/protocol/recipes.ts';
import type { Observation } from '../../../bridge/protocol/results.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { STEPS } from '../../../bridge/protocol/steps.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { consequenceOfUrl } from '../access/consequence.ts';
import type { Call } from '../call.ts';
import { recipeBook } from './book.ts';

type Args = OperationArgs<'recipe.run'>;
type Acting = Extract<Planned, { steps: unknown }>;

const changesPage = (move: Planned): boolean =>
  move.type === 'act' &&
  move.steps.some(({ type }) => type !== 'hover' && STEPS[type].level === 'act');

class Run {
  readonly report: RecipeReport = {
    executionStatus: 'completed',
    validationStatus: 'not_checked',
    completedSteps: [],
    effects: 'none',
    outputs: [],
  };
  readonly shots: Screenshot[] = [];
  readonly downloads: NonNullable<Observation['downloads']> = [];
  /** The page as the last operation left it. */
  observation: Observation | undefined;
  hint: string | undefined;
  readonly #args: Args;
  readonly #call: Call;
  #tab: string | undefined;
  #home: string | undefined;
  #openedAt = 0;
  #current = { index: 0, action: 'open' };

  constructor(args: Args, call: Call) {
    this.#args = args;
    this.#call = call;
    this.#tab = args.tab;
  }

  async run({ url, moves, inputs }: Plan): Promise<void> {
    const { recipe } = this.#args;
    try {
      if (url) await this.#open(url);
      else this.#see(await this.#call.perform('page.read', { tab: this.#tab }));
      this.#home = siteOf(this.observation?.url ?? '');
      this.#assertAtHome(this.observation?.url ?? '');
      if (recipe.source) await this.#evaluate(recipe.source, inputs);
      for (let at = 0; at < moves.length;) at += await this.#advance(moves.slice(at));
      this.#current = { index: (recipe.steps?.length ?? 1) + 1, action: 'postcondition' };
      finishOutputs(recipe, this.report.outputs);
      if (hasCheck(recipe)) this.report.validationStatus = 'passed';
    } catch (error) {
      this.#fail(BrowserError.from(error));
    }
  }

  /** Returns how many of the moves it made. Those that act go together, as one batch. */
  async #advance(moves: Planned[]): Promise<number> {
    const [move] = moves as [Planned];
    const { index, action } = (this.#current = move);
    const tab = this.#tab;
    if (move.type === 'act' || move.type === 'assert') {
      const end = move.type === 'assert' ? 1 : moves.findIndex(({ type }) => type !== 'act');
      const batch = moves.slice(0, end < 0 ? undefined : end) as Acting[];
      await this.#act(batch);
      return batch.length;
    }
    if (move.type === 'goto') {
      this.#assertAtHome(move.url);
      await this.#open(move.url, move.timeoutMs);
      this.#assertAtHome(this.observation?.url ?? '');
    } else if (move.type === 'extract') {
      const { value, truncated } = await this.#call.perform('page.pick', { ...move, tab });
      const kept = move.dedupe && !truncated ? withoutRepeats(value, move.mode) : value;
      this.report.outputs.push({
        step: index,
        action,
        name: move.as,
        value: kept,
        truncated: truncated || undefined,
      });
    } else if (move.type === 'screenshot') {
      this.shots.push(await this.#call.perform('page.screenshot', { tab }));
      this.report.outputs.push({ step: index, action, name: move.as, value: 'a picture' });
    }
    this.#complete(move);
    return 1;
  }

  async #open(url: string, timeoutMs?: number): Promise<void> {
    await sleep(this.#openedAt + (this.#args.paceMs ?? 0) - Date.now(), this.#call.signal);
    this.#openedAt = Date.now();
    this.#see(await this.#call.perform('tab.open', { url, timeoutMs, tab: this.#tab }));
    const { observation } = this;
    if (isPushback(observation?.httpStatus)) {
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        `The site answered HTTP ${observation?.httpStatus}.`,
        { hint: 'Run it again later.', observation },
      );
    }
    if (consequenceOfUrl(url)) this.report.effects = 'observed';
  }

  async #act(moves: Acting[]): Promise<void> {
    const owners = moves.flatMap((move) => move.steps.map(() => move));
    const steps = moves.flatMap((move) => move.steps);
    try {
      if (steps.length > 0) {
        this.#see(await this.#call.perform('page.act', { steps, tab: this.#tab }));
      }
      for (const move of moves) this.#complete(move);
    } catch (thrown) {
      const error = BrowserError.from(thrown);
      const { steps: ran = [], failedStep = Math.max(1, ran.length) } = error.details;
      const failed = (owners[failedStep - 1] ?? moves[0]) as Acting;
      // A value that the page did not keep fails its own step, after later ones have run.
      const done = new Set(owners.slice(0, ran.length));
      for (const move of done) if (move !== failed) this.#complete(move);
      if ([...done].some(changesPage)) this.report.effects = 'observed';
      // These come from a step that had begun, and may have had a part of its effect.
      else if (changesPage(failed) && hasCode(error, 'ACTION_FAILED')) {
        this.report.effects = 'observed';
      }
      this.#current = failed;
      const isUnmet =
        failed.type === 'assert' && error.code === 'DEADLINE' && !this.#call.signal.aborted;
      throw isUnmet
        ? new BrowserError('VALIDATION_FAILED', error.message, {
            observation: error.details.observation,
          })
        : error;
    }
  }

  async #evaluate(source: string, given: Map<string, string>): Promise<void> {
    const { recipe, form = 'body' } = this.#args;
    this.#current = { index: 1, action: 'userscript' };
    const typed = inputSpecsOf(recipe).map(({ name, type }) => [
      name,
      type === 'number' && given.get(name) ? Number(given.get(name)) : given.get(name),
    ]);
    const args = {
      source,
      form,
      isUserscript: true,
      inputs: Object.fromEntries(typed) as Args['inputs'],
      tab: this.#tab,
    };
    const outcome = await this.#call.perform('page.evaluate', args).catch((error: unknown) => {
      if (hasCode(error, 'ACTION_FAILED', 'LIMIT_EXCEEDED')) this.report.effects = 'unknown';
      throw error;
    });
    this.#see(outcome);
    this.report.effects = 'observed';
    this.report.outputs.push({
      step: 1,
      action: 'userscript',
      name: 'result',
      value: JSON.parse(outcome.json ?? 'null'),
    });
    this.report.completedSteps.push({ step: 1, action: 'userscript', ok: true, output: 0 });
  }

  #assertAtHome(url: string): void {
    const { domains } = this.#args.recipe;
    if (domains ? isInDomains(domains, url) : siteOf(url) === this.#home) return;
    throw new BrowserError('POLICY_DENIED', `${siteOf(url)} is outside the recipe's domains.`, {
      hint: 'If the site led there, a sign-in may be needed. Otherwise add it to the domains.',
    });
  }

  #see({ observation }: { observation?: Observation }): void {
    this.observation = observation;
    this.#tab = observation?.tab ?? this.#tab;
    this.downloads.push(...(observation?.downloads ?? []));
  }

  #complete(move: Planned): void {
    const { index: step, action } = move;
    if (changesPage(move)) this.report.effects = 'observed';
    const output = this.report.outputs.findIndex((each) => each.step === step);
    if (action !== 'postcondition') {
      this.report.completedSteps.push({
        step,
        action,
        ok: true,
        output: output < 0 ? undefined : output,
      });
    }
  }

  #fail({ code, message: said, details }: BrowserError): void {
    const { report } = this;
    const { recipe, inputs } = this.#args;
    const secrets = inputSpecsOf(recipe).flatMap(
      ({ name, secret }) => (secret && String(inputs[name] ?? '')) || [],
    );
    const message = secrets.reduce(
      (text, secret) => text.replaceAll(JSON.stringify(secret).slice(1, -1), '***'),
      said,
    );
    const { index, action } = this.#current;
    report.failedStep = { index, action, errorCode: code, message, candidates: details.candidates };
    report.executionStatus = code === 'CANCELLED' ? 'cancelled' : 'failed';
    if (code === 'VALIDATION_FAILED') report.validationStatus = 'failed';
    if (details.outcomeUnknown) {
      Object.assign(report, { executionStatus: 'outcome_unknown', effects: 'unknown' });
    }
    this.hint = details.hint;
    if (code !== 'VALIDATION_FAILED' || details.observation) this.#see(details);
  }
}

export async function runRecipe(args: Args, call: Call): Promise<OperationResult<'recipe.run'>> {
  const { recipe, inputs, url, candidacy } = args;
  const plan = planOf(recipe, inputs, url);
  const hash = await hashOfRecipe(recipe);
  const isAsApproved = url === undefined || url === recipe.url;
  const run = new Run(args, call);
  call.session.unattendedOn =
    isAsApproved && recipeBook.isUnattended(hash) ? (recipe.domains ?? []) : [];
  await run.run(plan).finally(() => (call.session.unattendedOn = []));
  const { report, shots, hint, downloads, observation } = run;
  if (candidacy) {
    const isPass =
      !report.failedStep && (recipe.schemaVersion !== 2 || !recipe.steps || hasCheck(recipe));

    await recipeBook.noteTest(
      candidacy,
      recipe,
      hash,
      isPass ? await digestOfInputs(recipe, inputs) : undefined,
    );
  }
  // A finished download is reported once, perhaps by an earlier step.
  const latest = [...new Map(downloads.map((each) => [each.id, each])).values()];
  return {
    report,
    shots,
    hint,
    observation: observation && {
      ...observation,
      downloads: latest.length > 0 ? latest : undefined,
    },
  };
}
