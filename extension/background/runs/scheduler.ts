// Runs the person's schedules, one at a time, from due times that are stored.
import {
  allMoves,
  changesPage,
  type Plan,
  planOf,
  stepsIn,
} from '../../../bridge/protocol/recipes/plan.ts';
import { canonicalJson } from '../../../bridge/protocol/recipes/schema.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { type RecipeApproval, type RecipeChange, sitesOf } from '../../messages/recipes.ts';
import type { Difference, Run, RunFailure } from '../../messages/runs.ts';
import { obstacleToScheduling, type Schedule, timingSchema } from '../../messages/schedules.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import { partKey } from '../stores/record-list.ts';
import type { Stores } from '../stores/stores.ts';
import { intervalOf, localZone, nextDue } from './calendar.ts';
import { differencesOf } from './differences.ts';
import type { Ended } from './own-session.ts';
import { readResult, writeResult } from './run-parts.ts';
import type { Runs } from './runs.ts';

/** After sleep the network may need a while. A first page that did not load has had no effect. */
const RETRY_AFTER_MS = [60_000, 5 * 60_000];
const MAX_DIFFERENCES_KEPT = 50;
const MAX_DIFFERENCE_CHARS = 300;

/** What a scheduler needs of Chrome. A unit test gives its own. */
export interface SchedulerPlatform {
  /** With no time, there is nothing to wake for. */
  setAlarm(at: number | undefined): void;
  notify(run: Run): void;
}

type Setting = Pick<Schedule, 'id' | 'family' | 'hash' | 'changes' | 'inputs' | 'timing'>;

/** Undefined if the recipe cannot run unwatched with those inputs. */
function planFor(
  { recipe }: RecipeApproval,
  { inputs }: Pick<Schedule, 'inputs'>,
): Plan | undefined {
  try {
    return obstacleToScheduling(recipe) ? undefined : planOf(recipe, inputs);
  } catch {
    return undefined;
  }
}

/** A recipe that was approved as sending nothing, and was seen to send nothing, has only looked around. */
function pauseAfter({ effect }: RunFailure, isSender: boolean): Schedule['pausedBy'] {
  if (effect === 'sent') return 'sent';
  return effect === 'unseen' && isSender ? 'partWay' : undefined;
}

function maySend({ changes }: Schedule, { url, moves }: Plan): boolean {
  const addresses = [url, ...stepsIn(moves).map((step) => step.type === 'goto' && step.url)];
  return changes.length > 0 || addresses.some((each) => each && gradeOfAddress(each));
}

function shortened({ label, before, after }: Difference): Difference {
  const [was, is] = [before, after].map((text) => text && shorten(text, MAX_DIFFERENCE_CHARS));
  return { label: shorten(label, MAX_DIFFERENCE_CHARS), before: was, after: is };
}

export class Scheduler {
  readonly #stores: Stores;
  readonly #runs: Pick<Runs, 'isBusy' | 'startOnce'>;
  readonly #platform: SchedulerPlatform;
  #isTicking = false;

  constructor(
    stores: Stores,
    runs: Pick<Runs, 'isBusy' | 'startOnce'>,
    platform: SchedulerPlatform,
  ) {
    this.#stores = stores;
    this.#runs = runs;
    this.#platform = platform;
  }

