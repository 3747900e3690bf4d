import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');

/** Runs a program to its end, and exits as it did if it failed. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (error) console.error(`${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Through the Node binary, since npm's own launcher is a batch file on Windows. */
export function npm(args, options) {
  if (!process.env.npm_execpath) throw new Error('Start this script through "npm run".');
  run(process.execPath, [process.env.npm_execpath, ...args], options);
}
