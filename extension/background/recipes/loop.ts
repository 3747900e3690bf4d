// Runs a recipe's `each`. A row is known by its key and never by its place, since its steps can change the list.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { ROW_REF } from '../../../bridge/protocol/recipes/loops.ts';
import {
  changesPage,
  type Loop,
  type Planned,
  stepsIn,
} from '../../../bridge/protocol/recipes/plan.ts';
import { hashOfJson, type LoopReport } from '../../../bridge/protocol/recipes/schema.ts';
import type { Step } from '../../../bridge/protocol/steps.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { ColumnNames } from '../../view/column-names.ts';
import type { Call } from '../access/call.ts';
import type { StepRunner } from '../act/step-runner.ts';
import { currentUrl } from '../page/admission.ts';
import { ignoreStale } from '../page/frames.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { closeUnasked } from '../tabs/tabs.ts';
import { PagedList, type Row, signatureOf } from './paged-list.ts';
import type { RowMarks } from './row-marks.ts';

const MAX_COLLECTED_CHARS = 5_000_000;
const MAX_KEY_CHARS = 200;
/** What a call keeps of its time for the steps after the loop, and for its answer. */
const RESERVE_MS = 8000;

/** What a loop needs of the run that it is part of. */
export interface LoopHost {
  call: Call;
  runner: StepRunner;
  marks: RowMarks | undefined;
  /** The same key stands for another row under other inputs. */
  markScope: unknown;
  /** The person's approval of the recipe names nothing that it sends. */
  listsNoChange: boolean;
  paceMs: number;
  /** Runs the moves, and waits until all that they have sent is answered. */
  runMoves(moves: Planned[], prepare?: (move: Planned) => Promise<Planned>): Promise<void>;
}

export class LoopRun {
  readonly report: LoopReport;
  readonly records: Record<string, string>[] = [];
  /** The key of the row that is under way. */
  row: string | undefined;
  readonly #host: LoopHost;
  readonly #loop: Loop;
  readonly #list: PagedList;
  readonly #onlyReads: boolean;
  /** A row that only reads or downloads can simply be done again if it was cut off. */
  readonly #canRepeat: boolean;
  readonly #columns = new ColumnNames();
  /** The ids of the rows that need nothing more, and of all that have shown. */
  readonly #handled = new Set<string>();
  readonly #met = new Set<string>();
  /** The pages that have shown since a row was last worked on. A list may lead from its last page to its first. */
  readonly #turned = new Set<string>();
  readonly #doubtful: Row[] = [];
  #firstPage: Row[] = [];
  #pageNumber = 1;
  #chars = 0;
  #longestMs = 0;

  constructor(host: LoopHost, index: number, loop: Loop) {
    this.#host = host;
    this.#loop = loop;
    const steps = stepsIn(loop.moves);
    const isHarmless = (step: Step, at: number): boolean =>
      !changesPage(step) || steps[at + 1]?.type === 'download';
    this.#onlyReads = !steps.some(changesPage);
    this.#canRepeat = this.#onlyReads || (host.listsNoChange && steps.every(isHarmless));
    const extracts = steps.some(({ type }) => type === 'extract');
    const collectsRows = !extracts && (loop.as !== undefined || loop.moves.length === 0);
    this.#list = new PagedList(host.runner, loop, collectsRows);
    this.report = { step: index, rows: 0, pages: 1, skipped: 0, doubtful: [] };
  }