  /** Nobody knows how far a run got that Chrome cut off. One that only reads is made up. */
  async start(): Promise<void> {
    const { schedules, recipeApprovals, runs } = this.#stores;
    for (const schedule of schedules.all.filter(({ isBegun }) => isBegun)) {
      const entry = recipeApprovals.activeIn(schedule.family);
      const plan = entry && planFor(entry, schedule);
      const onlyReads =
        plan &&
        !entry.recipe.source &&
        !maySend(schedule, plan) &&
        !stepsIn(plan.moves).some(changesPage);
      await schedules.update(schedule.id, {
        isBegun: false,
        ...(onlyReads ? { nextAt: Date.now() } : { pausedBy: 'sent' }),
      });
      const [last] = runs.all
        .filter(({ family, kind }) => family === schedule.family && kind === 'schedule')
        .sort((a, b) => b.startedAt - a.startedAt);
      if (!onlyReads && last) this.#platform.notify(last);
    }
    schedules.changes.subscribe(() => this.#setAlarm());
    this.#setAlarm();
  }

  /** Makes one, changes it or resumes it. Its first run is the next that its timing gives. */
  async set({ id, family, hash, changes, inputs, timing }: Setting): Promise<void> {
    const { schedules, recipeApprovals, decisions, database } = this.#stores;
    const entry = recipeApprovals.activeIn(family);
    if (entry?.hash !== hash) throw new Error('The recipe has changed, or is no longer active.');
    if (obstacleToScheduling(entry.recipe)) {
      throw new Error('A recipe with a secret or an upload cannot be scheduled.');
    }
    planOf(entry.recipe, inputs);
    const known = schedules.find(id);
    if (known && canonicalJson(known.inputs) !== canonicalJson(inputs)) {
      await database.remove(partKey(id, 'result'));
    }
    const timeZone = localZone();
    const nextAt = nextDue(timingSchema.parse(timing), Date.now(), timeZone);
    decisions.add({ deed: 'scheduled', subject: entry.name });
    await schedules.put({
      format: 1,
      id,
      family,
      hash,
      changes,
      inputs,
      timing,
      nextAt,
      timeZone,
      isBegun: known?.isBegun,
    });
  }

  /**
   * After the person has activated or archived a recipe. Its schedules move to the one that is active now,
   * with the changes that they were shown for it.
   */
  async follow(family: string, changes: RecipeChange[]): Promise<void> {
    const { schedules, recipeApprovals } = this.#stores;
    const entry = recipeApprovals.activeIn(family);
    for (const schedule of schedules.all.filter(
      (each) => each.family === family && each.hash !== entry?.hash,
    )) {
      const { id, pausedBy, timing, timeZone } = schedule;
      const mustLook = pausedBy === 'person' || pausedBy === 'sent';
      if (!entry || !planFor(entry, schedule)) {
        await schedules.update(id, { pausedBy: mustLook ? pausedBy : 'recipe' });
      } else {
        const nextAt = pausedBy ? nextDue(timing, Date.now(), timeZone) : schedule.nextAt;
        await schedules.update(id, {
          hash: entry.hash,
          changes,
          nextAt,
          toldOf: undefined,
          pausedBy: mustLook ? pausedBy : undefined,
        });
      }
    }
  }

  /** Runs what is due. However many of its times have passed, a schedule runs once. */
  async tick(): Promise<void> {
    if (this.#isTicking) return;
    this.#isTicking = true;
    try {
      await this.#followClock();
      const isDue = ({ pausedBy, nextAt, family }: Schedule): boolean =>
        !pausedBy && nextAt <= Date.now() && !this.#runs.isBusy(family);
      const next = (): Schedule | undefined =>
        this.#stores.schedules.all.filter(isDue).sort((a, b) => a.nextAt - b.nextAt)[0];
      for (let due; (due = next());) await this.#run(due);
    } finally {
      this.#isTicking = false;
    }
  }

  #setAlarm(): void {
    const times = this.#stores.schedules.all.flatMap(({ pausedBy, nextAt }) =>
      pausedBy ? [] : nextAt,
    );
    this.#platform.setAlarm(times.length > 0 ? Math.min(...times) : undefined);
  }

