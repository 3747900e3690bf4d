// DSH's log events, as the panel's chat takes them. Every known host has these types.
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm';
import type { SessionEvent } from '@deepseek-ai/dsh-session';
import type {} from '@deepseek-ai/dsh-llm-retry';
import type { LogEntry, LogMessage } from '../chat/host.ts';
import { type CallRow, NOTE_KEY } from '../web-contract.ts';
import { CONTEXT_KIND, resultTextsOf } from './messages.ts';

type TurnEnd = Extract<LogEntry, { type: 'turnEnd' }>;

export const stepKey = ({ turn, step }: { turn: number; step: number }): string =>
  `${turn}.${step}`;

function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}

function messageOf({ id, source, content }: Message): LogMessage {
  const { kind, rpcId = id, attached } = source as { kind: string; rpcId?: string } & LogMessage;
  if (kind === 'user') return { prompt: { id: rpcId, text: textOf(content) } };
  return kind === CONTEXT_KIND ? { attached } : {};
}

function endingOf({
  reason,
}: SessionEvent<'turn/end'>['data']): Pick<TurnEnd, 'reason' | 'detail'> {
  switch (reason.kind) {
    case 'completed':
      return {};
    case 'aborted':
      return { reason: reason.reason.kind === 'disposed' ? 'interrupted' : 'stopped' };
    case 'interrupted':
      return { reason: 'interrupted' };
    case 'max-tokens':
      return { reason: 'tooLong' };
    case 'error':
      return reason.error.code === 'MISSING_CREDENTIAL'
        ? { reason: 'noKey' }
        : { reason: 'failed', detail: reason.error.message };
    default:
      return { reason: 'failed' };
  }
}

function resultOf({ message, error, meta }: SessionEvent<'tool/result'>['data']): LogEntry {
  // In log format 4 the message itself says what its first block did before.
  const { toolCallId: id, isError = false } = { ...message.content[0], ...message };
  const row = (meta as Record<string, { row?: CallRow } | undefined> | undefined)?.[NOTE_KEY]?.row;
  return {
    type: 'result',
    id,
    isError,
    code: error?.code,
    row,
    text: resultTextsOf(message).join('\n'),
  };
}

function contentOf(event: SessionEvent): LogEntry | undefined {
  switch (event.type) {
    case 'agent/inbox/spliced': {
      const { target: name, start, removedCount: removed = 0, inserted } = event.data;
      return { type: 'queue', name, start, removed, added: inserted.map(messageOf) };
    }
    case 'user/message':
      return { type: 'heard', message: messageOf(event.data) };
    case 'assistant/chunk': {
      const { chunk } = event.data;
      return chunk.type === 'text-delta'
        ? { type: 'piece', step: stepKey(event.data), text: chunk.text }
        : undefined;
    }
    case 'llm/retry':
      return { type: 'retry', step: stepKey(event.data) };
    case 'assistant/message':
      return {
        type: 'answer',
        step: stepKey(event.data),
        text: textOf(event.data.message.content),
      };
    case 'tool/call':
      return {
        type: 'call',
        id: event.data.callId,
        tool: event.data.name,
        args: event.data.arguments,
      };
    case 'tool/result':
      return resultOf(event.data);
    case 'turn/start':
      return { type: 'turnStart', turn: event.data.turn };
    case 'turn/end':
      return { type: 'turnEnd', turn: event.data.turn, ...endingOf(event.data) };
    case 'session/title':
      return { type: 'title', title: event.data.title };
    default:
      return undefined;
  }
}

/** None for an event that only rewrites what the model sees, as a stub or a summary does. */
export function entriesOf(event: SessionEvent): LogEntry[] {
  const isRewrite = 'surfaceOp' in event && typeof event.surfaceOp === 'object';
  const entry = isRewrite ? undefined : contentOf(event);
  return entry ? [{ ...entry, seq: event.seq }] : [];
}
