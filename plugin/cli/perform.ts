import type { OnProgress } from '../actions/shared/action.ts';
import type { Engine } from '../engine/engine.ts';
import { type Tool, toolsFor, wordForSession } from '../tools/tools.ts';
import { exitCodeOf } from './failure.ts';
import type { Answer, Request } from './session-server/address.ts';

const [INDEX, CALL] = toolsFor({ toolSurface: 'indexed', toolPrefix: 'browser' }) as [Tool, Tool];

/** Runs an action, or `index`, for the command line. */
export async function perform(
  engine: Engine,
  name: string,
  request: Omit<Request, 'token'> & { action: string },
  signal: AbortSignal,
  onProgress?: OnProgress,
): Promise<Answer> {
  const { action, args, cwd, isRun } = request;
  const session = engine.session({ name: `cli:${name}`, label: `CLI ${name}` });
  const invocation = { session, signal, workspace: cwd, onProgress, isRun };
  const envelope = await (action === 'index'
    ? INDEX.run(args, invocation)
    : CALL.run({ action, args }, invocation));
  return {
    text: wordForSession(envelope, session, signal.aborted),
    envelope,
    exitCode: exitCodeOf(envelope),
  };
}