  /** The computer may have moved to another zone, or had its clock set back. */
  async #followClock(): Promise<void> {
    const { schedules } = this.#stores;
    const [now, zone] = [Date.now(), schedules.all.length > 0 ? localZone() : ''];
    for (const { id, timing, timeZone, nextAt } of schedules.all) {
      const intervalMs = intervalOf(timing);
      const isOff = intervalMs === undefined ? timeZone !== zone : nextAt > now + intervalMs;
      if (isOff && nextAt > now) {
        await schedules.update(id, { nextAt: nextDue(timing, now, zone), timeZone: zone });
      }
    }
  }

  async #run(schedule: Schedule): Promise<void> {
    const { schedules, recipeApprovals, settings } = this.#stores;
    const { id, family, hash, changes, inputs } = schedule;
    const entry = recipeApprovals.activeIn(family);
    const plan = entry?.hash === hash && planFor(entry, schedule);
    if (!plan) return schedules.update(id, { pausedBy: 'recipe' });
    await schedules.update(id, { isBegun: true, ...this.#following(schedule) });
    const facts = {
      id: crypto.randomUUID(),
      family,
      hash,
      name: entry.name,
      kind: 'schedule',
    } as const;
    const started = await this.#runs
      .startOnce(facts, { ...entry, changes }, { inputs }, (ended) =>
        this.#compare(schedule, plan, ended, settings.hasSensitive(sitesOf(entry.recipe))),
      )
      .catch(async (error: unknown) => {
        // Nothing has run, so it is still due.
        await schedules.update(id, {
          isBegun: false,
          nextAt: Date.now() + (RETRY_AFTER_MS[0] as number),
        });
        throw error;
      });
    await this.#conclude(id, await started.ending, maySend(schedule, plan));
  }

  #following({ timing, nextAt }: Schedule): Pick<Schedule, 'nextAt' | 'timeZone'> {
    const timeZone = localZone();
    return { nextAt: nextDue(timing, Date.now(), timeZone, nextAt), timeZone };
  }

  async #compare(
    { id, inputs }: Schedule,
    { moves }: Plan,
    { outputs, failure }: Ended,
    isPrivate: boolean,
  ): Promise<Partial<Run>> {
    const loopOf = (step: number): Plan['moves'][number] | undefined =>
      moves.find((move) => allMoves([move]).some(({ index }) => index === step));
    const before = failure ? undefined : await readResult(this.#stores, id);
    const all = differencesOf(
      before?.outputs,
      outputs,
      (step) => loopOf(step)?.loop?.onlyNew === true,
    );
    if (!failure && this.#stores.schedules.find(id)) {
      await writeResult(this.#stores, id, { inputs, outputs }, isPrivate);
    }
    return {
      differences:
        all.length > 0
          ? { count: all.length, first: all.slice(0, MAX_DIFFERENCES_KEPT).map(shortened) }
          : undefined,
    };
  }

  async #conclude(id: string, run: Run, isSender: boolean): Promise<void> {
    const { schedules } = this.#stores;
    const schedule = schedules.find(id);
    if (!schedule) return;
    const { failure, differences, loops = [], state } = run;
    // A time that has passed during a long run is not made up.
    const { nextAt } = schedule.nextAt > Date.now() ? schedule : this.#following(schedule);
    const { misses = 0 } = schedule;
    const isMiss =
      failure?.index === 0 &&
      failure.effect === 'none' &&
      ['NAVIGATION_FAILED', 'DEADLINE'].includes(failure.errorCode);
    const retryMs = isMiss ? RETRY_AFTER_MS[misses] : undefined;
    if (retryMs !== undefined) {
      return schedules.update(id, {
        isBegun: false,
        misses: misses + 1,
        nextAt: Math.min(nextAt, Date.now() + retryMs),
      });
    }
    const pausedBy = state === 'interrupted' ? 'sent' : failure && pauseAfter(failure, isSender);
    // A site that is down for a day is one piece of news.
    const toldOf =
      failure && JSON.stringify([failure.index, failure.errorCode, failure.needsSignIn]);
    await schedules.update(id, {
      isBegun: false,
      misses: 0,
      nextAt,
      toldOf,
      pausedBy: pausedBy ?? schedule.pausedBy,
    });
    const isStopped =
      failure?.errorCode === 'CANCELLED' || failure?.errorCode === 'STOPPED_BY_USER';
    const isNews =
      pausedBy ??
      differences ??
      loops.find(({ doubtful }) => doubtful.length > 0) ??
      (toldOf !== schedule.toldOf ? toldOf : undefined);
    if (isNews && !isStopped) this.#platform.notify(run);
  }
}
