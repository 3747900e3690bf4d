import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { quote, shorten } from '../../../bridge/protocol/text.ts';
import { isObstacle, type OptionMatch } from '../../messages/content.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { poll } from '../page/polling.ts';
import { clickOn, withFieldLeft } from './click.ts';
import { wrongKind } from './fields.ts';
import {
  type ActingStep,
  InterruptedError,
  named,
  type StepOutcome,
  whenReady,
  withoutRetry,
  withTarget,
} from './step.ts';
import { replaceText } from './text-entry.ts';

type Chosen = Extract<OptionMatch, { chosen: string }>;

const OPTIONS_WAIT_MS = 3000;
/** An option that has not shown by now may need its name typed. */
const SEARCH_AFTER_MS = 250;
const CLOSING_MS = 400;
const MAX_OPTIONS_NAMED = 30;

function missingOption(
  { label, info }: ResolvedTarget,
  value: string,
  options: string[],
): BrowserError {
  const listed = options.slice(0, MAX_OPTIONS_NAMED).map((option) => quote(shorten(option, 60)));
  const more = options.length > listed.length ? ' and more' : '';
  const offer = listed.length > 0 ? ` It offers ${listed.join(', ')}${more}.` : '';
  const pick =
    listed.length > 0 ? 'Select one of its options by its label.' : 'Click the entry you mean.';
  const add =
    info.inputKind === 'text' ? ' If it takes new entries, type yours and press Enter.' : '';
  return new BrowserError('NOT_FOUND', `${label} has no option ${JSON.stringify(value)}.${offer}`, {
    hint: pick + add,
  });
}

function takesOne({ label }: ResolvedTarget): BrowserError {
  return new BrowserError('INVALID_ARGS', `${label} takes one value at a time.`, {
    hint: 'Give one value.',
  });
}

async function isOpen({ frame, handle }: ResolvedTarget, hasPicked: boolean): Promise<boolean> {
  if (hasPicked) await frame.ask('quiet', { capMs: CLOSING_MS });
  const info = await frame.ask('inspect', { handle });
  if (!isObstacle(info) && (info.expanded || info.role === 'listbox')) return true;
  return hasPicked && (await frame.ask('findOption', { handle, label: '' })).offered.length > 0;
}

async function search(page: ActingStep, field: ResolvedTarget, text: string): Promise<void> {
  const { frame, handle } = field;
  const input = await requestInput(page, { kind: 'fill', target: field, text });
  const isWritable = !(await input.ask(frame, 'focus', { handle, purpose: 'replace' }));
  if (isWritable) await replaceText(page, input, field, text);
}

/** A dropdown that the page draws itself: open it, search in it if need be, and click the option. Returns its name. */
async function selectDrawn(
  page: ActingStep,
  target: ResolvedTarget,
  label: string,
  hasPicked: boolean,
): Promise<string> {
  const { frame, handle, info } = target;
  const isClosed = !(await isOpen(target, hasPicked));
  await frame.ask('noteOptions', { handle, isClosed });
  if (isClosed) await clickOn(page, target);

  const searchAt = Date.now() + SEARCH_AFTER_MS;
  let hasSearched = false;
  let offered: string[] = [];
  const pick = async (): Promise<string | undefined> => {
    const found = await frame.ask('findOption', { handle, label });
    const [option, ...others] = found.named;
    if (found.offered.length > 0) offered = found.offered;
    if (others.length > 0) {
      const message = `${found.named.length} options are named ${JSON.stringify(label)}.`;
      throw new BrowserError('LOCATOR_AMBIGUOUS', message, { hint: 'Click the one you mean.' });
    }
    if (option && !found.isChosen) {
      await clickOn(page, await resolveTarget(page, { frame, handle: option.handle }));
    }
    const field = info.inputKind === 'text' ? handle : found.search;
    if (!option && field && !hasSearched && Date.now() > searchAt) {
      hasSearched = true;
      await search(
        page,
        field === handle ? target : await resolveTarget(page, { frame, handle: field }),
        label,
      );
    }
    return option?.name;
  };
  const picked = await poll(page, page.hasExplicitTimeout ? page.timeoutMs : OPTIONS_WAIT_MS, () =>
    pick().catch((error: unknown) => {
      if (error instanceof InterruptedError) throw error;
      // The list was drawn anew before the click.
      if (hasCode(error, 'TARGET_STALE') && !error.details.outcomeUnknown) return undefined;
      throw error;
    }),
  );
  if (picked === undefined) throw missingOption(target, label, offered);
  return picked;
}

