// The process that `call` leaves running. It tells its parent of any problem, and then is on its own.
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { IDLE_LIMIT_MS } from '../../../bridge/protocol/messages.ts';
import { settingsFrom } from '../browser-options.ts';
import type { ServerOptions } from './client.ts';
import { SessionServer } from './server.ts';

const stop = new AbortController();
process.once('SIGTERM', () => stop.abort());

const tellParent = (problem: string): void => void process.send?.(problem, () => undefined);

let server: SessionServer | undefined;
try {
  const options = JSON.parse(process.argv[2] ?? '') as ServerOptions;
  server = new SessionServer(
    { idleSeconds: IDLE_LIMIT_MS / 1000, ...options },
    await settingsFrom(options.flags),
  );
  const isFirst = await server.listen();
  tellParent('');
  if (isFirst) await server.hold(stop.signal);
} catch (error) {
  tellParent(messageOf(error));
} finally {
  await server?.close();
}
