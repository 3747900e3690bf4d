import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import type { Obstacle } from '../../messages/content.ts';
import { quote, shorten } from '../../view/text.ts';
import { poll } from '../page/polling.ts';
import { matchesOf } from '../page/targets.ts';
import { clickOn } from './click.ts';
import { deliver } from './delivery.ts';
import { sendChord } from './keyboard.ts';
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

const STEP_FOR_ENTRY = {
  text: 'Use fill.',
  preset: 'Use fill.',
  options: 'Use select.',
  toggle: 'Use check.',
  file: 'Ask the user to attach the file.',
  none: 'Use click, or target the field itself.',
};

function wrongKind({ label, seen }: Subject, wanted: string): BrowserError {
  return new BrowserError('NOT_ACTIONABLE', `${label} is not ${wanted}.`, {
    hint: STEP_FOR_ENTRY[seen.entry],
  });
}

function missingOption({ label }: Subject, value: string, options: string[]): BrowserError {
  const named = options.slice(0, MAX_OPTIONS_NAMED).map((option) => quote(shorten(option, 60)));
  const offer =
    named.length > 0
      ? ` It offers ${named.join(', ')}${options.length > named.length ? ' and more' : ''}.`
      : '';
  return new BrowserError('NOT_FOUND', `${label} has no option ${JSON.stringify(value)}.${offer}`, {
    hint: 'Select one of its options by its label.',
  });
}

/** For a change that the content script makes itself: the page's handlers run before it answers. */
async function changing<T>(change: Promise<T>, underDialog: T): Promise<T> {
  try {
    return await change;
  } catch (error) {
    if (hasCode(error, 'DIALOG_OPEN')) return underDialog;
    throw BrowserError.from(error).with({ outcomeUnknown: true });
  }
}

async function replaceText(
  call: StepCall,
  subject: Subject,
  text: string,
): Promise<Obstacle | null> {
  const obstacle = await subject.frame.ask('focus', { handle: subject.handle, selectAll: true });
  if (obstacle) return obstacle;
  if (text === '') {
    return deliver(call, subject, 'key', () =>
      sendChord(call, { modifiers: [], key: 'Backspace' }),
    );
  }
  return deliver(call, subject, 'text', () => call.tab.debugger.send('Input.insertText', { text }));
}

export function fill(call: StepCall, step: StepOf<'fill'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    const { frame, handle, seen, label } = subject;
    const { value } = step;
    if (seen.entry === 'text') {
      await whenReady(call, subject, () => replaceText(call, subject, value));
    } else if (seen.entry === 'preset') {
      const refusal = await whenReady(call, subject, () =>
        changing(frame.ask('setPreset', { handle, value }), null),
      );
      if (refusal) {
        throw new BrowserError('INVALID_ARGS', `${label} does not take that value.`, {
          hint: `Write it like this: ${refusal.rejected}.`,
        });
      }
    } else {
      throw wrongKind(subject, 'a text field');
    }
    return { subject, written: value, report: { type: 'fill', target: label } };
  });
}

export function check(call: StepCall, step: StepOf<'check'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    const { seen, label } = subject;
    const { checked = true } = step;
    if (seen.entry !== 'toggle') throw wrongKind(subject, 'a checkbox, a radio button or a switch');
    if (seen.checked === checked) {
      return { report: { type: 'check', target: label, verified: true, detail: 'was so already' } };
    }
    if (!checked && seen.role === 'radio') {
      throw new BrowserError('NOT_ACTIONABLE', `${label} cannot be unchecked.`, {
        hint: 'Check another button of its group.',
      });
    }
    await clickOn(call, subject);
    return { subject, written: String(checked), report: { type: 'check', target: label } };
  });
}

/** A dropdown that the page draws itself: open it, then click the option. */
async function selectDrawn(call: StepCall, subject: Subject, value: string): Promise<void> {
  const find = async (): Promise<Subject | undefined> => {
    const { count, first } = await matchesOf(call, { role: 'option', name: value, exact: true });
    if (count > 1) {
      throw new BrowserError(
        'LOCATOR_AMBIGUOUS',
        `${count} options are named ${JSON.stringify(value)}.`,
        { hint: 'Click the one you mean.' },
      );
    }
    return first[0] && subjectOf(call, first[0]);
  };
  if (!subject.seen.expanded) await clickOn(call, subject);
  const picked = await poll(call, call.isPatient ? call.timeoutMs : OPTIONS_WAIT_MS, async () => {
    try {
      const option = await find();
      if (option) await clickOn(call, option);
      return option;
    } catch (error) {
      // The list was drawn anew before the click.
      if (hasCode(error, 'TARGET_STALE') && !error.details.outcomeUnknown) return undefined;
      throw error;
    }
  });
  if (picked) return;
  throw new BrowserError(
    'NOT_FOUND',
    `${subject.label} was opened, and shows no option ${JSON.stringify(value)}.`,
    {
      hint: 'Click the entry you mean.',
    },
  );
}

export function select(call: StepCall, step: StepOf<'select'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    const { frame, handle, seen, label } = subject;
    const values = [step.value].flat();
    const report = { type: 'select', target: label };
    const takesOne = (): BrowserError =>
      new BrowserError('INVALID_ARGS', `${label} takes one value at a time.`, {
        hint: 'Give one value.',
      });

    if (seen.entry !== 'options') {
      if (seen.role !== 'combobox' && !seen.hasListPopup) throw wrongKind(subject, 'a dropdown');
      if (values.length > 1) throw takesOne();
      await selectDrawn(call, subject, values.join());
      return { subject, report: { ...report, detail: 'its option was clicked' } };
    }
    const choice = await whenReady(call, subject, () =>
      changing(frame.ask('chooseOptions', { handle, values }), { chosen: values.join(', ') }),
    );
    if ('missing' in choice) throw missingOption(subject, choice.missing, choice.options);
    if ('single' in choice) throw takesOne();
    return { subject, written: choice.chosen, report };
  });
}
