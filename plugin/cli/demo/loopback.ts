import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../../bridge/protocol/errors.ts';

export interface LoopbackServer {
  origin: string;
  server: Server;
  close(): Promise<void>;
}

export type Responder = (request: IncomingMessage, response: ServerResponse, body: string) => void;

export async function serveOnLoopback(respond: Responder): Promise<LoopbackServer> {
  const server = createServer((request, response) => {
    text(request)
      .then((body) => respond(request, response, body))
      .catch((error: unknown) => response.writeHead(400).end(messageOf(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