  async run(): Promise<void> {
    const list = this.#list;
    if (!(await list.lookUntil((rows) => rows.length > 0))) {
      await list.assertNoErrorPage();
      if (this.#loop.optional) return;
      const { locator, key } = this.#loop;
      const keyed = key ? ` with a text at ${JSON.stringify(key.css)}` : '';
      throw new BrowserError(
        'LOCATOR_NOT_FOUND',
        `No row${keyed} matches ${JSON.stringify(locator)}.`,
      );
    }
    this.#firstPage = list.rows;
    while ((await this.#goThroughRows()) && ((await this.#scrollOn()) || (await this.#turnPage())));
    // This run's report names them, so no later one has to.
    for (const row of this.#doubtful) await this.#mark(row, 'done');
  }

  get #isRehearsal(): boolean {
    return this.#host.call.recipe?.isRehearsal === true;
  }

  /** Those that show now, as they come and go. False if a bound has ended the loop. */
  async #goThroughRows(): Promise<boolean> {
    for (let rows; rows !== this.#list.rows;) {
      rows = this.#list.rows;
      this.#noteRows(rows);
      for (const row of rows) {
        if (this.#handled.has(row.id)) continue;
        if (await this.#wasDoneBefore(row)) continue;
        this.report.stoppedBy = this.#boundReached();
        if (this.report.stoppedBy) return false;
        if (this.#loop.moves.length === 0) await this.#finish(row, {});
        else await this.#workOn(row);
        if (rows !== this.#list.rows) break;
      }
    }
    return true;
  }

  #noteRows(rows: Row[]): void {
    for (const { id } of rows) this.#met.add(id);
    const mustDiffer = this.#loop.onlyNew || !this.#onlyReads;
    const twin = mustDiffer && rows.find(({ id }) => !id.startsWith('1 '));
    if (!twin) return;
    const key = JSON.stringify(shorten(twin.key, MAX_KEY_CHARS));
    throw new BrowserError('LOCATOR_AMBIGUOUS', `Two rows have the key ${key}.`, {
      hint: 'Give the loop a key that tells all its rows apart.',
    });
  }

  #boundReached(): LoopReport['stoppedBy'] {
    const max = this.#isRehearsal && this.#loop.moves.length > 0 ? 1 : this.#loop.max;
    if (this.report.rows >= max) return 'max';
    if (this.#chars > MAX_COLLECTED_CHARS) return 'size';
    const leftMs = this.#host.call.deadline.at - Date.now();
    return this.report.rows > 0 && leftMs < this.#longestMs + RESERVE_MS ? 'time' : undefined;
  }

  #markKey({ key }: Row): Promise<string> {
    return hashOfJson([this.#host.markScope, key]);
  }

  async #mark(row: Row, state: 'begun' | 'done' | undefined): Promise<void> {
    await this.#host.marks?.set(await this.#markKey(row), state);
  }

  async #wasDoneBefore(row: Row): Promise<boolean> {
    const state = this.#host.marks?.get(await this.#markKey(row));
    if (state === 'done') this.report.skipped += 1;
    if (state === 'begun') this.#doubt(row);
    if (state) this.#handled.add(row.id);
    return state !== undefined;
  }

  #doubt(row: Row): void {
    this.#doubtful.push(row);
    this.report.doubtful.push(shorten(row.key, MAX_KEY_CHARS));
  }

  async #finish(row: Row, extracted: Record<string, string>): Promise<void> {
    const record = row.fields ? this.#columns.rowOf(row.fields) : extracted;
    if (Object.keys(record).length > 0) this.records.push(record);
    this.#chars += JSON.stringify(record).length;
    this.#handled.add(row.id);
    this.report.rows += 1;
    // What it has read would be lost with the worker, so the row is done only when the run has ended.
    if (this.#onlyReads) this.#host.marks?.setAtEnd(await this.#markKey(row));
    else await this.#mark(row, 'done');
  }

  async #workOn(row: Row): Promise<void> {
    const { call, runner } = this.#host;
    const [list, startedAt] = [this.#list, Date.now()];
    const before = list.rows;
    if ((await list.current(row))?.key !== row.key) {
      if (!(await list.look()).some(({ id }) => id === row.id)) this.#handled.add(row.id);
      return;
    }
    const page = await runner.page('read');
    const home = { tab: page.tab, url: await currentUrl(page), tabs: call.session.tabs };
    const { changeLog } = call.session;
    const [ranBefore, sentBefore] = [runner.ran.length, changeLog.count];
    this.row = shorten(row.key, MAX_KEY_CHARS);
    call.recipe?.variables.push(row.key);
    if (!this.#canRepeat) await this.#mark(row, 'begun');
    try {
      await this.#host.runMoves(this.#loop.moves, (move) => this.#aimedAt(row, before, move));
    } catch (error) {
      const mayHaveSent =
        BrowserError.from(error).details.outcomeUnknown ||
        changeLog.entries.some(({ number, state }) => number > sentBefore && state !== 'withheld');
      await this.#mark(row, mayHaveSent ? 'begun' : undefined);
      throw error;
    }
    const extracted = runner.ran
      .slice(ranBefore)
      .flatMap(({ step, number, output }) =>
        output && 'text' in output
          ? [[('as' in step && step.as) || `step ${number}`, output.text]]
          : [],
      );
    await this.#finish(row, Object.fromEntries(extracted) as Record<string, string>);
    this.row = undefined;
    this.#turned.clear();
    await this.#comeBack(row, before, home);
    this.#longestMs = Math.max(this.#longestMs, Date.now() - startedAt);
  }

  /** The row is looked for anew before each step, since a page may draw it again, or reuse its element for another. */
  async #aimedAt(row: Row, before: Row[], move: Planned): Promise<Planned> {
    const json = JSON.stringify(move.steps);
    const place = `"within":${ROW_REF}`;
    if (!json.includes(place)) return move;
    const list = this.#list;
    const now = await list.current(row);
    let handle = now?.key === row.key ? now.handle : undefined;
    if (!handle) {
      // A row that is being edited may show a field in place of its key.
      const isEdited = (rows: Row[]): boolean =>
        now !== undefined &&
        !before.some(({ key }) => key === now.key) &&
        rows.length === before.length - (now.key === '' ? 1 : 0) &&
        (now.key === '' || before.at(-1) !== row);
      await list.lookUntil((rows) => rows.some(({ id }) => id === row.id) || isEdited(rows));
      handle =
        list.rows.find(({ id }) => id === row.id)?.handle ??
        (isEdited(list.rows) ? now?.handle : undefined);
    }
    if (!handle && move.steps.every(({ optional }) => optional)) return { ...move, steps: [] };
    if (!handle) {
      throw new BrowserError('LOCATOR_NOT_FOUND', 'Its row is no longer in the list.', {
        failedStep: move.index,
      });
    }
    const ref = (await this.#host.runner.page('read')).tab.refs.refOf(handle);
    return { ...move, steps: JSON.parse(json.replaceAll(place, `"within":${ref}`)) as Step[] };
  }

  #run(step: Step): Promise<void> {
    return this.#host.runMoves([{ index: this.report.step, action: 'each', steps: [step] }]);
  }

  /** From wherever the row's steps have led. */
  async #comeBack(
    row: Row,
    before: Row[],
    home: { tab: AgentTab; url: string; tabs: AgentTab[] },
  ): Promise<void> {
    const { call, runner } = this.#host;
    const list = this.#list;
    if (runner.lastPage?.tab !== home.tab) await runner.switchTo(home.tab);
    for (const tab of call.session.tabs) {
      if (!home.tabs.includes(tab)) await closeUnasked({ ...call, tab });
    }
    const hasLeft = (await currentUrl(await runner.page('read'))) !== home.url;
    if (hasLeft) await this.#run({ type: 'goto', url: home.url });
    else if ((await list.current(row))?.key === row.key) return;

    const isNewDocument = hasLeft || (await ignoreStale(row.frame.ask('layout', {}))) === undefined;
    if (!isNewDocument) await list.look();
    else await this.#awaitSameList(before);
    await this.#noteRenamed(row, before);
    if (this.#pageNumber === 1) this.#firstPage = list.rows;
  }

  /** A page that is opened again may have lost its filter, and show rows that the recipe was never meant for. */
  async #awaitSameList(before: Row[]): Promise<void> {
    const list = this.#list;
    const fits = (earlier: Row[]): boolean => {
      const ids = new Set(list.rows.map(({ id }) => id));
      const gone = earlier.filter(({ id }) => !ids.has(id));
      const added = list.rows.filter(({ id }) => !this.#met.has(id));
      const isRelated = gone.length < earlier.length || earlier === before;
      return (
        isRelated && gone.every(({ id }) => this.#handled.has(id)) && added.length <= gone.length
      );
    };
    const isOver = (rows: Row[]): boolean =>
      rows.length > 0 && (fits(before) || fits(this.#firstPage));
    if (!(await list.lookUntil(isOver))) await list.assertNoErrorPage();
    const isFirstPage =
      this.#pageNumber > 1 &&
      list.rows.some(({ id }) => this.#firstPage.some((each) => each.id === id));
    if (isFirstPage && fits(this.#firstPage)) this.#pageNumber = 1;
    else if (!fits(before)) {
      throw new BrowserError(
        'ACTION_FAILED',
        'The list showed other rows when the loop came back to it.',
        {
          hint: 'Start the recipe from an address that holds its search, or open each row in a new tab.',
        },
      );
    }
  }

  /** A row whose key its own steps have changed is no new row. But another may have taken its place instead. */
  async #noteRenamed(row: Row, before: Row[]): Promise<void> {
    const { rows } = this.#list;
    const at = before.indexOf(row);
    const successor = rows[at];
    if (!successor || this.#met.has(successor.id) || rows.some(({ id }) => id === row.id)) return;
    const isCertain =
      (await this.#list.current(row))?.key === successor.key &&
      (at < before.length - 1 || !(await this.#list.nextStep()));
    await this.#mark(successor, isCertain ? 'done' : 'begun');
    if (!isCertain) this.#doubt(successor);
    this.#handled.add(successor.id);
  }

  async #scrollOn(): Promise<boolean> {
    const list = this.#list;
    const hasNews = (): boolean => list.rows.some(({ id }) => !this.#handled.has(id));
    await list.look();
    return hasNews() || ((await list.scrollOn()) && hasNews());
  }

  async #turnPage(): Promise<boolean> {
    const { call, paceMs } = this.#host;
    const list = this.#list;
    const [step, before] = [await list.nextStep(), list.rows];
    if (!step) return false;
    const maxPages = this.#isRehearsal ? Math.min(2, this.#loop.maxPages) : this.#loop.maxPages;
    this.report.stoppedBy = this.#pageNumber >= maxPages ? 'maxPages' : this.#boundReached();
    if (this.report.stoppedBy) return false;
    this.#turned.add(signatureOf(before));
    await sleep(paceMs, call.signal);
    await this.#run(step);
    if (!(await list.awaitNextPage()) || this.#turned.has(signatureOf(list.rows))) return false;
    const beginsWith = (rows: Row[]): boolean =>
      rows.every(({ id }, at) => list.rows[at]?.id === id);
    const hasGrown = beginsWith(before);
    // After the last page's number, a pager may have a link that shows all the rows again.
    if (!this.#loop.key && !hasGrown && beginsWith(this.#firstPage)) return false;
    this.#pageNumber += 1;
    this.report.pages = Math.max(this.report.pages, this.#pageNumber);
    // With no key, a row that reads like one of an earlier page is another row, as two equal payments are.
    if (!this.#loop.key && !hasGrown) this.#handled.clear();
    return true;
  }
}
