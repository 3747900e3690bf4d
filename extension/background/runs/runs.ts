// Starts, follows and ends the extension's own runs. A recipe has one at a time.
import { cancelled, messageOf } from '../../../bridge/protocol/errors.ts';
import type { Inputs } from '../../../bridge/protocol/recipes/schema.ts';
import { sitesOf } from '../../messages/recipes.ts';
import { type ChosenFile, isUnderWay, type Run } from '../../messages/runs.ts';
import type { Stores } from '../stores/stores.ts';
import { closeSession, type Content, type Ended, OwnSession } from './own-session.ts';
import { hideSensitiveRuns } from './private-runs.ts';
import { dropFiles, fileReceipts, keepFiles, splitSecrets, writeResult } from './run-parts.ts';

/** Of each kind, for each recipe. */
const MAX_KEPT = 20;

export type NewRun = Pick<Run, 'id' | 'family' | 'hash' | 'name' | 'kind'> & Partial<Run>;

export interface Work {
  session: OwnSession;
  /** A table ends its row first. */
  pause: AbortSignal;
  stop: AbortSignal;
}

export interface Started {
  /** It never rejects. */
  ending: Promise<Run>;
}

/** To drop the record of a table that is not finished would let its rows run again. */
const isFinished = ({ state, table }: Run): boolean =>
  table ? state === 'done' : state !== 'running';

export class Runs {
  readonly #stores: Stores;
  readonly #byFamily = new Map<
    string,
    { id: string; pause: AbortController; stop: AbortController }
  >();

  constructor(stores: Stores) {
    this.#stores = stores;
  }

  get isIdle(): boolean {
    return this.#byFamily.size === 0;
  }

  isBusy(family: string): boolean {
    return this.#byFamily.has(family);
  }

  /** Ends what an earlier worker has left, and returns those runs. None goes on by itself. */
  async recover(): Promise<Run[]> {
    const stores = this.#stores;
    const cutOff = stores.runs.all.filter(isUnderWay);
    for (const session of stores.sessions.live().filter(({ record }) => record.caller)) {
      const keepsTab = cutOff.some(
        ({ kind, session: name }) =>
          name === session.record.name && (kind === 'once' || kind === 'table'),
      );
      await closeSession({ stores, session }, { keepsTab });
    }
    for (const { id } of cutOff) {
      await fileReceipts(stores, id);
      await stores.runs.update(id, { state: 'interrupted', changedAt: Date.now() });
    }
    return cutOff;
  }

  /** Resolves once the run is stored as begun. `prepare` stores what `work` will need. */
  async start(
    facts: NewRun,
    content: Content,
    prepare: () => Promise<void>,
    work: (given: Work) => Promise<Partial<Run>>,
  ): Promise<Started> {
    const { id, family } = facts;
    if (this.isBusy(family)) throw new Error('Another run of this recipe is under way.');
    const [pause, stop] = [new AbortController(), new AbortController()];
    this.#byFamily.set(family, { id, pause, stop });
    const [now, sites] = [Date.now(), sitesOf(content.recipe)];
    const run: Run = {
      format: 1,
      startedAt: now,
      receipts: [],
      ...facts,
      sites,
      isPrivate: this.#stores.settings.hasSensitive(sites) || facts.isPrivate,
      isGone: undefined,
      state: 'running',
      changedAt: now,
      failure: undefined,
    };
    try {
      await prepare();
      const session = new OwnSession(this.#stores, run, content);
      await this.#stores.runs.put({ ...run, session: session.session.record.name });
      return {
        ending: this.#finish(
          run,
          session,
          work({ session, pause: pause.signal, stop: stop.signal }),
        ),
      };
    } catch (error) {
      this.#byFamily.delete(family);
      if (this.#stores.runs.find(id)?.state === 'running') {
        void this.#stores.runs.update(id, { state: 'interrupted' }).catch(() => undefined);
      }
      throw error;
    }
  }

  /** `conclude` adds to its record what follows from how it has ended. */
  startOnce(
    facts: NewRun,
    content: Content,
    { inputs, files = [] }: { inputs: Inputs; files?: ChosenFile[] },
    conclude?: (ended: Ended) => Promise<Partial<Run>>,
  ): Promise<Started> {
    const stores = this.#stores;
    return this.start(
      facts,
      content,
      () => keepFiles(stores, facts.id, files),
      async ({ session, stop }) => {
        const ended = await session.run(inputs, stop);
        const { outputs, failure, loops, rehearsal } = ended;
        await writeResult(
          stores,
          facts.id,
          {
            inputs: splitSecrets(content.recipe, inputs)[0],
            outputs,
          },
          stores.runs.find(facts.id)?.isPrivate,
        );
        const changes = rehearsal && session.session.changeLog.recipeChanges;
        return {
          state: failure ? 'failed' : 'done',
          failure,
          loops,
          rehearsal,
          changes,
          ...(await conclude?.(ended)),
        };
      },
    );
  }

  hideSensitive(): Promise<void> {
    return hideSensitiveRuns(this.#stores, (family) => this.isBusy(family));
  }

  async pause(id: string): Promise<void> {
    const controls = this.#byFamily.values().find((each) => each.id === id);
    controls?.pause.abort();
    if (controls && this.#stores.runs.find(id)?.state === 'running') {
      await this.#stores.runs.update(id, { state: 'pausing' });
    }
  }

  stop(id: string): void {
    const controls = this.#byFamily.values().find((each) => each.id === id);
    controls?.pause.abort();
    controls?.stop.abort(cancelled());
  }

  /** One that is under way stays. */
  async remove(isUnwanted: (run: Run) => boolean): Promise<void> {
    const { runs, sessionStorage } = this.#stores;
    for (const { id } of runs.all.filter((run) => isUnwanted(run) && !isUnderWay(run))) {
      await Promise.all([runs.remove(id), sessionStorage.remove(secretsKey(id))]);
    }
  }

  async #finish(run: Run, session: OwnSession, working: Promise<Partial<Run>>): Promise<Run> {
    const { id, family, kind } = run;
    const stores = this.#stores;
    const noteProblem = (error: unknown): void => stores.storage.noteProblem(messageOf(error));
    // Only a write to the disk can fail here, and then nothing says how far it has got.
    const outcome = await working.catch(
      (error: unknown): Partial<Run> => (noteProblem(error), { state: 'interrupted' }),
    );
    await session.close().catch(() => undefined);
    await fileReceipts(stores, id).catch(noteProblem);
    const ended = { ...run, ...stores.runs.find(id), ...outcome, changedAt: Date.now() };
    this.#byFamily.delete(family);
    const tidy = async (): Promise<void> => {
      await stores.runs.put(ended);
      if (isFinished(ended)) await dropFiles(stores, id);
      const alike = stores.runs.all.filter(
        (each) => each.family === family && each.kind === kind && isFinished(each),
      );
      const surplus = alike
        .sort((a, b) => b.startedAt - a.startedAt)
        .slice(kind === 'rehearsal' ? 1 : MAX_KEPT);
      await this.remove((each) => surplus.includes(each));
      await this.hideSensitive();
    };
    await tidy().catch(noteProblem);
    return ended;
  }
}

/** Where a table's secrets are kept, in Chrome's memory. */
export const secretsKey = (id: string): string => `tableSecrets:${id}`;
