import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { countTargets } from '../../../bridge/protocol/targets.ts';
import type { Obstacle } from '../../messages/content.ts';
import type { Delivered } from '../input/delivery.ts';
import { confirmText } from '../input/request.ts';
import { focusedTarget } from '../page/targets.ts';
import { assertFits, wrongKind } from './fields.ts';
import {
  type ResolvedTarget,
  type StepCall,
  type StepOutcome,
  subjectOf,
  whenReady,
  withoutRetry,
  withSubject,
  type Write,
} from './step.ts';
import { insertText, strike } from './text-entry.ts';

/** A code or a card number may be split over boxes of up to this size, which pass the focus on. */
const MAX_BOX_CHARS = 6;

function charactersOf(text: string): string[] {
  const segments = new Intl.Segmenter().segment(text.replace(/\r\n?/g, '\n'));
  return Array.from(segments, ({ segment }) => segment);
}

/** Enter could send a message and Tab leave the field, so those go in as text, as emoji do. */
function enter(
  call: StepCall,
  target: ResolvedTarget,
  character: string,
): Promise<Obstacle | Delivered> {
  const isKey = character.length === 1 && !/\p{Cc}/u.test(character);
  return isKey
    ? strike(call, target, { modifiers: [], key: character })
    : insertText(call, target, character);
}

/** Where the focus is now, if typing may go on there. */
async function nextBox(call: StepCall, { target, written }: Write): Promise<ResolvedTarget> {
  const { frame, handle } = await focusedTarget(call);
  if (handle === target.handle) return target;
  if (
    frame.documentId === target.frame.documentId &&
    target.info.isOneLine &&
    written.length <= MAX_BOX_CHARS
  ) {
    const next = await subjectOf(call, { frame, handle });
    if (next.info.inputKind === 'text' && next.info.isOneLine && next.info.isEmpty) return next;
  }
  throw new BrowserError('ACTION_FAILED', `The focus left ${target.label}.`);
}

export function type(call: StepCall, step: StepOf<'type'>): Promise<StepOutcome> {
  const characters = charactersOf(step.value);
  return withSubject(call, step, async (target) => {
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
    await confirmText(call, target, step.value);
    let write: Write = { target, written: '', reading: 'typed' };
    const writes = [write];

    const typeOne = async (character: string): Promise<void> => {
      await whenReady(call, write.target, async (attempt) => {
        if (write.written === '') {
          const obstacle = await target.frame.ask('focus', {
            handle: write.target.handle,
            purpose: countTargets(step) > 0 ? 'append' : 'continue',
          });
          if (obstacle) return obstacle;
        } else if (attempt > 0) {
          const next = await nextBox(call, write);
          if (next !== write.target) {
            writes.push((write = { target: next, written: '', reading: 'typed' }));
          }
        }
        return enter(call, write.target, character);
      });
      write.written += character;
    };
    for (const [index, character] of characters.entries()) {
      const progress = (): string => `${index} of ${characters.length} characters were typed.`;
      await (index === 0 ? typeOne(character) : withoutRetry(progress, typeOne(character)));
    }
    const detail = writes.length > 1 ? `over ${writes.length} fields` : undefined;
    return { target, writes, report: { type: 'type', target: target.label, detail } };
  });
}
