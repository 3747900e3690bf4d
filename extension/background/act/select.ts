import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { quote, shorten } from '../../../bridge/protocol/text.ts';
import { consequenceOfChoice } from '../access/consequence.ts';
import { poll } from '../page/polling.ts';
import { clickOn } from './click.ts';
import { confirm } from './confirmation.ts';
import { changing, wrongKind } from './fields.ts';
import {
  type StepCall,
  type StepOutcome,
  type Subject,
  subjectOf,
  whenReady,
  withSubject,
} from './step.ts';

const OPTIONS_WAIT_MS = 3000;
const MAX_OPTIONS_NAMED = 30;

function missingOption({ label }: Subject, value: string, options: string[]): BrowserError {
  const named = options.slice(0, MAX_OPTIONS_NAMED).map((option) => quote(shorten(option, 60)));
  const more = options.length > named.length ? ' and more' : '';
  const offer = named.length > 0 ? ` It offers ${named.join(', ')}${more}.` : '';
  return new BrowserError('NOT_FOUND', `${label} has no option ${JSON.stringify(value)}.${offer}`, {
    hint:
      named.length > 0 ? 'Select one of its options by its label.' : 'Click the entry you mean.',
  });
}

function takesOne({ label }: Subject): BrowserError {
  return new BrowserError('INVALID_ARGS', `${label} takes one value at a time.`, {
    hint: 'Give one value.',
  });
}

/** A dropdown that the page draws itself: open it, then click the option. */
async function selectDrawn(call: StepCall, subject: Subject, label: string): Promise<void> {
  const { frame, handle } = subject;
  if (!subject.seen.expanded) {
    await frame.ask('noteOptions', {});
    await clickOn(call, subject);
  }
  let offered: string[] = [];
  const pick = async (): Promise<true | undefined> => {
    const found = await frame.ask('findOption', { handle, label });
    const [option, ...others] = found.named;
    offered = found.offered;
    if (others.length > 0) {
      const message = `${found.named.length} options are named ${JSON.stringify(label)}.`;
      throw new BrowserError('LOCATOR_AMBIGUOUS', message, { hint: 'Click the one you mean.' });
    }
    if (option) await clickOn(call, await subjectOf(call, { frame, handle: option.handle }));
    return option && true;
  };
  const picked = await poll(call, call.isPatient ? call.timeoutMs : OPTIONS_WAIT_MS, () =>
    pick().catch((error: unknown) => {
      // The list was drawn anew before the click.
      if (hasCode(error, 'TARGET_STALE') && !error.details.outcomeUnknown) return undefined;
      throw error;
    }),
  );
  if (!picked) throw missingOption(subject, label, offered);
}

async function selectNative(call: StepCall, subject: Subject, values: string[]): Promise<string> {
  const { frame, handle, seen } = subject;
  const choose = async (isTrial: boolean, underDialog: string): Promise<string> => {
    const choice = await whenReady(call, subject, () =>
      changing(frame.ask('chooseOptions', { handle, values, isTrial }), { chosen: underDialog }),
    );
    if ('missing' in choice) throw missingOption(subject, choice.missing, choice.options);
    if ('single' in choice) throw takesOne(subject);
    return choice.chosen;
  };
  const choice = await choose(true, '');
  await confirm(call, subject, consequenceOfChoice(seen, choice), { choice });
  return choose(false, choice);
}

export function select(call: StepCall, step: StepOf<'select'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    const { seen, label } = subject;
    const values = [step.value].flat();
    const report = { type: 'select', target: label };
    if (seen.entry === 'options') {
      return { subject, written: await selectNative(call, subject, values), report };
    }
    if (seen.role !== 'combobox' && !seen.hasListPopup) throw wrongKind(subject, 'a dropdown');
    if (values.length > 1) throw takesOne(subject);
    await selectDrawn(call, subject, values.join());
    return { subject, report: { ...report, detail: 'its option was clicked' } };
  });
}
