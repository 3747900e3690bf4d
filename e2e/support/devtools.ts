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

/** A trusted click. Throws while there is no such button, it is disabled, or the click misses it. */
export async function clickButton(socketUrl, label) {
  const { x, y, width, height } = await evaluateIn(
    socketUrl,
    `window.wanted = [...document.querySelectorAll('button:enabled')]
      .find((button) => button.textContent === ${JSON.stringify(label)});
    wanted.addEventListener('click', () => (window.wanted = undefined));
    wanted.getBoundingClientRect().toJSON()`,
  );
  const click = { x: x + width / 2, y: y + height / 2, button: 'left', clickCount: 1 };
  await sendAll(socketUrl, [
    ['Input.dispatchMouseEvent', { type: 'mousePressed', ...click }],
    ['Input.dispatchMouseEvent', { type: 'mouseReleased', ...click }],
  ]);
  // A panel that is still sliding open takes no input. One that has shut since has taken it.
  if (await evaluateIn(socketUrl, 'Boolean(window.wanted)').catch(() => false)) {
    throw new Error(`The click missed ${label}.`);
  }
}

export async function heapSize(socketUrl) {
  await sendAll(socketUrl, [['HeapProfiler.collectGarbage']]);
  return (await sendAll(socketUrl, [['Runtime.getHeapUsage']])).usedSize;
}
