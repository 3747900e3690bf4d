import { text } from 'node:stream/consumers';
import { BROWSER_OPTIONS, browserFlagsIn } from './browser-flags.ts';
import {
  type Command,
  EXIT,
  readArguments,
  readInteger,
  readSessionName,
  usageError,
} from './command.ts';
import { DEFAULT_SESSION, printAnswer } from './session-server/address.ts';
import { askServer, endServer } from './session-server/client.ts';

const OPTIONS = {
  ...BROWSER_OPTIONS,
  session: { type: 'string' },
  json: { type: 'boolean' },
  end: { type: 'boolean' },
  idle: { type: 'string' },
} as const;

async function argumentsIn(written = '{}'): Promise<unknown> {
  try {
    return JSON.parse(written === '-' ? await text(process.stdin) : written);
  } catch (error) {
    throw usageError(
      `The arguments are not JSON: ${(error as Error).message}. If the shell eats quotes, pass "-" and pipe them in.`,
    );
  }
}

export const run: Command = async (args, stop) => {
  const { values, positionals } = readArguments(args, OPTIONS);
  const [action = 'index', written, surplus] = positionals;
  const session = readSessionName(values.session ?? DEFAULT_SESSION);
  if (surplus !== undefined) {
    throw usageError('call takes an action and one JSON argument. Put quotes round that.');
  }
  if (values.end) {
    if (positionals.length > 0) throw usageError('--end takes no action.');
    await endServer(session, stop);
    return EXIT.ok;
  }
  const idleSeconds =
    values.idle === undefined ? undefined : readInteger('--idle', values.idle, 1, 86_400);
  const answer = await askServer(
    { session, flags: browserFlagsIn(values), idleSeconds },
    { action, args: await argumentsIn(written) },
    stop,
  );
  printAnswer(answer, values.json);
  if (positionals.length === 0) console.error(`To ask: dsh-chrome call index '{"group":"act"}'`);
  return answer.exitCode;
};
