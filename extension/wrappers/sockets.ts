import { SOCKET_METHOD } from '../messages/changes.ts';
import { copyOf, describeBody } from './bodies.ts';
import { hold } from './holding.ts';
import { wrap } from './wrap.ts';

export function wrapSockets(): void {
  /** For each socket that has something waiting, the end of that. */
  const queues = new WeakMap<WebSocket, Promise<unknown>>();
  const closing = new WeakSet<WebSocket>();
  const inOrder = (socket: WebSocket, task: () => unknown): void => {
    const earlier = queues.get(socket);
    const queue = Promise.resolve(earlier).then(task, task);
    queues.set(socket, queue);
    void queue.finally(() => queues.get(socket) === queue && queues.delete(socket));
  };

  wrap(WebSocket.prototype, 'send', (socket: WebSocket, args: [unknown], original) => {
    if (socket.readyState !== socket.OPEN) return original(...args);
    if (closing.has(socket)) return;
    const request = { transport: 'socket', method: SOCKET_METHOD, url: socket.url } as const;
    const held = hold(request, () => describeBody(args[0]));
    if (!held && !queues.has(socket)) return original(...args);
    const kept = copyOf(args[0]);
    if (!held) return inOrder(socket, () => original(kept));

    const waiting = new AbortController();
    socket.addEventListener('close', () => held.withdraw(), { signal: waiting.signal });
    const send = (): unknown => (socket.readyState === socket.OPEN ? original(kept) : held.end());
    void held.verdict.then((verdict) => {
      waiting.abort();
      if (verdict === 'sendFirst') send();
    });
    inOrder(socket, async () => (await held.verdict) === 'send' && send());
  });

  // What was sent before a close is still delivered.
  wrap(WebSocket.prototype, 'close', (socket: WebSocket, args: unknown[], original) => {
    if (!queues.has(socket)) return original(...args);
    closing.add(socket);
    inOrder(socket, () => original(...args));
  });
}
