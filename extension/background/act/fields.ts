import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import type { Target } from '../../../bridge/protocol/targets.ts';
import { quote, shorten } from '../../../bridge/protocol/text.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { clickOn } from './click.ts';
import { type ActingStep, named, type StepOutcome, whenReady, withTarget } from './step.ts';
import { replaceText } from './text-entry.ts';

const STEP_FOR_KIND = {
  text: 'Use fill.',
  preset: 'Use fill.',
  options: 'Use select.',
  toggle: 'Use check.',
  file: 'Use upload.',
  none: 'Use click, or target the field itself.',
};

export function wrongKind({ label, info }: ResolvedTarget, wanted: string): BrowserError {
  return new BrowserError('NOT_ACTIONABLE', `${label} is not ${wanted}.`, {
    hint: STEP_FOR_KIND[info.inputKind],
  });
}

/** In a one-line field Chrome takes a line break as Enter, which would send the form unasked. */
export function assertFits({ info, label }: ResolvedTarget, text: string): void {
  if (!info.isOneLine || !/[\r\n]/.test(text)) return;
  throw new BrowserError(
    'INVALID_ARGS',
    `${label} takes one line, and the value has a line break.`,
    {
      hint: 'Leave it out. To send the form, add a step that presses Enter.',
    },
  );
}

async function setPreset(page: ActingStep, target: ResolvedTarget, value: string): Promise<void> {
  const { frame, handle, label } = target;
  const input = await requestInput(page, { kind: 'fill', target, text: value });
  const refusal = await whenReady(page, target, () =>
    input.change(frame, 'setPreset', { handle, value }, null),
  );
  if (!refusal) return;
  throw new BrowserError('INVALID_ARGS', `${label} does not take that value.`, {
    hint: `Write it like this: ${refusal.rejected}.`,
  });
}

export function fill(page: ActingStep, step: Target & { value: string }): Promise<StepOutcome> {
  const { value } = step;
  return withTarget(page, step, async (target) => {
    const { info } = target;
    if (info.inputKind === 'text') {
      assertFits(target, value);
      const input = await requestInput(page, { kind: 'fill', target, text: value });
      // Backspace in an empty field takes away the tag or the recipient before it.
      if (value !== '' || !info.isEmpty) await replaceText(page, input, target, value);
    } else if (info.inputKind === 'preset') {
      await setPreset(page, target, value);
    } else {
      throw wrongKind(target, 'a text field');
    }
    const report = { ...named(page, target), isInEditor: info.editor && true };
    return { target, writes: [{ target, written: value }], report };
  });
}

export function clear(page: ActingStep, step: StepOf<'clear'>): Promise<StepOutcome> {
  return fill(page, { ...step, value: '' });
}

export function check(page: ActingStep, step: StepOf<'check'>): Promise<StepOutcome> {
  return withTarget(page, step, async (target) => {
    const { info, label } = target;
    const { checked = true } = step;
    const writes = [{ target, written: String(checked) }];
    if (info.inputKind !== 'toggle') {
      throw wrongKind(target, 'a checkbox, a radio button or a switch');
    }
    if (info.checked === checked) {
      const report = { ...named(page, target), detail: 'was so already' };
      return { target, writes, report };
    }
    if (!checked && info.role === 'radio') {
      throw new BrowserError('NOT_ACTIONABLE', `${label} cannot be unchecked.`, {
        hint: 'Check another button of its group.',
      });
    }
    await clickOn(page, target);
    if (info.checked === 'mixed') {
      // Which way a click takes it from there is the page's choice.
      await target.frame.ask('nextFrame', {});
      const now = await resolveTarget(page, target);
      if (now.info.checked !== checked) await clickOn(page, now);
    }
    // The boxes of a list often share one name.
    const facts = [!checked && 'unticked', info.row && `in ${quote(shorten(info.row, 40))}`];
    const detail = facts.filter(Boolean).join(' ') || undefined;
    return { target, writes, report: { ...named(page, target), detail } };
  });
}
