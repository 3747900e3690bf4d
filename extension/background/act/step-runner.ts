// The one engine for steps. A batch, a recipe and a rule pack all run on it.
import { covers, type Level } from '../../../bridge/protocol/access.ts';
import { REFUSAL_CODES } from '../../../bridge/protocol/error-codes.ts';
import { type BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import type { Observation, StepReport } from '../../../bridge/protocol/results.ts';
import { type Step, type StepOf, STEPS } from '../../../bridge/protocol/steps.ts';
import { printUrl } from '../../view/header.ts';
import { type Call, trafficOf } from '../access/call.ts';
import { awaitTurn } from '../access/turn.ts';
import { dialogIsOpen } from '../debugger/page-activity.ts';
import { observe } from '../observe/observe.ts';
import { admit, readmit } from '../page/admission.ts';
import { attachIfPossible } from '../page/attach.ts';
import { logStep } from '../page/call-log.ts';
import { shieldFocus } from '../page/focus-shield.ts';
import { framesOf } from '../page/frames.ts';
import { assertValuesKept, checkKeptValues, keepValues } from '../page/kept-values.ts';
import { failedLoad, type Landing, landingOf } from '../page/landing.ts';
import { type Destination, navigate } from '../page/navigation.ts';
import type { Pages, ReadablePage } from '../page/page.ts';
import { settle } from '../page/settle.ts';
import type { UnfinishedCall } from '../sessions/change-log.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { openerOf } from '../tabs/openers.ts';
import { awaitDownload, tabFor } from './aftermath.ts';
import { effectsOfClick } from './click.ts';
import { readAnswer } from './page-tool.ts';
import { ReadBack } from './read-back.ts';
import { RunChanges } from './run-changes.ts';
import { type PageStep, runStep } from './run-step.ts';
import type { NumberedStep, RanStep, StepOutput } from './step.ts';

/** What a batch and a recipe do differently. A hook stops the run by throwing. */
export interface RunHooks {
  /** A reload and a step back have no `url`. */
  beforeGoto(url?: string): Promise<void>;
  afterGoto(landing: Landing, url?: string): void;
  /** The page has taken in the steps so far. */
  afterSettling?(): Promise<void>;
  /** The document has had no input yet. */
  beforeFirstInput?(page: ReadablePage): Promise<void>;
}

/** What comes after a wait for the page, where that lets it be shorter. */
interface Ending {
  /** A value that the page takes back a little later is caught too. */
  isCheckedAgain?: boolean;
  isViewNext?: boolean;
}

const EXCUSED_IF_OPTIONAL = ['LOCATOR_NOT_FOUND', 'NOT_ACTIONABLE', 'DEADLINE'] as const;

/** For these, that means that there was no dialog or no tab. For a `select` it would mean a missing option. */
const EXCUSED_IF_NOT_FOUND = ['dialog', 'tab'];

/** A choice or a tick may send its form. */
const SEND_NOTHING = ['fill', 'clear', 'type', 'hover'];

const TOOL_TIMEOUT_MS = 30_000;
/** What it takes to tell a tool to stop, before the call's own time is over. */
const TOOL_RESERVE_MS = 1500;

export class StepRunner {
  readonly ran: RanStep[] = [];
  readonly changes: RunChanges;
  /** Absent between two steps, while the page takes in the earlier one. */
  current: NumberedStep | undefined;
  /** The step that is under way or comes next. Absent after the last. */
  next: NumberedStep | undefined;
  readonly #call: Call;
  #args: PageArgs;
  readonly #hooks: RunHooks;
  readonly #readBack = new ReadBack();
  #page: ReadablePage | undefined;
  /** The level at which the page has been admitted since the last step. */
  #admitted: Level | undefined;
  #unsettled: { since: number; frameId: number } | undefined;
  #removeShield: (() => Promise<void>) | undefined;
  #isBusy = false;
  #hasActed = false;
  /** How many downloads had begun before the last step that could start one. */
  #downloadsBefore = Infinity;
  /** What came of the first steps, which an earlier call has run. */
  #rejoined: UnfinishedCall['ran'] = [];

  constructor(call: Call, args: PageArgs, hooks: RunHooks) {
    this.#call = call;
    this.#args = args;
    this.#hooks = hooks;
    this.changes = new RunChanges(call);
  }

  /** Give it all the steps before any runs. Returns whether an earlier call has run some of them. */
  rejoin(steps: Step[]): boolean {
    const { session } = this.#call;
    const tab =
      this.#args.tab === undefined
        ? session.currentTab
        : session.changeLog.unfinished && session.tab(this.#args.tab);
    this.#rejoined = this.changes.rejoin(steps, tab?.name);
    return this.#rejoined.length > 0;
  }

  get reports(): StepReport[] {
    return this.ran.map(({ report }) => report);
  }

  /** The step that a failure is logged under. */
  get lastTried(): Step['type'] | 'read' {
    const tried = this.current ?? (this.#hasActed ? this.ran.at(-1) : this.next);
    return tried?.step.type ?? 'read';
  }

  /** A sign-in popup closes itself at its last click. */
  get isTabClosed(): boolean {
    return this.#page?.tab.closed.aborted ?? false;
  }

  /** It asks for no grant, so a read from it fails where the tab has left its sites. */
  get lastPage(): ReadablePage | undefined {
    return this.#page;
  }

  /** The next steps run in that tab. */
  async switchTo({ name }: AgentTab): Promise<void> {
    await this.#unshield();
    this.#call.session.record.currentTab = name;
    this.#args = { ...this.#args, tab: name };
    this.#page = undefined;
    this.#readBack.forgetLast();
    await this.page('read');
  }

  /** If the steps' tab was a popup and has closed, its opener takes its place. Returns whether it has. */
  async returnToOpener(): Promise<boolean> {
    const opener = this.#page && this.isTabClosed && openerOf(this.#page);
    if (!opener) return false;
    const since = this.#page?.tab.lastInput?.at ?? Date.now();
    await this.switchTo(opener);
    // The opener is often told of the outcome, and loads something.
    this.noteChange(since);
    await this.#settle();
    return true;
  }

  /** The page that the steps run in, from the gate. */
  async page<L extends Level>(level: L): Promise<Pages[L]> {
    if (this.#page && covers(this.#admitted, level)) return this.#page as Pages[L];
    const page = await (this.#page
      ? readmit(this.#page, level)
      : admit(this.#call, level, this.#args));
    this.#page = page;
    this.#admitted = level;
    return page;
  }

  /** Runs the steps in order, and stops at the first failure. */
  async run(steps: NumberedStep[], ending: Ending = {}): Promise<void> {
    const setsValue = (at: number): boolean =>
      STEPS[steps[at]?.step.type ?? 'wait'].setsValue === true && !steps[at]?.step.resets;
    try {
      for (const [index, each] of steps.entries()) {
        if (await this.#skip(each)) continue;
        this.next = each;
        const isFillingIn =
          setsValue(index - 1) && setsValue(index) && !this.#page?.tab.activity.navigation;
        if (!isFillingIn) await this.#catchUp();
        this.current = each;
        await this.#runOne(each);
        this.current = undefined;
      }
      this.next = undefined;
      await this.#catchUp(ending);
    } finally {
      await this.#unshield();
    }
  }

  /** For something other than a step that has changed the page since then. The next `run` waits for it. */
  noteChange(since: number, frameId = 0): void {
    this.#unsettled = { since, frameId };
    this.#admitted = undefined;
    this.#hasActed = true;
  }

  /** Waits for all that the steps have made the page send, and for the answers. */
  async awaitChanges(timeoutMs: number): Promise<void> {
    const [page, until] = [this.#page, Date.now() + timeoutMs];
    let since = Date.now();
    let hasNews =
      page &&
      !this.isTabClosed &&
      ((await this.changes.awaitLateChange(page)) || this.#isHolding(page));
    // An answer can lead to the next request, as an upload's does to the one that commits it.
    do {
      if (hasNews && !this.isTabClosed) this.noteChange(since);
      await this.#settle();
      since = Date.now();
      hasNews = await this.changes.awaitAnswers(until);
    } while (hasNews);
  }

  /** Throws if the steps have left the tab on Chrome's own error page. */
  async assertLoaded(): Promise<void> {
    const page = this.#page;
    const failure =
      page && !this.isTabClosed && !page.tab.activity.dialog && (await failedLoad(page));
    if (failure) throw failure;
  }

  async observe(reserved = 0, find?: string): Promise<Observation> {
    const page = this.#page ?? (await this.page('read'));
    const observation = await observe(page, {
      busy: this.#isBusy,
      acted: this.#hasActed,
      reserved,
      find,
    });
    const last = this.ran.at(-1);
    if (last?.step.type === 'click' && last.frame && observation.mode === 'nochange') {
      last.report.detail ??= observation.dialog ? undefined : await effectsOfClick(last.frame);
    }
    return observation;
  }

  /** The page as a failure has left it, when that can be had without asking anyone. */
  async observeAfter(error: BrowserError, reserved = 0): Promise<Observation | undefined> {
    const page = this.#page;
    const isRefusal = hasCode(error, ...REFUSAL_CODES);
    if (!page || page.signal.aborted || (isRefusal && !this.#hasActed)) return undefined;
    try {
      const isReadable = page.tab.activity.dialog
        ? !isRefusal
        : (await framesOf(page))[0].isReadable;
      return isReadable ? await this.observe(reserved) : undefined;
    } catch {
      return undefined;
    }
  }

  async #skip({ step, number }: NumberedStep): Promise<boolean> {
    const earlier = this.#rejoined.shift();
    if (!earlier) return false;
    const output = earlier.output as StepOutput | undefined;
    this.ran.push({ step, number, report: { ...earlier.report, isRejoined: true }, output });
    if (this.#rejoined.length === 0) {
      await this.page('read');
      this.noteChange(this.changes.startedAt);
    }
    return true;
  }

  #isHolding({ session, tab }: ReadablePage): boolean {
    return session.changeLog.firstHeld(tab.name) !== undefined;
  }

  async #runOne({ step, number }: NumberedStep): Promise<void> {
    await awaitTurn(this.#call);
    this.#call.session.noteDoing({ deed: step.type });
    try {
      await this.#runByType(step, number);
    } catch (error) {
      const isAbsent =
        hasCode(error, ...EXCUSED_IF_OPTIONAL) ||
        (hasCode(error, 'NOT_FOUND') && EXCUSED_IF_NOT_FOUND.includes(step.type));
      if (!step.optional || !isAbsent || this.#call.signal.aborted) throw error;
      this.#call.session.noteDoing(undefined);
    } finally {
      this.#admitted = undefined;
    }
  }

  async #runByType(step: Step, number: number): Promise<void> {
    switch (step.type) {
      case 'goto':
        return this.#goTo({ kind: 'url', url: step.url }, step, number);
      case 'reload':
        return this.#goTo({ kind: 'reload' }, step, number);
      case 'back':
        return this.#goTo({ kind: 'history', delta: -1 }, step, number);
      case 'tab':
        await this.switchTo(
          await tabFor(this.#call, (this.#page ?? (await this.page('read'))).tab, step),
        );
        this.noteChange(Date.now());
        break;
      case 'download':
        await awaitDownload(this.#call, this.#downloadsBefore, step);
        this.#downloadsBefore += 1;
        break;
      default:
        return this.#runOnPage(step, number);
    }
    this.ran.push({ step, number, report: { type: step.type } });
    logStep(this.#call, { type: step.type });
  }

  async #goTo(
    to: Destination,
    step: StepOf<'goto' | 'reload' | 'back'> & Step,
    number: number,
  ): Promise<void> {
    const { timeoutMs = this.#args.timeoutMs } = step;
    const url = to.kind === 'url' ? to.url : undefined;
    this.#downloadsBefore = this.#call.session.downloads.begun;
    await this.#unshield();
    await this.#hooks.beforeGoto(url);
    const { page, isSettled } = await navigate(this.#call, to, { ...this.#args, timeoutMs });
    this.#page = { ...page, timeoutMs: this.#args.timeoutMs };
    this.#isBusy = !isSettled;
    this.#hasActed = true;
    this.#readBack.forgetLast();
    const landing = await landingOf(page);
    this.#hooks.afterGoto(landing, url);
    const report = { type: step.type, url: printUrl(landing.url) };
    this.ran.push({ step, number, report });
    logStep(page, report, url ?? landing.url);
  }

  async #runOnPage(step: PageStep, number: number): Promise<void> {
    const { level } = STEPS[step.type];
    if (this.#page?.tab.activity.dialog && step.type !== 'dialog') throw dialogIsOpen();
    const page = await this.page(level);
    const { tab, use } = page;
    if (tab.activity.dialog && step.type !== 'dialog') throw dialogIsOpen();
    // A refusal from between calls is no failure of this one.
    if (!this.#hasActed) tab.activity.takeRefusal();
    // More input would only pile up behind the card.
    if (level === 'act' && step.type !== 'dialog' && this.#isHolding(page)) {
      await this.changes.whileWaiting(page, this.ran, () => settle(page, Date.now()));
    }
    if (level === 'act' && !tab.activity.dialog && !trafficOf(page).page.cause) {
      await this.#hooks.beforeFirstInput?.(page);
    }
    if (level === 'act' && step.type !== 'dialog') {
      await (SEND_NOTHING.includes(step.type) ? checkKeptValues : assertValuesKept)(page);
    }
    if (level === 'act') this.#downloadsBefore = page.session.downloads.begun;
    if (level === 'act') this.#removeShield ??= await shieldFocus(page);

    const since = this.#unsettled?.since ?? Date.now();
    const {
      target,
      writes = [],
      output,
      ...outcome
    } = await runStep(page, step, async () => {
      this.#unsettled = { since, frameId: 0 };
      this.#readBack.repeatLast();
      await this.#settle();
    });
    const report: StepReport = {
      type: step.type,
      ...outcome.report,
      locator: target?.info.locator,
    };
    if (target?.info.isSecret) report.isSecret = true;
    this.ran.push({ step, number, report, output, frame: target?.frame });
    logStep(page, report, target?.frame.url ?? use.url);
    if (output) return;
    if (step.type === 'hover') await keepValues(page, [], []);

    this.noteChange(since, target?.frame.frameId);
    // A step that got real input through leaves the next one its own tries.
    if (!report.untrusted) use.evictions = 0;
    if (writes.length === 0 && step.type !== 'dialog' && !tab.activity.dialog) {
      this.#readBack.forgetLast();
    }
    if (writes.length > 0 || step.type === 'upload') tab.record.hasInput = true;
    if ((step as Step).resets) return;
    for (const write of writes) this.#readBack.add({ ...write, report, step: number });
  }

  async #catchUp(ending?: Ending): Promise<void> {
    await this.#settle(ending).catch((error: unknown) => {
      // Only a step that needs the page fails for its being gone.
      const needsPage = this.next && !['goto', 'tab'].includes(this.next.step.type);
      if (!this.isTabClosed || needsPage) throw error;
    });
    await this.#hooks.afterSettling?.();
  }

  async #settle({ isCheckedAgain, isViewNext }: Ending = {}): Promise<void> {
    const page = this.#page;
    if (!page || !this.#unsettled) return;
    const { since, frameId } = this.#unsettled;
    this.#unsettled = undefined;
    await attachIfPossible(page);
    this.#isBusy = !(await this.changes.whileWaiting(page, this.ran, () =>
      settle(page, since, frameId, { isViewNext }),
    ));
    const { lastInput } = page.tab;
    const last = this.ran.at(-1)?.report;
    if (last && lastInput?.picker && lastInput.at >= since) {
      last.detail = 'it asks for a file: use upload on it';
    }
    await this.#readBack.verify(page, isCheckedAgain ? since : undefined);
    if (last?.awaited) await this.#awaitAnswer(page, last);
  }

  /** A page's tool can make a change at any time, and wait for it. The person's time is not the tool's. */
  async #awaitAnswer(page: ReadablePage, report: StepReport): Promise<void> {
    let until = Date.now() + (page.timeoutMs ?? TOOL_TIMEOUT_MS);
    while (report.awaited) {
      const since = Date.now();
      await readAnswer(page, report, since > Math.min(until, page.deadline.at - TOOL_RESERVE_MS));
      const isHolding = this.#isHolding(page);
      if (report.awaited && !isHolding) continue;
      this.#isBusy = !(await this.changes.whileWaiting(page, this.ran, () => settle(page, since)));
      until += Date.now() - since;
    }
  }

  async #unshield(): Promise<void> {
    const remove = this.#removeShield;
    this.#removeShield = undefined;
    await remove?.();
  }
}
