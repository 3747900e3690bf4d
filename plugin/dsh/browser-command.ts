import { ensurePairing } from '../../bridge/pairing.ts';
import { stageExtension } from '../../bridge/staging.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { type RuntimeStatus, statusLines } from '../actions/runtime/actions.ts';
import type { Engine } from '../engine/engine.ts';
import { runAction } from '../tools/runner.ts';

export const BROWSER_COMMAND_HINT = 'status | setup | clear';

async function setUp(): Promise<string> {
  const folder = await stageExtension(stateDirectory(), 'outdated');
  await ensurePairing(folder);
  return `In Chrome, open chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick this folder:\n${folder}\nThen check it with /browser.`;
}

async function status(engine: Engine, signal: AbortSignal): Promise<string> {
  const identity = { name: `dsh:command-${process.pid}`, label: 'DSH' };
  try {
    const envelope = await runAction(
      'runtime.status',
      {},
      { session: engine.session(identity), signal, askHost: () => Promise.resolve('allowed-once') },
    );
    if (!envelope.ok) return `${envelope.error.code}: ${envelope.error.message}`;
    const found = envelope.result as RuntimeStatus;
    // The next step that a model would be told is no advice for a person.
    const lines = statusLines(found);
    if (!found.browser.ready) {
      lines.push('If the extension is not loaded yet, type /browser setup.');
    }
    return lines.join('\n');
  } finally {
    await engine.end(identity.name);
  }
}

/** What the person gets for `/browser`. */
export async function runBrowserCommand(
  engine: Engine,
  input: string,
  signal: AbortSignal,
): Promise<string> {
  switch (input.toLowerCase()) {
    case '':
    case 'status':
      return status(engine, signal);
    case 'setup':
      return setUp();
    case 'clear':
      await engine.evidence.clear();
      return "Every session's kept pages and facts are deleted.";
    default:
      throw new Error(`/browser takes ${BROWSER_COMMAND_HINT}, not ${JSON.stringify(input)}.`);
  }
}
