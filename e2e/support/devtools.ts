// Brief visits to one target, for the lane in which Playwright must not attach.
import { on, once } from 'node:events';
import { WebSocket } from 'ws';

async function sendAll(socketUrl, commands) {
  const socket = new WebSocket(socketUrl);
  await once(socket, 'open');
  commands.forEach(([method, params], id) => socket.send(JSON.stringify({ id, method, params })));
  try {
    for await (const [data] of on(socket, 'message', { close: ['close'] })) {
      const reply = JSON.parse(data);
      if (reply.error) throw new Error(reply.error.message);
      if (reply.id === commands.length - 1) return reply.result;
    }
    throw new Error('The target went away.');
  } finally {
    socket.terminate();
  }
}

export async function evaluateIn(socketUrl, expression) {
  const params = { expression, awaitPromise: true, returnByValue: true };
  const { result, exceptionDetails } = await sendAll(socketUrl, [['Runtime.evaluate', params]]);
  if (exceptionDetails) throw new Error(result.description);
  return result.value;
}

/** A trusted click. Throws while there is no such button, or it is disabled. */
export async function clickButton(socketUrl, label) {
  const { x, y, width, height } = await evaluateIn(
    socketUrl,
    `[...document.querySelectorAll('button:enabled')]
      .find((button) => button.textContent === ${JSON.stringify(label)})
      .getBoundingClientRect().toJSON()`,
  );
  const click = { x: x + width / 2, y: y + height / 2, button: 'left', clickCount: 1 };
  await sendAll(socketUrl, [
    ['Input.dispatchMouseEvent', { type: 'mousePressed', ...click }],
    ['Input.dispatchMouseEvent', { type: 'mouseReleased', ...click }],
  ]);
}

export async function heapSize(socketUrl) {
  await sendAll(socketUrl, [['HeapProfiler.collectGarbage']]);
  return (await sendAll(socketUrl, [['Runtime.getHeapUsage']])).usedSize;
}
