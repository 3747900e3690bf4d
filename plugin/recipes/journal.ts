import { keepNewest } from '../../bridge/protocol/bounded.ts';
import type { OperationArgs, OperationName } from '../../bridge/protocol/operations.ts';
import {
  bracesIn,
  type JournalEntry,
  looksSecret,
  withoutSecrets,
} from '../../bridge/protocol/recipes/entries.ts';
import type { RecipeStep } from '../../bridge/protocol/recipes/schema.ts';
import type { Observation, StepReport } from '../../bridge/protocol/results.ts';
import { holdsMaskedUrl, isSecretLabel, maskUrl } from '../../bridge/protocol/secrets.ts';
import type { Step } from '../../bridge/protocol/steps.ts';
import { countTargets, type Locator, type Target } from '../../bridge/protocol/targets.ts';

const MAX_ENTRIES = 400;
const MAX_FILLED_FIELDS = 10_000;
const MAX_KEPT_CHARS = 200;

const UNMAPPED: Partial<Record<OperationName, string>> = {
  'page.evaluate': 'a script',
  'tab.history': 'a step forward in history',
  'tab.restore': 'a restore',
  'file.download': 'a download by its URL',
  'file.pdf': 'saving a page as a PDF',
  'recipe.run': 'another recipe',
};

type JournalStep = Omit<JournalEntry, 'seq'>;

const lasts = (locator: Locator | number | undefined): boolean =>
  typeof locator !== 'number' && (!locator?.within || lasts(locator.within));

function gotoStep(url: string): JournalStep {
  return maskUrl(url) === url
    ? { step: { type: 'goto', url } }
    : { unmapped: 'an address with a secret in it' };
}

function journalStepOf(step: Step, report: StepReport): JournalStep {
  const { ref, at, selector, locator: given, ...rest } = step as Step & Target;
  const to: unknown = 'to' in step ? step.to : undefined;
  if (step.type === 'tool') return { unmapped: "a call of a page's tool" };
  if (step.type === 'goto') return gotoStep(step.url);
  if (typeof to === 'number' || /"(ref|at)":|"within":\d/.test(JSON.stringify(to ?? ''))) {
    return { unmapped: `a ${step.type} to a ref` };
  }
  const own = selector === undefined ? given : { css: selector };
  const locator = own && lasts(own) ? own : report.locator;
  const hasTarget = countTargets({ ref, at, selector, locator: given }) > 0;
  if (hasTarget && !locator) return { unmapped: `a ${step.type} on an element that nothing names` };
  const kept = { ...rest, ...(hasTarget && { locator }) } as RecipeStep;
  const field = report.element?.name || undefined;
  // How many there were is all that is kept, since each becomes an input.
  if (step.type === 'upload') return { step: { ...kept, files: step.files.length }, field };
  const isSecret = report.isSecret === true || isSecretLabel(field ?? '');
  if (step.type === 'press' && isSecret && [...step.key].length === 1) {
    return { unmapped: 'a key in a secret field' };
  }
  if (step.type === 'dialog' && step.text) return { unmapped: "an answer to the page's prompt" };
  if (
    step.type === 'fill' &&
    step.replace &&
    (looksSecret(step.replace) || step.replace.length > MAX_KEPT_CHARS)
  ) {
    return { unmapped: 'a replacement of a long or secret text' };
  }
  if (!('value' in step) || step.value === '') {
    return {
      step:
        step.type !== 'fill'
          ? kept
          : step.replace
            ? { ...kept, allowEmpty: true }
            : { type: 'clear', locator },
    };
  }
  const text = String(step.value);
  const withheld =
    isSecret || looksSecret(text) ? 'secret' : text.length > MAX_KEPT_CHARS ? 'long' : undefined;
  return withheld
    ? { step: { ...kept, value: undefined }, field, withheld }
    : { step: kept, field, ...bracesIn(kept) };
}