/** An earlier choice may still be fetching the options of this one. */
async function awaitOptions(
  page: ActingStep,
  { frame, handle }: ResolvedTarget,
  values: string[],
): Promise<void> {
  const quietFrom = Date.now() + SEARCH_AFTER_MS;
  await poll(page, page.hasExplicitTimeout ? page.timeoutMs : OPTIONS_WAIT_MS, async () => {
    const isOver =
      !page.hasExplicitTimeout && Date.now() > quietFrom && !page.tab.activity.isFetching;
    return (
      !('missing' in (await frame.ask('matchOptions', { handle, values }))) || isOver || undefined
    );
  });
}

async function selectNative(
  page: ActingStep,
  target: ResolvedTarget,
  values: string[],
): Promise<Chosen> {
  const { frame, handle } = target;
  const chosenBy = async (attempt: () => Promise<OptionMatch>): Promise<Chosen> => {
    const choice = await whenReady(page, target, attempt);
    if ('missing' in choice) throw missingOption(target, choice.missing, choice.options);
    if ('alike' in choice) {
      const message = `${choice.alike.length} options have that label. Their values are ${choice.alike.map(quote).join(', ')}.`;
      throw new BrowserError('LOCATOR_AMBIGUOUS', message, { hint: 'Select by the value.' });
    }
    if ('single' in choice) throw takesOne(target);
    return choice;
  };
  await awaitOptions(page, target, values);
  const { chosen: choice } = await chosenBy(() => frame.ask('matchOptions', { handle, values }));
  const input = await requestInput(page, { kind: 'select', target, choice });
  return chosenBy(() =>
    input.change(frame, 'chooseOptions', { handle, values }, { chosen: choice }),
  );
}

export function select(page: ActingStep, step: StepOf<'select'>): Promise<StepOutcome> {
  return withTarget(page, step, async (target) => {
    const { info } = target;
    const values = [step.value].flat();
    const reportOf = (choices: string[]): StepOutcome['report'] => ({
      ...named(page, target),
      detail: info.isSecret
        ? undefined
        : `chose ${choices.map((choice) => quote(shorten(choice, 100))).join(', ')}`,
    });
    if (info.inputKind === 'options') {
      const { chosen: written, isMenu } = await selectNative(page, target, values);
      const report = reportOf([written]);
      if (!isMenu) return { target, writes: [{ target, written }], report };
      const detail = [report.detail, 'the page added a field and reset the list']
        .filter(Boolean)
        .join(', ');
      return { target, report: { ...report, detail } };
    }
    if (!['combobox', 'listbox'].includes(info.role) && !info.hasListPopup) {
      const error = wrongKind(target, 'a dropdown');
      throw info.inputKind === 'text'
        ? error.with({ hint: 'Use fill, and then click the suggestion if it offers one.' })
        : error;
    }
    if (info.isUnderList) await withFieldLeft(page, target);
    const choices: string[] = [];
    for (const [index, value] of values.entries()) {
      const picking = selectDrawn(page, target, value, index > 0);
      const progress = (): string => `${index} of ${values.length} options were clicked.`;
      choices.push(await (index === 0 ? picking : withoutRetry(progress, picking)));
    }
    const report = reportOf(choices);
    // A button's menu holds commands, and shows no choice afterwards.
    if (info.role === 'button') return { target, report };
    return {
      target,
      report,
      writes: values.map((written) => ({ target, written, reading: 'chosen' })),
    };
  });
}
