// The chat's host from DSH 0.1.2, where the gateway is `sessionController`. Its package cannot be installed
// beside rc.8, so these types follow packages/api/session-controller at 0.1.2-alpha.2 and 0.1.7-rc.2.
import { randomUUID } from 'node:crypto';
import type { Context } from '@deepseek-ai/cordis';
import type { StreamChunk } from '@deepseek-ai/dsh-llm';
import type { SessionEvent } from '@deepseek-ai/dsh-session';
import type { AgentQuestion, PersonsAnswer } from '../../../bridge/protocol/chat.ts';
import type { ChatHost, HostListener } from '../chat/host.ts';
import { panelChatOf } from '../chat/ids.ts';
import {
  chatHostOver,
  type Gateway,
  type ListedSession,
  type NewSession,
  type PromptRequest,
} from './chat-common.ts';
import { entriesOf, stepKey } from './chat-log.ts';

const CALL_TIMEOUT_MS = 30_000;

interface SessionController {
  list(request: object, signal: AbortSignal): Promise<{ items: readonly ListedSession[] }>;
  inspect(sessionId: string): Promise<{ events: readonly SessionEvent[] }>;
  resolveAgent(sessionId: string): Promise<{ agent?: unknown }>;
  create(request: NewSession): Promise<unknown>;
  prompt(request: PromptRequest & { requestId: string }, signal: AbortSignal): Promise<unknown>;
  openWorkspacePath(request: { path: string }, signal: AbortSignal): Promise<unknown>;
}

type StreamFrame =
  | { type: 'start'; turn: number; step: number }
  | { type: 'chunk'; chunk: StreamChunk }
  | { type: 'end' };

interface QuestionRequest {
  agent?: { id: string };
  questions: AgentQuestion[];
  signal?: AbortSignal;
}
type Answered = { answers: PersonsAnswer[] };

interface LaterEvents {
  on(
    name: 'agent/assistant-stream',
    listener: (news: { agent: { id: string }; frame: StreamFrame }) => void,
    options: object,
  ): unknown;
  on(
    name: 'user-questions/request',
    listener: (request: QuestionRequest, next: () => Promise<Answered>) => Promise<Answered>,
    options: object,
  ): unknown;
}

function gatewayOf(controller: SessionController): Gateway {
  const inTime = (): AbortSignal => AbortSignal.timeout(CALL_TIMEOUT_MS);
  const list: Gateway['list'] = async () => (await controller.list({}, inTime())).items;
  return {
    list,
    prompt: async (requestId, request) =>
      void (await controller.prompt({ ...request, requestId }, inTime())),
    openPath: async (path) => void (await controller.openWorkspacePath({ path }, inTime())),
    async create(session) {
      if (!(await controller.resolveAgent(session.sessionId)).agent) {
        await controller.create(session);
      }
    },
    async history(session) {
      try {
        return (await controller.inspect(session)).events.flatMap(entriesOf);
      } catch (error) {
        // Its error for a session that there is not has no code.
        if ((await list()).some(({ sessionId }) => sessionId === session)) throw error;
        return [];
      }
    },
  };
}

/** From log format 2 on, the pieces of an answer are no events of the log. */
function followStreams(events: LaterEvents, listener: HostListener): void {
  const steps = new Map<string, string>();
  events.on(
    'agent/assistant-stream',
    ({ agent: { id }, frame }) => {
      if (!panelChatOf(id)) return;
      if (frame.type === 'start') steps.set(id, stepKey(frame));
      const step = steps.get(id);
      if (step === undefined) return;
      if (frame.type === 'chunk' && frame.chunk.type === 'text-delta') {
        listener.onEntry(id, { type: 'piece', step, text: frame.chunk.text });
      } else if (frame.type === 'end') {
        // An answer that stands has been logged by now, so only the pieces of a failed try are left.
        steps.delete(id);
        listener.onEntry(id, { type: 'retry', step });
      }
    },
    { global: true },
  );
}

/** The panel and DSH's page both show a question, and the first answer withdraws the other. */
function followQuestions(events: LaterEvents, listener: HostListener): void {
  events.on(
    'user-questions/request',
    async (request, next) => {
      const { agent, questions, signal } = request;
      if (!agent || !panelChatOf(agent.id)) return next();
      const over = new AbortController();
      const outcome = new Promise<Answered>((resolve, reject) => {
        const passOver = (): void => reject(new Error('The user passed over the question.'));
        signal?.addEventListener('abort', passOver, { signal: over.signal });
        listener.onQuestion(agent.id, {
          id: randomUUID(),
          questions,
          answer: (answers) => Promise.resolve(answers ? resolve({ answers }) : passOver()),
        });
        request.signal = AbortSignal.any([over.signal, ...(signal ? [signal] : [])]);
        // With no page open, nobody else can answer, and the panel still can.
        next().then(
          resolve,
          (error: Error & { code?: string }) => error.code === 'ASK_CANCELLED' && reject(error),
        );
      });
      return outcome.finally(() => {
        over.abort();
        request.signal = signal;
        listener.onQuestion(agent.id);
      });
    },
    { prepend: true, global: true },
  );
}

export function laterChatHost(ctx: Context, listener: HostListener): ChatHost {
  const controller = ctx.get('sessionController') as SessionController;
  const needed = ['list', 'inspect', 'resolveAgent', 'create', 'prompt'] as const;
  const lacking = needed.find((name) => typeof controller[name] !== 'function');
  if (lacking) throw new Error(`its sessionController has no ${lacking}`);
  followStreams(ctx, listener);
  followQuestions(ctx, listener);
  return chatHostOver(ctx, gatewayOf(controller), listener);
}
