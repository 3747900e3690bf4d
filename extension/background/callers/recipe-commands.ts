// What the person does with recipes in the panel. Only this records, schedules, or runs one with no agent.
import browser from 'webextension-polyfill';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { hashOfRecipe } from '../../../bridge/protocol/recipes/schema.ts';
import { reviewOf } from '../../messages/drafts.ts';
import type { RecipeCommand, Shown } from '../../messages/panel.ts';
import { familyOf } from '../../messages/recipes.ts';
import type { Run, RunDetails } from '../../messages/runs.ts';
import { forgetRows } from '../recipes/row-marks.ts';
import { Recorder } from '../recording/recorder.ts';
import type { Content } from '../runs/own-session.ts';
import { readResult } from '../runs/run-parts.ts';
import { type NewRun, Runs, type Started } from '../runs/runs.ts';
import { Scheduler } from '../runs/scheduler.ts';
import { readTableRun, recount, resumeTable, settleRow, startTable } from '../runs/tables.ts';
import { addDraft } from '../stores/drafts.ts';
import type { Stores } from '../stores/stores.ts';
import { notifyOfRun } from './run-notifications.ts';

const ALARM = 'schedule';

type CommandOf<T extends RecipeCommand['type']> = RecipeCommand & { type: T };
type Handlers = {
  [T in RecipeCommand['type']]: (command: CommandOf<T>) => Promise<unknown> | void;
};

export class RecipeCommands {
  readonly recorder: Recorder;
  readonly scheduler: Scheduler;
  readonly #stores: Stores;
  readonly #runs: Runs;

