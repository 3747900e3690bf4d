#!/usr/bin/env node
import { PACKAGE } from '../../bridge/package-info.ts';
import { type Command, usageError } from './command.ts';
import { HELP } from './help.ts';

const COMMANDS = new Map<string, () => Promise<{ run: Command }>>([
  ['setup', () => import('./setup.ts')],
  ['doctor', () => import('./doctor.ts')],
  ['demo', () => import('./demo.ts')],
  ['mcp', () => import('./mcp.ts')],
  ['launch', () => import('./launch.ts')],
  ['call', () => import('./call.ts')],
  ['run', () => import('./run.ts')],
]);

/** The first interrupt lets a command clean up. A second one ends the process as usual. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error('Interrupted.'));
  // Listening is harmless on Windows, which never sends the second.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, abort);
  return controller.signal;
}

async function main([name = 'help', ...args]: string[]): Promise<number> {
  if (name === 'help' || [name, ...args].some((arg) => arg === '--help' || arg === '-h')) {
    console.log(HELP);
    return 0;
  }
  if (name === '--version' || name === '-v') {
    console.log(PACKAGE.version);
    return 0;
  }
  const load = COMMANDS.get(name);
  if (!load) {
    const known = [...COMMANDS.keys()].join(', ');
    throw usageError(`${JSON.stringify(name)} is not a command. The commands are ${known}.`);
  }
  return (await load()).run(args, interruption());
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (thrown) {
  const { explain } = await import('./failure.ts');
  process.exitCode = explain(thrown);
}
