import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { WebSocket, WebSocketServer } from 'ws';

/** Stands in front of an application on loopback, and logs all but the reads that reach it. Set `target` before use. */
export async function loggingProxy(scope) {
  const proxy = { origin: '', target: '', log: [] };
  const server = createServer((request, response) => {
    const { method, url, headers } = request;
    if (!['GET', 'HEAD', 'OPTIONS'].includes(method)) proxy.log.push(`${method} ${url}`);
    const onward = httpRequest(proxy.target + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
  });
  const sockets = new WebSocketServer({ server });
  sockets.on('connection', (socket, { url, headers: { cookie = '', host, origin } }) => {
    const onward = new WebSocket(proxy.target + url, socket.protocol || [], {
      headers: { cookie, host, origin },
    });
    const opened = once(onward, 'open').catch(() => socket.terminate());
    socket.on('message', (data, binary) => {
      const start = String(data).replace(/[^ -~]/g, '');
      proxy.log.push(
        `WebSocket ${url} ${/"msg_type":"(\w+)"/.exec(start)?.[1] ?? start.slice(0, 60)}`,
      );
      void opened.then(() => onward.send(data, { binary }, () => undefined));
    });
    onward.on('message', (data, binary) => socket.send(data, { binary }));
    onward.on('error', () => undefined).on('close', () => socket.close());
    socket.on('close', () => onward.terminate());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  proxy.origin = `http://127.0.0.1:${server.address().port}`;
  return proxy;
}
