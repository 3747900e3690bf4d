// The process that `call` leaves running. It tells its parent of any problem, and then is on its own.
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { IDLE_LIMIT_MS } from '../../../bridge/protocol/messages.ts';
import { settingsFrom } from '../browser-options.ts';
import type { HolderOptions } from './client.ts';
import { Holder } from './server.ts';

const stop = new AbortController();
process.once('SIGTERM', () => stop.abort());

const tellParent = (problem: string): void => void process.send?.(problem, () => undefined);

let holder: Holder | undefined;
try {
  const options = JSON.parse(process.argv[2] ?? '') as HolderOptions;
  holder = new Holder(
    { idleSeconds: IDLE_LIMIT_MS / 1000, ...options },
    await settingsFrom(options.flags),
  );
  const isFirst = await holder.listen();
  tellParent('');
  if (isFirst) await holder.hold(stop.signal);
} catch (error) {
  tellParent(messageOf(error));
} finally {
  await holder?.close();
}
