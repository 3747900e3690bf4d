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

/** Plays the script from its start, so the answer depends on the conversation and on nothing else. */
function nextTurn(script: Script, { tools, messages }: ChatRequest): object {
  // DSH also asks for a title, with no tools.
  if (!tools) return { delta: { content: 'Browser task' }, finish_reason: 'stop' };
  const results = messages.filter(({ role }) => role === 'tool');
  let turn = script.next();
  for (const { content } of results) turn = script.next(content);
  if (turn.done) return { delta: { content: turn.value }, finish_reason: 'stop' };

  const call = { name: turn.value.name, arguments: JSON.stringify(turn.value.args) };
  const calls = [{ index: 0, id: `call_${results.length}`, type: 'function', function: call }];
  return { delta: { tool_calls: calls }, finish_reason: 'tool_calls' };
}

/** Stands in for the model, as a streaming chat-completions endpoint. */
export function serveScriptedModel(
  scriptFor: (request: ChatRequest) => Script,
): Promise<LoopbackServer> {
  return serveOnLoopback((_request, response, body) => {
    const chat = JSON.parse(body) as ChatRequest;
    const choices = [{ index: 0, ...nextTurn(scriptFor(chat), chat) }];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  });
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
