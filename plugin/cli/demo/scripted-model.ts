import type { IncomingHttpHeaders } from 'node:http';
import { type LoopbackServer, serveOnLoopback } from './loopback.ts';

export interface ToolCall {
  name: string;
  args: object;
}

/** Yields each call, is given its result as a model would be, and returns the final answer. */
export type Script<Answer = string> = Generator<ToolCall, Answer, string>;

export interface ChatRequest {
  tools?: { function: { name: string } }[];
  messages: { role: string; content: string }[];
}

/** Stands in for the model, as a streaming chat-completions endpoint. */
export function serveModel(
  answer: (chat: ChatRequest, headers: IncomingHttpHeaders) => ToolCall | string,
): Promise<LoopbackServer> {
  let calls = 0;
  const choiceOf = (reply: ToolCall | string): object => {
    if (typeof reply === 'string') return { delta: { content: reply }, finish_reason: 'stop' };
    const call = { name: reply.name, arguments: JSON.stringify(reply.args) };
    const toolCalls = [{ index: 0, id: `call_${(calls += 1)}`, type: 'function', function: call }];
    return { delta: { tool_calls: toolCalls }, finish_reason: 'tool_calls' };
  };
  return serveOnLoopback(({ headers }, response, body) => {
    const chat = JSON.parse(body) as ChatRequest;
    // DSH also asks for titles and summaries.
    const isAside = !chat.tools || 'x-deepseek-harness-compact' in headers;
    const choices = [{ index: 0, ...choiceOf(isAside ? 'Browser task' : answer(chat, headers)) }];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  });
}

/** Plays the script from its start, so the answer depends on the conversation and on nothing else. */
export function replay(script: Script, { messages }: ChatRequest): ToolCall | string {
  let turn = script.next();
  for (const { role, content } of messages) if (role === 'tool') turn = script.next(content);
  return turn.value;
}

export function serveScriptedModel(
  scriptFor: (request: ChatRequest) => Script,
): Promise<LoopbackServer> {
  return serveModel((chat) => replay(scriptFor(chat), chat));
}

/** The environment that points DSH at a scripted model, and at nothing else. */
export function scriptedModelEnv({ origin }: LoopbackServer): Record<string, string> {
  return { DEEPSEEK_API_KEY: 'none', DEEPSEEK_BASE_URL: origin, DEEPSEEK_SEARCH_BASE_URL: origin };
}

export function refIn(observation: string, role: string, name: string): number {
  const label = ` ${role} ${JSON.stringify(name)}`;
  const match = [...observation.matchAll(/\[(\d+)\]/g)].findLast(({ 0: ref, index }) =>
    observation.startsWith(label, index + ref.length),
  );
  if (!match) throw new Error(`No${label} is in this observation:\n${observation}`);
  return Number(match[1]);
}