function journalStepsOf(
  operation: OperationName,
  args: unknown,
  ran: StepReport[],
  hasFailed: boolean,
): JournalStep[] {
  if (operation === 'page.act') {
    const { steps, expect } = args as OperationArgs<'page.act'>;
    // Which of a rule pack's optional steps ran is not known, and the pack is no part of a recipe.
    if (steps.some(({ optional }) => optional)) return [];
    const noted = ran.map((report, index) => journalStepOf(steps[index] as Step, report));
    return expect && !hasFailed ? [...noted, { step: { type: 'assert', ...expect } }] : noted;
  }
  if (hasFailed) return [];
  if (operation === 'tab.open') return [gotoStep((args as OperationArgs<'tab.open'>).url)];
  if (operation === 'tab.reload') return [{ step: { type: 'reload' } }];
  if (operation === 'tab.history' && (args as OperationArgs<'tab.history'>).delta < 0) {
    return [{ step: { type: 'back' } }];
  }
  if (operation === 'page.query') {
    const {
      selector,
      attribute,
      mode = attribute ? 'attr' : 'text',
    } = args as OperationArgs<'page.query'>;
    const how =
      mode === 'attr'
        ? { mode: 'attribute', attribute }
        : { mode: mode === 'text' ? mode : 'html' };
    return [{ step: { type: 'extract', locator: { css: selector }, ...how }, isQuery: true }];
  }
  return UNMAPPED[operation] ? [{ unmapped: UNMAPPED[operation] }] : [];
}

/** What a session has done that worked, as recipe steps. It is in memory only, and holds no secret. */
export class Journal {
  entries: JournalEntry[] = [];
  #lastSeq = 0;
  /** The refs of fields that a view has shown with some text in them. */
  readonly filledFields = new Set<number>();
  /** Only to know a later step that names one. */
  #secrets: string[] = [];
  /** The tab of the last entry, and each tab's opener and page as they were last seen. */
  #tab: string | undefined;
  readonly #tabs = new Map<string, { opener?: string; url?: string }>();

  note(
    operation: OperationName,
    args: unknown,
    outcome: { steps?: StepReport[]; observation?: Observation },
    hasFailed: boolean,
    isSensitive = false,
  ): void {
    const url = outcome.observation?.url;
    const noted = journalStepsOf(operation, args, outcome.steps ?? [], hasFailed);
    const { steps = [] } = args as { steps?: { value?: unknown }[] };
    const typed = noted.flatMap(({ withheld }, index) =>
      withheld === 'secret' ? [String(steps[index]?.value)] : [],
    );
    this.#secrets = [...this.#secrets, ...typed].slice(-MAX_ENTRIES);
    const moved = noted.length > 0 ? this.#tabChange(operation, outcome.observation) : [];
    const from = this.#tabs.get(outcome.observation?.tab ?? '')?.url;
    const added = noted
      .map((entry, index) => ({ ...entry, url: outcome.steps?.[index]?.url ?? url }))
      .filter((_entry, index) => !outcome.steps?.[index]?.isRejoined)

      .flatMap((entry) => withoutSecrets(entry, this.#secrets))
      .map((entry): JournalStep =>
        // What is typed on a sensitive site is no example for a file.
        isSensitive && ['fill', 'type'].includes(entry.step?.type ?? '') && !entry.withheld
          ? { ...entry, isPrivate: true }
          : entry,
      );
    const start = added[0]?.step?.type === 'goto' ? undefined : from;
    const numbered = [...moved, ...added].map((entry, index) => ({
      url,
      from: index === 0 ? start : undefined,
      ...entry,
      seq: (this.#lastSeq += 1),
    }));
    if (numbered.length > 0) this.entries = [...this.entries, ...numbered].slice(-MAX_ENTRIES);
    if (outcome.observation) this.#notePage(outcome.observation);
  }

  noteFields({ source }: Observation): void {
    for (const ref of source?.filledFields ?? []) this.filledFields.add(ref);
    keepNewest(this.filledFields, MAX_FILLED_FIELDS);
  }

  #notePage({ tab, url, openedTabs = [] }: Observation): void {
    const isWhole = !holdsMaskedUrl(url) && !url.endsWith('…');
    this.#tabs.set(tab, { ...this.#tabs.get(tab), url: isWhole ? url : undefined });
    for (const opened of openedTabs) this.#tabs.set(opened, { opener: tab });
    keepNewest(this.#tabs, MAX_ENTRIES);
  }

  /** A recipe opens each address in the tab that it is in, so only the other steps need one. */
  #tabChange(operation: OperationName, observation: Observation | undefined): JournalStep[] {
    const [from, to] = [this.#tab, observation?.tab ?? this.#tab];
    this.#tab = to;
    if (!from || !to || from === to || operation === 'tab.open') return [];
    if (this.#tabs.get(to)?.opener === from) return [{ step: { type: 'tab', to: 'new' } }];
    if (this.#tabs.get(from)?.opener === to) return [{ step: { type: 'tab', to: 'opener' } }];
    return [{ unmapped: 'a change to an unrelated tab' }];
  }
}
