import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { countTargets } from '../../../bridge/protocol/targets.ts';
import type { Attempt, Input } from '../input/input.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { focusedTarget } from '../page/targets.ts';
import { assertFits, wrongKind } from './fields.ts';
import {
  type ActingStep,
  named,
  type StepOutcome,
  whenReady,
  withoutRetry,
  withTarget,
  type Write,
} from './step.ts';

/** A code or a card number may be split over boxes of up to this size, which pass the focus on. */
const MAX_BOX_CHARS = 6;

function charactersOf(text: string): string[] {
  const segments = new Intl.Segmenter().segment(text.replace(/\r\n?/g, '\n'));
  return Array.from(segments, ({ segment }) => segment);
}

/** Enter could send a message and Tab leave the field, so those go in as text, as emoji do. */
function enter(input: Input, target: ResolvedTarget, character: string): Attempt {
  const isKey = character.length === 1 && !/\p{Cc}/u.test(character);
  return isKey
    ? input.pressKey(target, { modifiers: [], key: character })
    : input.insertText(target, character);
}

/** Where the focus is now, if typing may go on there. */
async function nextBox(page: ActingStep, { target, written }: Write): Promise<ResolvedTarget> {
  const { frame, handle } = await focusedTarget(page);
  if (handle === target.handle) return target;
  if (
    frame.documentId === target.frame.documentId &&
    target.info.isOneLine &&
    written.length <= MAX_BOX_CHARS
  ) {
    const next = await resolveTarget(page, { frame, handle });
    if (next.info.inputKind === 'text' && next.info.isOneLine && next.info.isEmpty) return next;
  }
  throw new BrowserError('ACTION_FAILED', `The focus left ${target.label}.`);
}

export function type(page: ActingStep, step: StepOf<'type'>): Promise<StepOutcome> {
  const characters = charactersOf(step.value);
  return withTarget(page, step, async (target) => {
    if (target.info.inputKind !== 'text') throw wrongKind(target, 'a text field');
    assertFits(target, step.value);
    // An editor takes a lone line break for Enter, however it comes.
    if (target.info.editor && characters.includes('\n')) {
      throw new BrowserError(
        'INVALID_ARGS',
        `In ${target.label} a typed line break could send the text.`,
        { hint: 'Use fill for several lines, or a step that presses Enter.' },
      );
    }
    const input = await requestInput(page, { kind: 'fill', target, text: step.value });
    let write: Write = { target, written: '', reading: 'typed' };
    const writes = [write];

    const typeOne = async (character: string): Promise<void> => {
      await whenReady(page, write.target, async (attempt) => {
        if (write.written === '') {
          const obstacle = await input.ask(target.frame, 'focus', {
            handle: write.target.handle,
            purpose: countTargets(step) > 0 ? 'append' : 'continue',
          });
          if (obstacle) return obstacle;
        } else if (attempt > 0) {
          const next = await nextBox(page, write);
          if (next !== write.target) {
            writes.push((write = { target: next, written: '', reading: 'typed' }));
          }
        }
        return enter(input, write.target, character);
      });
      write.written += character;
    };
    for (const [index, character] of characters.entries()) {
      const progress = (): string => `${index} of ${characters.length} characters were typed.`;
      await (index === 0 ? typeOne(character) : withoutRetry(progress, typeOne(character)));
    }
    const detail = writes.length > 1 ? `over ${writes.length} fields` : undefined;
    const isInEditor = target.info.editor && true;
    return { target, writes, report: { ...named(page, target), detail, isInEditor } };
  });
}
