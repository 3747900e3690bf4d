import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** The browser exits when its pipe closes, and may write to its profile until then. */
const PROGRAM = `
const remove = () => require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 });
process.stdin.resume().on('close', () => [2000, 8000].forEach((delay) => setTimeout(remove, delay)));`;

/** A killed process runs no clean-up, so another waits to remove the folder. Returns the function that dismisses it. */
export function spawnCleanup(folder: string): () => void {
  const cleanup = spawn(process.execPath, ['-e', PROGRAM, folder], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    // DSH Desktop's own program is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
  });
  cleanup.on('error', () => undefined).unref();
  (cleanup.stdin as Socket).unref();
  return () => void cleanup.kill();
}
