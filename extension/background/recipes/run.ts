// It runs here, and not in the plugin, so that what the person approved is known to be what runs.
import type { Screenshot } from '../../../bridge/protocol/captures.ts';
import { isRecipeSite } from '../../../bridge/protocol/domains.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Download } from '../../../bridge/protocol/files.ts';
import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import {
  addressesIn,
  digestOfInputs,
  inputSpecsOf,
  withInputs,
} from '../../../bridge/protocol/recipes/inputs.ts';
import { finishOutputs, withoutRepeats } from '../../../bridge/protocol/recipes/outputs.ts';
import {
  isChecked,
  type Plan,
  type Planned,
  planOf,
} from '../../../bridge/protocol/recipes/plan.ts';
import {
  hashOfRecipe,
  type Recipe,
  type RecipeReport,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Observation } from '../../../bridge/protocol/results.ts';
import { parseAddress, siteOf } from '../../../bridge/protocol/sites.ts';
import { STEPS } from '../../../bridge/protocol/steps.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { Call } from '../access/call.ts';
import { consequenceOfUrl } from '../access/risk.ts';
import { hasEnded } from '../sessions/download-list.ts';
import { recipeApprovals } from '../stores/recipe-approvals.ts';

type Args = OperationArgs<'recipe.run'>;
type Acting = Extract<Planned, { steps: unknown }>;

const changesPage = (move: Planned): boolean =>
  move.type === 'act' &&
  move.steps.some(({ type }) => !STEPS[type].hasNoEffect && STEPS[type].level === 'act');

class Run {
  readonly report: RecipeReport = {
    executionStatus: 'completed',
    validationStatus: 'not_checked',
    completedSteps: [],
    effects: 'none',
    outputs: [],
  };
  readonly shots: Screenshot[] = [];
  readonly files: Download[] = [];
  /** News of downloads that earlier calls began. */
  readonly otherDownloads = new Map<string, Download>();
  /** The page as the last operation left it. */
  observation: Observation | undefined;
  hint: string | undefined;
  readonly #args: Args;
  readonly #call: Call;
  #tab: string | undefined;
  #home: string | undefined;
  #openedAt = 0;
  /** How many downloads the session had begun before. */
  readonly #begunBefore: number;
  /** Those that an operation has reported as ended, and that are no outputs yet. */
  #ended: Download[] = [];
  readonly #otherIds: string[];
  #current = { index: 0, action: 'open' };

  constructor(args: Args, call: Call) {
    this.#args = args;
    this.#call = call;
    this.#tab = args.tab;
    this.#begunBefore = call.session.downloads.begun;
    this.#otherIds = call.session.downloads.unreportedIds;
  }

  async run(plan: Plan): Promise<void> {
    const { url, moves, inputs } = plan;
    const { recipe } = this.#args;
    try {
      if (url) await this.#open(url);
      else this.#see(await this.#call.perform('page.read', { tab: this.#tab }));
      this.#home = siteOf(this.observation?.url ?? '');
      this.#assertAtHome(this.observation?.url ?? '');
      if (recipe.source) await this.#evaluate(recipe.source, inputs);
      await this.#takeDownloads();
      for (let at = 0; at < moves.length;) {
        at += await this.#advance(moves.slice(at));
        await this.#takeDownloads();
      }
      this.#current = { index: (recipe.steps?.length ?? 1) + 1, action: 'postcondition' };
      finishOutputs(recipe, this.report.outputs);
      if (isChecked(recipe, plan)) this.report.validationStatus = 'passed';
    } catch (error) {
      this.#fail(BrowserError.from(error));
      this.#noteFiles();
      this.#call.session.downloads.cancel(BrowserError.from(error), this.#begunBefore);
    }
  }

  /** Returns how many of the moves it made. Those that act go together, as one batch. */
  async #advance(moves: Planned[]): Promise<number> {
    const [move] = moves as [Planned];
    const { index, action } = (this.#current = move);
    const tab = this.#tab;
    if (move.type === 'act' || move.type === 'assert') {
      // A click or a key ends the batch, so that no later step runs past a download that it began.
      const end =
        move.type === 'assert'
          ? 1
          : moves.findIndex(
              ({ type }, at) =>
                type !== 'act' || ['click', 'press'].includes(moves[at - 1]?.action ?? ''),
            );
      const batch = moves.slice(0, end < 0 ? undefined : end) as Acting[];
      await this.#act(batch);
      this.#current = batch.at(-1) ?? move;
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
    if (isRateLimited(observation?.httpStatus)) {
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
    if (domains ? isRecipeSite(domains, url) : siteOf(url) === this.#home) return;
    throw new BrowserError('POLICY_DENIED', `${siteOf(url)} is outside the recipe's domains.`, {
      hint: 'If the site led there, a sign-in may be needed. Otherwise add it to the domains.',
    });
  }

  #see({ observation }: { observation?: Observation }): void {
    this.observation = observation && { ...observation, downloads: undefined };
    this.#tab = observation?.tab ?? this.#tab;
    this.#hearOf(observation?.downloads ?? []);
  }

  #hearOf(downloads: Download[]): void {
    for (const download of downloads) {
      if (this.#otherIds.includes(download.id)) this.otherDownloads.set(download.id, download);
      else if (hasEnded(download)) this.#ended.push(download);
    }
  }

  /** A download is an output of the step that began it. If it fails, so does that step. */
  async #takeDownloads(): Promise<void> {
    const { downloads } = this.#call.session;
    if (downloads.begun === this.#begunBefore) return;
    const isOver = await downloads.waitForEnd(this.#call, this.#begunBefore);
    this.#hearOf(downloads.report());
    const failed = this.#ended.find(({ state }) => state === 'failed');
    this.#noteFiles();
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

  #noteFiles(): void {
    for (const file of this.#ended.splice(0).filter(({ state }) => state === 'complete')) {
      this.files.push(file);
      this.report.outputs.push({ step: this.#current.index, action: 'download', value: 'a file' });
    }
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
        skipped: move.skipped,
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

/** An input must not make a command of an address that the person approved as a page. */
function keepsItsAddresses(recipe: Recipe, { inputs }: Plan): boolean {
  const neutral = new Map([...inputs.keys()].map((name) => [name, '0']));
  const consequenceWith = (values: Plan['inputs'], address: string): unknown =>
    consequenceOfUrl(parseAddress(withInputs(address, values, 'url'))?.href ?? '');
  return addressesIn(recipe).every(
    (each) => consequenceWith(inputs, each) === consequenceWith(neutral, each),
  );
}

export async function runRecipe(args: Args, call: Call): Promise<OperationResult<'recipe.run'>> {
  const { recipe, inputs, url, activation } = args;
  const plan = planOf(recipe, inputs, url);
  const hash = await hashOfRecipe(recipe);
  const isAsApproved = (url === undefined || url === recipe.url) && keepsItsAddresses(recipe, plan);
  const run = new Run(args, call);
  call.unattendedOn.push(
    ...(isAsApproved && recipeApprovals.isUnattended(hash) ? (recipe.domains ?? []) : []),
  );
  await run.run(plan);
  const { report, shots, hint, files, observation } = run;
  if (activation) {
    const isPass = !report.failedStep && (!recipe.steps || isChecked(recipe, plan));

    await recipeApprovals.noteTest(
      activation,
      recipe,
      hash,
      isPass ? await digestOfInputs(recipe, inputs) : undefined,
    );
  }
  const downloads = run.otherDownloads.size > 0 ? [...run.otherDownloads.values()] : undefined;
  return { report, shots, hint, files, observation: observation && { ...observation, downloads } };
}
