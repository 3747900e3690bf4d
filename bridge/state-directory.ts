import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** Resolved as DSH resolves it: a blank value is unset, and `~` is the home folder. */
export function dshHome(): string {
  const configured = process.env.DSH_HOME;
  if (!configured?.trim()) return join(homedir(), '.dsh');
  return resolve(expandHome(configured));
}

export function stateDirectory(home = dshHome()): string {
  return join(home, 'data', 'chrome-agent');
}

/** The folder that the person loads into Chrome. It never moves. */
export function stagedExtension(stateDir: string): string {
  return join(stateDir, 'extension');
}
