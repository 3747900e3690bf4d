import { Engine } from '../engine/engine.ts';
import { serveMcp } from '../mcp/server.ts';
import { BROWSER_OPTIONS, settingsFrom } from './browser-options.ts';
import { type Command, readOptions } from './command.ts';

export const run: Command = async (args, stop) => {
  const engine = new Engine(settingsFrom(readOptions(args, BROWSER_OPTIONS)));
  try {
    await serveMcp(engine, stop);
    return 0;
  } finally {
    await engine.close();
  }
};
