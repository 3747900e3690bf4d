import { randomUUID } from 'node:crypto';
import { serveOnLoopback } from '../../plugin/cli/demo/loopback.ts';
import { eventually } from './chrome.ts';

const textOf = ({ content }) => (typeof content === 'string' ? content : JSON.stringify(content));

function turnOf(request, response) {
  const write = (delta, reason = undefined) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`,
    );
    if (reason) response.end('data: [DONE]\n\n');
  };
  const { messages } = request;
  return {
    request,
    /** All that it has been sent since it last spoke. */
    news: messages
      .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
      .map(textOf)
      .join('\n'),
    stream: (content) => write({ content }),
    say: (content = '') => write({ content }, 'stop'),
    call(name, args) {
      const call = {
        index: 0,
        id: `call_${randomUUID()}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      };
      write({ tool_calls: [call] }, 'tool_calls');
    },
    fail: (status, message) =>
      response.writeHead(status).end(JSON.stringify({ error: { message } })),
  };
}

/** A model whose every reply the test gives by hand, piece by piece if it likes. */
export async function serveSteeredModel(scope) {
  const model = {
    /** The requests that the test has not taken yet. */
    waiting: [],
    /** If set, it gets each request in the test's place. */
    onTurn: undefined,
    next: () =>
      eventually(() => {
        if (model.waiting.length === 0) throw new Error('The model has not been asked.');
        return model.waiting.shift();
      }),
    /** Replies to a turn with a call, and resolves with the turn that has its result. */
    async call(turn, name, args) {
      turn.call(name, args);
      return model.next();
    },
  };
  const server = await serveOnLoopback((_request, response, body) => {
    const turn = turnOf(JSON.parse(body), response);
    // DSH also asks for titles.
    if (!turn.request.tools?.length) turn.say('Browser task');
    else if (model.onTurn) model.onTurn(turn);
    else model.waiting.push(turn);
  });
  scope.defer(() => server.close());
  return Object.assign(model, { origin: server.origin });
}
