import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isObstacle, type Obstacle } from '../../messages/content.ts';
import type { Attempt, Input } from '../input/input.ts';
import type { ResolvedTarget } from '../input/target.ts';
import { type ActingStep, whenReady, withoutRetry } from './step.ts';

/** Replaces the selection. */
async function putText(input: Input, target: ResolvedTarget, text: string): Attempt {
  const { frame, handle, info } = target;
  if (text === '') return input.pressKey(target, { modifiers: [], key: 'Backspace' });
  // What is typed into a code editor gains brackets and indents. What is pasted does not.
  const pasted =
    info.editor === 'code' && (await input.change(frame, 'paste', { handle, text }, true));
  if (pasted) return isObstacle(pasted) ? pasted : {};
  return input.insertText(target, text);
}

async function addParagraphs(
  page: ActingStep,
  input: Input,
  target: ResolvedTarget,
  lines: string[],
): Promise<void> {
  const adding = async (): Promise<void> => {
    for (const line of lines) {
      await whenReady(page, target, () => input.startParagraph(target));
      if (line) await whenReady(page, target, () => input.insertText(target, line));
    }
  };
  await withoutRetry(() => 'Only part of the text was entered.', adding());
}

/** Lexical keeps all of one insertion in one paragraph. */
function paragraphsOf(page: ActingStep, { info }: ResolvedTarget, text: string): string[] {
  return info.editor === 'lexical' && !page.isSynthetic ? text.split(/\r\n?|\n/) : [text];
}

async function selectAll(input: Input, target: ResolvedTarget): Promise<Obstacle | undefined> {
  const selection = await input.pressKey(target, { modifiers: ['ControlOrMeta'], key: 'a' });
  if (isObstacle(selection)) return selection;
  await target.frame.ask('nextFrame', {});
  return undefined;
}

export async function replaceText(
  page: ActingStep,
  input: Input,
  target: ResolvedTarget,
  text: string,
): Promise<void> {
  const { frame, handle, info } = target;
  const [first = '', ...rest] = paragraphsOf(page, target, text);
  const isPlain = !info.editor && !page.isSynthetic && text !== '';
  await whenReady(page, target, async () => {
    if (isPlain) return input.insertText(target, text, { replaces: true });
    const obstacle = await input.ask(frame, 'focus', { handle, purpose: 'replace' });
    if (obstacle) return obstacle;
    if (page.isSynthetic) return input.change(frame, 'imitate', { handle, text }, null);
    return (info.editor && (await selectAll(input, target))) ?? putText(input, target, first);
  });
  await addParagraphs(page, input, target, rest);
}

function pieceError(
  { label }: ResolvedTarget,
  found: { count: number } | { maxLength: number },
): BrowserError {
  if ('maxLength' in found) {
    return new BrowserError(
      'INVALID_ARGS',
      `${label} takes at most ${found.maxLength} characters.`,
      { hadNoEffect: true },
    );
  }
  return found.count === 0
    ? new BrowserError('NOT_FOUND', `${label} does not hold the text to replace.`, {
        hint: 'Read the field by its ref, and copy the piece exactly.',
        hadNoEffect: true,
      })
    : new BrowserError(
        'LOCATOR_AMBIGUOUS',
        `${label} holds the text to replace ${found.count} times.`,
        {
          hint: 'Give more of the text around it, in both replace and value.',
          hadNoEffect: true,
        },
      );
}

async function selectPiece(
  input: Input,
  target: ResolvedTarget,
  piece: string,
  text: string,
  isAllSelected = false,
): Promise<Obstacle | { whole: string; isSelected: boolean }> {
  const { frame, handle } = target;
  const found = await input.ask(frame, 'selectPiece', { handle, piece, text, isAllSelected });
  if (isObstacle(found) || 'whole' in found) return found;
  if ('needsAllSelected' in found) {
    return (await selectAll(input, target)) ?? selectPiece(input, target, piece, text, true);
  }
  // Or the next key would replace all of it.
  if (isAllSelected) await input.pressKey(target, { modifiers: [], key: 'ArrowRight' });
  throw pieceError(target, found);
}

/** Returns all that the field should now hold. */
export async function replacePiece(
  page: ActingStep,
  input: Input,
  target: ResolvedTarget,
  piece: string,
  text: string,
): Promise<string> {
  const { frame, handle, info } = target;
  const [first = '', ...rest] = paragraphsOf(page, target, text);
  const { whole, isSelected } = await whenReady(page, target, async () => {
    const found =
      (await input.ask(frame, 'focus', { handle, purpose: 'continue' })) ??
      (await selectPiece(input, target, piece, text));
    if (isObstacle(found) || !found.isSelected) return found;
    // An editor hears of a new selection a moment later.
    if (info.editor) await frame.ask('nextFrame', {});
    const put = await (page.isSynthetic
      ? input.change(frame, 'imitate', { handle, text }, null)
      : putText(input, target, first));
    return isObstacle(put) ? put : found;
  });
  await (isSelected
    ? addParagraphs(page, input, target, rest)
    : replaceText(page, input, target, whole));
  return whole;
}
