import { Engine } from '../engine/engine.ts';
import { serveMcp } from '../mcp/server.ts';
import { BROWSER_OPTIONS } from './browser-flags.ts';
import { settingsFrom } from './browser-options.ts';
import { type Command, readOptions, readSessionName } from './command.ts';

export const run: Command = async (args, stop) => {
  const values = readOptions(args, { ...BROWSER_OPTIONS, session: { type: 'string' } });
  const session = values.session === undefined ? undefined : readSessionName(values.session);
  const engine = new Engine(await settingsFrom(values));
  try {
    await serveMcp(engine, stop, session);
    return 0;
  } finally {
    await engine.close();
  }
};
