import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { quote, shorten } from '../../../bridge/protocol/text.ts';
import { changing } from '../input/delivery.ts';
import { confirmText } from '../input/request.ts';
import { clickOn } from './click.ts';
import {
  type StepCall,
  type StepOutcome,
  type Subject,
  subjectOf,
  whenReady,
  withSubject,
} from './step.ts';
import { replaceText } from './text-entry.ts';

const STEP_FOR_ENTRY = {
  text: 'Use fill.',
  preset: 'Use fill.',
  options: 'Use select.',
  toggle: 'Use check.',
  file: 'Use upload.',
  none: 'Use click, or target the field itself.',
};

export function wrongKind({ label, seen }: Subject, wanted: string): BrowserError {
  return new BrowserError('NOT_ACTIONABLE', `${label} is not ${wanted}.`, {
    hint: STEP_FOR_ENTRY[seen.entry],
  });
}

/** In a one-line field Chrome takes a line break as Enter, which would send the form unasked. */
export function assertFits({ seen, label }: Subject, text: string): void {
  if (!seen.isOneLine || !/[\r\n]/.test(text)) return;
  throw new BrowserError(
    'INVALID_ARGS',
    `${label} takes one line, and the value has a line break.`,
    {
      hint: 'Leave it out. To send the form, add a step that presses Enter.',
    },
  );
}

async function setPreset(call: StepCall, subject: Subject, value: string): Promise<void> {
  const { frame, handle, label } = subject;
  const refusal = await whenReady(call, subject, () =>
    changing(frame.ask('setPreset', { handle, value }), null),
  );
  if (!refusal) return;
  throw new BrowserError('INVALID_ARGS', `${label} does not take that value.`, {
    hint: `Write it like this: ${refusal.rejected}.`,
  });
}

export function fill(
  call: StepCall,
  step: StepOf<'fill' | 'clear'> & { value: string },
): Promise<StepOutcome> {
  const { type, value } = step;
  return withSubject(call, step, async (subject) => {
    const { seen, label } = subject;
    if (seen.entry === 'text') {
      assertFits(subject, value);
      await confirmText(call, subject, value);
      // Backspace in an empty field takes away the tag or the recipient before it.
      if (value !== '' || !seen.isEmpty) await replaceText(call, subject, value);
    } else if (seen.entry === 'preset') {
      await confirmText(call, subject, value);
      await setPreset(call, subject, value);
    } else {
      throw wrongKind(subject, 'a text field');
    }
    return { subject, writes: [{ subject, written: value }], report: { type, target: label } };
  });
}

export function clear(call: StepCall, step: StepOf<'clear'>): Promise<StepOutcome> {
  return fill(call, { ...step, value: '' });
}

export function check(call: StepCall, step: StepOf<'check'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    const { seen, label } = subject;
    const { checked = true } = step;
    const writes = [{ subject, written: String(checked) }];
    if (seen.entry !== 'toggle') throw wrongKind(subject, 'a checkbox, a radio button or a switch');
    if (seen.checked === checked) {
      const report = { type: 'check', target: label, detail: 'was so already' };
      return { subject, writes, report };
    }
    if (!checked && seen.role === 'radio') {
      throw new BrowserError('NOT_ACTIONABLE', `${label} cannot be unchecked.`, {
        hint: 'Check another button of its group.',
      });
    }
    await clickOn(call, subject);
    if (seen.checked === 'mixed') {
      // Which way a click takes it from there is the page's choice.
      await subject.frame.ask('nextFrame', {});
      const now = await subjectOf(call, subject);
      if (now.seen.checked !== checked) await clickOn(call, now);
    }
    // The boxes of a list often share one name.
    const facts = [!checked && 'unticked', seen.row && `in ${quote(shorten(seen.row, 40))}`];
    const detail = facts.filter(Boolean).join(' ') || undefined;
    return { subject, writes, report: { type: 'check', target: label, detail } };
  });
}
