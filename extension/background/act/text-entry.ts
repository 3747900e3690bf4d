import type { Chord } from '../../../bridge/protocol/keys.ts';
import { isObstacle, type Obstacle } from '../../messages/content.ts';
import { changing, deliver, type Delivered } from '../input/delivery.ts';
import { sendChord } from './keyboard.ts';
import { type StepCall, type Subject, whenReady, withoutRetry } from './step.ts';

type Attempt = Promise<Obstacle | Delivered>;

export function insertText(
  call: StepCall,
  subject: Subject,
  text: string,
  { replaces = false } = {},
): Attempt {
  return deliver(call, subject, { gesture: 'text', replaces }, () =>
    call.tab.debugger.send('Input.insertText', { text }),
  );
}

export function strike(call: StepCall, subject: Subject, chord: Chord): Attempt {
  return deliver(call, subject, { gesture: 'key' }, () => sendChord(call, chord));
}

/** By the editing command and not by Enter, which in a chat box sends the message. */
function startParagraph(call: StepCall, subject: Subject): Attempt {
  const event = { type: 'rawKeyDown' as const, key: 'Unidentified', commands: ['insertParagraph'] };
  return deliver(call, subject, { gesture: 'key' }, () =>
    call.tab.debugger.send('Input.dispatchKeyEvent', event),
  );
}

/** Replaces the selection. */
async function putText(call: StepCall, subject: Subject, text: string): Attempt {
  const { frame, handle, seen } = subject;
  if (text === '') return strike(call, subject, { modifiers: [], key: 'Backspace' });
  // What is typed into a code editor gains brackets and indents. What is pasted does not.
  const pasted =
    seen.editor === 'code' && (await changing(frame.ask('paste', { handle, text }), true));
  if (pasted) return isObstacle(pasted) ? pasted : {};
  return insertText(call, subject, text);
}

async function addParagraphs(call: StepCall, subject: Subject, lines: string[]): Promise<void> {
  for (const line of lines) {
    await whenReady(call, subject, () => startParagraph(call, subject));
    if (line) await whenReady(call, subject, () => insertText(call, subject, line));
  }
}

export async function replaceText(call: StepCall, subject: Subject, text: string): Promise<void> {
  const { frame, handle, seen } = subject;
  // Lexical keeps all of one insertion in one paragraph.
  const [first = '', ...rest] =
    seen.editor === 'lexical' && !call.imitates ? text.split(/\r\n?|\n/) : [text];
  const isPlain = !seen.editor && !call.imitates && text !== '';
  await whenReady(call, subject, async () => {
    if (isPlain) return insertText(call, subject, text, { replaces: true });
    const obstacle = await frame.ask('focus', { handle, purpose: 'replace' });
    if (obstacle) return obstacle;
    if (call.imitates) return changing(frame.ask('imitate', { handle, text }), null);
    if (seen.editor) {
      const selection = await strike(call, subject, { modifiers: ['ControlOrMeta'], key: 'a' });
      if (isObstacle(selection)) return selection;
      await frame.ask('nextFrame', {});
    }
    return putText(call, subject, first);
  });
  await withoutRetry(
    () => 'Only part of the text was entered.',
    addParagraphs(call, subject, rest),
  );
}
