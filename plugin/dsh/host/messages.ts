// In log format 4 a tool's result is a message of its own role. Before, it is a block in a user's.
import { randomUUID } from 'node:crypto';
import type { ContentBlock, Message, UserMessage } from '@deepseek-ai/dsh-llm';
import { type ResultNote, resultNoteSchema } from '../../tools/result-note.ts';
import { NOTE_KEY } from '../web-contract.ts';

/** The source of what goes with a message from the side panel. */
export const CONTEXT_KIND = 'chrome-page';

const isBare = ({ role }: { role: string }): boolean => role === 'tool';

export function resultBlocksOf(message: Message): readonly ContentBlock[] {
  if (isBare(message)) return message.content;
  return message.content.flatMap((block) => (block.type === 'tool-result' ? block.content : []));
}

export function resultTextsOf(message: Message): string[] {
  return resultBlocksOf(message).flatMap((block) => (block.type === 'text' ? [block.text] : []));
}

/** The views that a message holds, as a tool's result or as what came with a prompt. */
export function viewTextsOf(message: Message): string[] {
  if ((message.source?.kind as string) !== CONTEXT_KIND) return resultTextsOf(message);
  return message.content.flatMap((block) =>
    block.type === 'text' ? block.text.replace(/\n$/, '') : [],
  );
}

export function withResultText(message: Message, text: string): Message {
  const content: ContentBlock[] = [{ type: 'text', text }];
  if (isBare(message)) return { ...message, content };
  return { ...message, content: message.content.map((block) => ({ ...block, content })) };
}

export function noteIn(meta: unknown): ResultNote | undefined {
  return resultNoteSchema.safeParse((meta as Record<string, unknown> | undefined)?.[NOTE_KEY]).data;
}

/** Its kind is our own, since newer logs refuse the kind `plugin`. */
export function noticeOf(text: string): UserMessage {
  const source = { kind: 'chrome-agent' };
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text }],
    source,
  } as unknown as UserMessage;
}
