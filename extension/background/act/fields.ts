import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import type { Target } from '../../../bridge/protocol/targets.ts';
import { quote, shorten } from '../../../bridge/protocol/text.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { search } from '../page/search.ts';
import { clickOn, withFieldLeft } from './click.ts';
import { FILLABLE, withFieldOpened } from './in-place.ts';
import { setSlider } from './slider.ts';
import {
  type ActingStep,
  named,
  type StepOutcome,
  whenReady,
  withTarget,
  type Write,
} from './step.ts';
import { replacePiece, replaceText } from './text-entry.ts';

type Filling = Target & { value: string; replace?: string };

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
    hint: info.isCell
      ? 'Use type on a cell, or double-click it to open its editor.'
      : STEP_FOR_KIND[info.inputKind],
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

/** Whether a guess is found would spell a secret out. */
function assertHasPieces({ info, label }: ResolvedTarget): void {
  if (info.inputKind === 'text' && !info.isSecret) return;
  throw new BrowserError('INVALID_ARGS', `${label} takes only a whole value.`, {
    hint: 'Leave replace out.',
    hadNoEffect: true,
  });
}

async function write(
  page: ActingStep,
  target: ResolvedTarget,
  { value, replace }: Filling,
): Promise<Write> {
  const { info, label } = target;
  if (replace !== undefined) assertHasPieces(target);
  if (info.range) return setSlider(page, target, info.range, value);
  if (info.inputKind === 'preset') {
    await setPreset(page, target, value);
    return { target, written: value };
  }
  if (info.inputKind !== 'text') throw wrongKind(target, 'a text field');
  if (info.editor === 'terminal') {
    throw new BrowserError(
      'NOT_ACTIONABLE',
      `${label} is a terminal, and has no value to replace.`,
      {
        hint: 'Use type, and then press Enter.',
      },
    );
  }
  assertFits(target, value);
  const input = await requestInput(page, { kind: 'fill', target, text: value });
  if (replace !== undefined) {
    return { target, written: await replacePiece(page, input, target, replace, value) };
  }
  // Backspace in an empty field takes away the tag or the recipient before it.
  if (value !== '' || !info.isEmpty) await replaceText(page, input, target, value);
  return { target, written: value };
}

/** A selector often names the box around an editor or a field. */
async function fieldIn(page: ActingStep, target: ResolvedTarget): Promise<ResolvedTarget> {
  const { frame, handle, info } = target;
  if (info.role !== 'clickable' || info.inputKind !== 'none' || info.range) return target;
  const found = await search(frame, 'locate', { css: FILLABLE, within: handle });
  const only = 'count' in found && found.count === 1 ? found.first[0] : undefined;
  return only ? resolveTarget(page, { frame, handle: only.handle }) : target;
}

export function fill(page: ActingStep, step: Filling): Promise<StepOutcome> {
  return withTarget(page, step, async (given) => {
    const target = await fieldIn(page, given);
    const written = await withFieldOpened(page, target, (field) => write(page, field, step));
    const detail =
      written.target === target ? undefined : `its click opened ${written.target.label}`;
    const isInEditor = written.target.info.editor && true;
    return { target, writes: [written], report: { ...named(page, target), detail, isInEditor } };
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
    await clickOn(page, await withFieldLeft(page, target));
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
