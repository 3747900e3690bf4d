import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import type { Obstacle } from '../../messages/content.ts';
import { clickOn } from './click.ts';
import { deliver } from './delivery.ts';
import { sendChord } from './keyboard.ts';
import { type StepCall, type StepOutcome, type Subject, whenReady, withSubject } from './step.ts';

const STEP_FOR_ENTRY = {
  text: 'Use fill.',
  preset: 'Use fill.',
  options: 'Use select.',
  toggle: 'Use check.',
  file: 'Ask the user to attach the file.',
  none: 'Use click, or target the field itself.',
};

export function wrongKind({ label, seen }: Subject, wanted: string): BrowserError {
  return new BrowserError('NOT_ACTIONABLE', `${label} is not ${wanted}.`, {
    hint: STEP_FOR_ENTRY[seen.entry],
  });
}

/** For a change that the content script makes itself: the page's handlers run before it answers. */
export async function changing<T>(change: Promise<T>, underDialog: T): Promise<T> {
  try {
    return await change;
  } catch (error) {
    if (hasCode(error, 'DIALOG_OPEN')) return underDialog;
    throw BrowserError.from(error).with({ outcomeUnknown: true });
  }
}

/** In a one-line field Chrome takes a line break as Enter, which would send the form unasked. */
function assertFits({ seen, label }: Subject, text: string): void {
  if (!seen.isOneLine || !/[\r\n]/.test(text)) return;
  throw new BrowserError(
    'INVALID_ARGS',
    `${label} takes one line, and the value has a line break.`,
    {
      hint: 'Leave it out. To send the form, add a step that presses Enter.',
    },
  );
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
      assertFits(subject, value);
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
      const report = { type: 'check', target: label, detail: 'was so already' };
      return { subject, written: String(checked), report };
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
