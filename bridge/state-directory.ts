import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Resolved as DSH resolves it: a blank value is unset, and `~` is the home folder. */
export function dshHome(): string {
  const configured = process.env.DSH_HOME;
  if (!configured?.trim()) return join(homedir(), '.dsh');
  return resolve(configured.replace(/^~(?=$|[\\/])/, () => homedir()));
}

export function stateDirectory(home = dshHome()): string {
  return join(home, 'data', 'chrome-agent');
}

/** The folder that the person loads into Chrome. It never moves. */
export function stagedExtension(stateDir: string): string {
  return join(stateDir, 'extension');
}
