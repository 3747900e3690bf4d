import { BROWSER_OPTIONS, browserFlagsIn } from './browser-flags.ts';
import { settingsFrom } from './browser-options.ts';
import { type Command, EXIT, readOptions, readSessionName, usageError } from './command.ts';
import { perform } from './perform.ts';
import { DEFAULT_SESSION } from './session-server/address.ts';
import { SessionServer } from './session-server/server.ts';

export const run: Command = async (args, stop) => {
  const values = readOptions(args, { ...BROWSER_OPTIONS, session: { type: 'string' } });
  const session = readSessionName(values.session ?? DEFAULT_SESSION);
  const flags = browserFlagsIn({ ...values, launch: true });
  const server = new SessionServer({ session, flags }, await settingsFrom(flags));
  server.engine.keepsBrowsers = true;
  try {
    if (!(await server.listen())) {
      throw usageError(
        `The session "${session}" is running already. End it with "call --end", or name another --session.`,
      );
    }
    const { exitCode, text } = await perform(
      server.engine,
      session,
      { action: 'target.list', cwd: process.cwd() },
      stop,
    );
    if (exitCode !== EXIT.ok) {
      console.error(text);
      return exitCode;
    }
    console.log(
      `The browser is ready. Use it with "dsh-chrome call" or "run", and --session ${session}. Ctrl+C closes it.`,
    );
    await server.hold(stop);
    return EXIT.ok;
  } finally {
    await server.close();
  }
};
