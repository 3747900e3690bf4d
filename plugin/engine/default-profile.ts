import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { AgentConnection } from '../../bridge/agent-connection.ts';
import type { ProfileChoice } from '../../bridge/client.ts';
import { messageOf } from '../../bridge/protocol/errors.ts';
import type { BrowserPeer } from '../../bridge/protocol/messages.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { withLock } from '../files/lock.ts';
import { readStored, updateStored, writeStored } from '../files/storage.ts';

/** Each open profile tries the relay once a second, so by then all of them have linked. */
const SETTLE_MS = 2500;

const storedSchema = z.object({ format: z.literal(1), id: z.string(), name: z.string() });
const FORMAT = { schema: storedSchema };
const storedPath = (): string => join(stateDirectory(), 'default-profile.json');

export async function chooseDefaultProfile({ id, name }: BrowserPeer): Promise<void> {
  await withLock(storedPath(), async () => {
    try {
      readStored(storedPath(), FORMAT);
    } catch (error) {
      console.error(messageOf(error));
    }
    await writeStored(storedPath(), { format: 1, id, name });
  });
}

/** The Chrome profile for a config that names none. It is chosen once, and then waited for. */
export class DefaultProfile implements ProfileChoice {
  readonly #connection: AgentConnection;
  #timer: NodeJS.Timeout | undefined;
  #problem: string | undefined;

  constructor(connection: AgentConnection) {
    this.#connection = connection;
    connection.changes.subscribe(() => {
      if (this.#timer || connection.browsers.length === 0 || existsSync(storedPath())) return;
      this.#timer = setTimeout(() => void this.#choose(), SETTLE_MS).unref();
    });
  }

  get id(): string | undefined {
    return this.#read()?.id;
  }

  get isPending(): boolean {
    return this.#timer !== undefined;
  }

  get absence(): string {
    const name = this.#read()?.name;
    return name === undefined
      ? `The default Chrome profile is not known. ${this.#problem ?? ''}`.trim()
      : `The default Chrome profile, ${JSON.stringify(name)}, is not open, and no other is taken in its place.`;
  }

  #read(): z.infer<typeof storedSchema> | undefined {
    try {
      return readStored(storedPath(), FORMAT);
    } catch (error) {
      this.#problem = messageOf(error);
      return undefined;
    }
  }

  async #choose(): Promise<void> {
    const {
      browsers: [oldest],
      changes,
      isClosed,
    } = this.#connection;
    if (oldest && !isClosed) {
      const { id, name } = oldest.peer;
      await updateStored(
        storedPath(),
        FORMAT,
        (stored) => stored ?? { format: 1 as const, id, name },
      ).catch((error: unknown) => (this.#problem = messageOf(error)));
    }
    this.#timer = undefined;
    changes.notify();
  }
}
