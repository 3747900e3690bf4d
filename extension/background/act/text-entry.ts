import type { Chord } from '../../../bridge/protocol/keys.ts';
import { isObstacle, type Obstacle } from '../../messages/content.ts';
import { changing, deliver, type Delivered } from '../input/delivery.ts';
import { sendChord } from './keyboard.ts';
import { type ResolvedTarget, type StepCall, whenReady, withoutRetry } from './step.ts';

type Attempt = Promise<Obstacle | Delivered>;

export function insertText(
  call: StepCall,
  target: ResolvedTarget,
  text: string,
  { replaces = false } = {},
): Attempt {
  return deliver(call, target, { gesture: 'text', replaces }, () =>
    call.tab.debugger.send('Input.insertText', { text }),
  );
}

export function strike(call: StepCall, target: ResolvedTarget, chord: Chord): Attempt {
  return deliver(call, target, { gesture: 'key' }, () => sendChord(call, chord));
}

/** By the editing command and not by Enter, which in a chat box sends the message. */
function startParagraph(call: StepCall, target: ResolvedTarget): Attempt {
  const event = { type: 'rawKeyDown' as const, key: 'Unidentified', commands: ['insertParagraph'] };
  return deliver(call, target, { gesture: 'key' }, () =>
    call.tab.debugger.send('Input.dispatchKeyEvent', event),
  );
}

/** Replaces the selection. */
async function putText(call: StepCall, target: ResolvedTarget, text: string): Attempt {
  const { frame, handle, info } = target;
  if (text === '') return strike(call, target, { modifiers: [], key: 'Backspace' });
  // What is typed into a code editor gains brackets and indents. What is pasted does not.
  const pasted =
    info.editor === 'code' && (await changing(frame.ask('paste', { handle, text }), true));
  if (pasted) return isObstacle(pasted) ? pasted : {};
  return insertText(call, target, text);
}

async function addParagraphs(
  call: StepCall,
  target: ResolvedTarget,
  lines: string[],
): Promise<void> {
  for (const line of lines) {
    await whenReady(call, target, () => startParagraph(call, target));
    if (line) await whenReady(call, target, () => insertText(call, target, line));
  }
}

export async function replaceText(
  call: StepCall,
  target: ResolvedTarget,
  text: string,
): Promise<void> {
  const { frame, handle, info } = target;
  // Lexical keeps all of one insertion in one paragraph.
  const [first = '', ...rest] =
    info.editor === 'lexical' && !call.isSynthetic ? text.split(/\r\n?|\n/) : [text];
  const isPlain = !info.editor && !call.isSynthetic && text !== '';
  await whenReady(call, target, async () => {
    if (isPlain) return insertText(call, target, text, { replaces: true });
    const obstacle = await frame.ask('focus', { handle, purpose: 'replace' });
    if (obstacle) return obstacle;
    if (call.isSynthetic) return changing(frame.ask('imitate', { handle, text }), null);
    if (info.editor) {
      const selection = await strike(call, target, { modifiers: ['ControlOrMeta'], key: 'a' });
      if (isObstacle(selection)) return selection;
      await frame.ask('nextFrame', {});
    }
    return putText(call, target, first);
  });
  await withoutRetry(() => 'Only part of the text was entered.', addParagraphs(call, target, rest));
}
