import { isObstacle } from '../../messages/content.ts';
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
  for (const line of lines) {
    await whenReady(page, target, () => input.startParagraph(target));
    if (line) await whenReady(page, target, () => input.insertText(target, line));
  }
}

export async function replaceText(
  page: ActingStep,
  input: Input,
  target: ResolvedTarget,
  text: string,
): Promise<void> {
  const { frame, handle, info } = target;
  // Lexical keeps all of one insertion in one paragraph.
  const [first = '', ...rest] =
    info.editor === 'lexical' && !page.isSynthetic ? text.split(/\r\n?|\n/) : [text];
  const isPlain = !info.editor && !page.isSynthetic && text !== '';
  await whenReady(page, target, async () => {
    if (isPlain) return input.insertText(target, text, { replaces: true });
    const obstacle = await input.ask(frame, 'focus', { handle, purpose: 'replace' });
    if (obstacle) return obstacle;
    if (page.isSynthetic) return input.change(frame, 'imitate', { handle, text }, null);
    if (info.editor) {
      const selection = await input.pressKey(target, { modifiers: ['ControlOrMeta'], key: 'a' });
      if (isObstacle(selection)) return selection;
      await frame.ask('nextFrame', {});
    }
    return putText(input, target, first);
  });
  await withoutRetry(
    () => 'Only part of the text was entered.',
    addParagraphs(page, input, target, rest),
  );
}