  constructor(stores: Stores) {
    this.#stores = stores;
    this.#runs = new Runs(stores);
    this.recorder = new Recorder(stores);
    this.scheduler = new Scheduler(stores, this.#runs, {
      setAlarm: (when) =>
        void (when === undefined
          ? browser.alarms.clear(ALARM)
          : browser.alarms.create(ALARM, { when })),
      notify: notifyOfRun,
    });
  }

  get isIdle(): boolean {
    return this.#runs.isIdle && !this.recorder.isOn;
  }

  /** Once the sessions are loaded. */
  async start(): Promise<void> {
    await this.recorder.load();
    for (const run of await this.#runs.recover()) {
      if (run.table) await recount(this.#stores, run.id);
      if (run.kind === 'table' || run.kind === 'once') notifyOfRun(run);
    }
    await this.scheduler.start();
    this.#stores.settings.changes.subscribe(() => void this.#runs.hideSensitive());
  }

  takes(command: { type: string }): command is RecipeCommand {
    return Object.hasOwn(this.#handlers, command.type);
  }

  async apply(command: RecipeCommand): Promise<void> {
    await (this.#handlers[command.type] as (given: RecipeCommand) => unknown)(command);
  }

  async readRun(id: string): Promise<RunDetails> {
    if (this.#stores.runs.find(id)?.table) return readTableRun(this.#stores, id);
    return {
      inputs: {},
      outputs: [],
      ...(await readResult(this.#stores, id)),
      rows: [],
      lacksSecrets: false,
    };
  }

  /** What runs is what the panel showed, or nothing. */
  #approved(
    family: string,
    { hash, changes }: Shown,
  ): { content: Content; facts: Omit<NewRun, 'id' | 'kind'> } {
    const entry = this.#stores.recipeApprovals.activeIn(family);
    if (entry?.hash !== hash) throw new Error('The recipe has changed, or is no longer active.');
    return { content: { ...entry, changes }, facts: { family, hash, name: entry.name } };
  }

  /** The person may have shut the panel meanwhile. */
  #follow({ ending }: Started): void {
    void ending.then((run: Run) => run.failure && !this.#stores.panel.isOpen && notifyOfRun(run));
  }

  async #deleteDraft(id: string): Promise<void> {
    await this.#stores.drafts.remove(id);
    await this.#runs.remove(({ family }) => family === id);
  }

  readonly #handlers: Handlers = {
    decideRecipe: async (command) => {
      const { recipeApprovals } = this.#stores;
      await recipeApprovals.decide(command);
      const entry = recipeApprovals.entries.find(
        ({ id, hash }) => id === command.id && hash === command.hash,
      );
      if (entry) await this.scheduler.follow(familyOf(entry), command.changes);
    },
    deleteRecipe: async ({ id, hash }) => {
      const { recipeApprovals, schedules, database } = this.#stores;
      const entry = recipeApprovals.entries.find((each) => each.id === id && each.hash === hash);
      await recipeApprovals.remove(id, hash);
      const family = entry && familyOf(entry);
      if (!family || recipeApprovals.entries.some((each) => familyOf(each) === family)) return;
      await this.#runs.remove((run) => run.family === family);
      for (const schedule of schedules.all) {
        if (schedule.family === family) await schedules.remove(schedule.id);
      }
      await Promise.all([family, hash].map((scope) => forgetRows(database, scope)));
    },
    forgetRows: ({ family }) => {
      const { recipeApprovals, database } = this.#stores;
      const scopes = [family, recipeApprovals.activeIn(family)?.hash ?? family];
      return Promise.all(scopes.map((scope) => forgetRows(database, scope)));
    },

    startRecording: ({ id, tabId }) =>
      this.#stores.drafts.find(id) ? undefined : this.recorder.start(id, tabId),
    point: ({ at }) => this.recorder.point(at),
    endRecording: ({ keeps, skipsCheck }) => this.recorder.finish(keeps, skipsCheck),

    addDraft: ({ draft, chat = '' }) => {
      const hosts =
        draft.imported?.domains ??
        draft.entries.flatMap(({ url = '' }) => URL.parse(url)?.host ?? []);
      const sent = this.#stores.sessions
        .ofChat(chat)
        .flatMap(({ changeLog }) => changeLog.sentKinds);
      return addDraft(this.#stores, {
        ...draft,
        changes: [...draft.changes, ...sent].filter(({ site }) => isRecipeSite(hosts, site)),
      });
    },
    editDraft: ({ id, name, choices }) => this.#stores.drafts.update(id, { name, choices }),
    deleteDraft: ({ id }) => this.#deleteDraft(id),
    rehearse: async ({ id, draft: family, ...given }) => {
      const draft = this.#stores.drafts.find(family);
      if (!draft || this.#stores.runs.find(id)) return;
      const { recipe } = reviewOf(draft);
      const facts = {
        id,
        family,
        hash: await hashOfRecipe(recipe),
        name: draft.name,
        kind: 'rehearsal',
      } as const;
      await this.#runs.startOnce(facts, { recipe, changes: [] }, given);
    },
    activateDraft: async ({ id, name, hash, changes }) => {
      const { drafts, runs, recipeApprovals } = this.#stores;
      const draft = drafts.find(id);
      if (!draft) return;
      const { recipe, unmapped } = reviewOf(draft);
      const isRehearsed = runs.all.some(
        (run) => run.family === id && run.hash === hash && run.rehearsal,
      );
      if (!isRehearsed || unmapped.length > 0 || hash !== (await hashOfRecipe(recipe))) {
        throw new Error('Rehearse it as it is now.');
      }
      await recipeApprovals.add(name, recipe, changes);
      await this.#deleteDraft(id);
    },

    run: async ({ id, family, inputs, files, ...shown }) => {
      if (this.#stores.runs.find(id)) return;
      const { content, facts } = this.#approved(family, shown);
      this.#follow(
        await this.#runs.startOnce({ ...facts, id, kind: 'once' }, content, { inputs, files }),
      );
    },
    runTable: async (command) => {
      if (this.#stores.runs.find(command.id)) return;
      const { content, facts } = this.#approved(command.table.family, command);
      this.#follow(
        await startTable(
          this.#stores,
          this.#runs,
          { ...facts, id: command.id, kind: 'table' },
          content,
          command,
        ),
      );
    },
    resumeRun: async ({ id, ...shown }) => {
      const run = this.#stores.runs.find(id);
      if (!run?.table || run.state === 'running' || run.state === 'pausing') return;
      const { content, facts } = this.#approved(run.family, shown);
      this.#follow(await resumeTable(this.#stores, this.#runs, { ...run, ...facts }, content));
    },
    pauseRun: ({ id }) => this.#runs.pause(id),
    stopRun: ({ id }) => this.#runs.stop(id),
    deleteRun: ({ id }) => this.#runs.remove((run) => run.id === id),
    settleRow: (command) => settleRow(this.#stores, this.#runs, command),

    setSchedule: (command) => this.scheduler.set(command),
    pauseSchedule: ({ id }) => this.#stores.schedules.update(id, { pausedBy: 'person' }),
    deleteSchedule: ({ id }) => this.#stores.schedules.remove(id),
    runScheduleNow: async ({ id }) => {
      if (this.#stores.schedules.find(id)?.isBegun) return;
      await this.#stores.schedules.update(id, { nextAt: Date.now() });
      void this.scheduler.tick();
    },
    dropWantedRun: () => this.#stores.panel.update({ wantedRun: undefined }),
  };
}
