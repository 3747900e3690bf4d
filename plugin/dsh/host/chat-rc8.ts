// The chat's host in DSH 0.1.0-rc.8 and 0.1.1, where the gateway is `apiProxy`.
import { randomUUID } from 'node:crypto';
import type { Context } from '@deepseek-ai/cordis';
import type { ApiProxy, RpcId, RpcRequest, RpcResponse } from '@deepseek-ai/dsh-host-apiproxy/api';
import type { SessionId } from '@deepseek-ai/dsh-session';
import type { ChatHost, HostListener, OpenQuestion } from '../chat/host.ts';
import { panelChatOf } from '../chat/ids.ts';
import { chatHostOver, type Gateway } from './chat-common.ts';
import { entriesOf } from './chat-log.ts';

const OPEN_TIMEOUT_MS = 15_000;

function request<P>(payload: P, id: string = randomUUID()): RpcRequest<P> {
  return { rpcId: id as RpcId, payload };
}

function valueOf<T>({ result }: RpcResponse<T>): T {
  if (!result.ok) throw new Error(result.error.message);
  return result.value;
}

function gatewayOf({ sessions, host }: ApiProxy): Gateway {
  return {
    list: async () => valueOf(await sessions.list(request({}))).items,
    create: async (session) => void valueOf(await sessions.create(request(session))),
    prompt: async (id, prompt) => void valueOf(await sessions.prompt(request(prompt, id))),
    openPath: async (path) =>
      void valueOf(await host.openPath(request({ path }), AbortSignal.timeout(OPEN_TIMEOUT_MS))),
    async history(session) {
      const response = await sessions.history(
        request({ sessionId: session as SessionId, maxMessages: Number.MAX_SAFE_INTEGER }),
      );
      if (!response.result.ok && response.result.error.code === 'session-not-found') return [];
      return valueOf(response).events.flatMap(({ event }) => entriesOf(event));
    },
  };
}

/** DSH's page holds the one place for a provider of answers, so ours go the way that the page's do. */
async function followQuestions(
  api: ApiProxy,
  listener: HostListener,
  signal: AbortSignal,
): Promise<void> {
  for await (const { rpcId, payload } of api.events.mux(request({}), signal)) {
    if (!('sessionId' in payload) || !panelChatOf(payload.sessionId)) continue;
    const { sessionId } = payload;
    if (payload.type === 'question/resolved') listener.onQuestion(sessionId);
    if (payload.type !== 'question/requested') continue;
    const answer: OpenQuestion['answer'] = async (answers) => {
      const receipt = await api.respond({
        type: 'client-response',
        rpcId,
        result: answers
          ? { ok: true, value: { sessionId, answer: { answers } } }
          : { ok: false, error: { code: 'cancelled', message: 'Passed over.', details: {} } },
      });
      if (!receipt.accepted && receipt.reason === 'bad-response') {
        throw new Error('That answer does not fit the question.');
      }
    };
    listener.onQuestion(sessionId, { id: rpcId, questions: payload.questions, answer });
  }
}

export function rc8ChatHost(ctx: Context, listener: HostListener): ChatHost {
  const api = ctx.get('apiProxy') as ApiProxy;
  const stop = new AbortController();
  ctx.effect(() => () => stop.abort());
  followQuestions(api, listener, stop.signal).catch((error: unknown) => console.warn(error));
  return chatHostOver(ctx, gatewayOf(api), listener);
}
