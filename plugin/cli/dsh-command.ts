import type { SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import spawn from 'cross-spawn';
import which from 'which';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';

/** A checkout has DSH, pnpm and a Node that runs them among its dev dependencies. */
const CHECKOUT_BIN = join(PACKAGE_ROOT, 'node_modules', '.bin');
export const CHECKOUT_DSH = join(
  PACKAGE_ROOT,
  'node_modules',
  '@deepseek-ai',
  'dsh',
  'lib',
  'bin.js',
);

export const NO_DSH = {
  message: 'No "dsh" command is on the PATH.',
  hint: 'Install DeepSeek Harness, which needs Node 22.19 or newer, and pnpm.',
};

export interface Dsh {
  program: string;
  args: string[];
  path: string | undefined;
}

export function checkoutDsh(): Dsh | undefined {
  if (!existsSync(CHECKOUT_DSH)) return undefined;
  const path = [CHECKOUT_BIN, process.env.PATH].join(delimiter);
  return { program: 'node', args: [CHECKOUT_DSH], path };
}

export function installedDsh(): Dsh | undefined {
  const program = which.sync('dsh', { nothrow: true });
  return program ? { program, args: [], path: process.env.PATH } : undefined;
}

/** Resolves with the exit code, and with the output unless `stdio` sends it elsewhere. */
export async function runDsh(
  dsh: Dsh,
  args: string[],
  options: SpawnOptions,
): Promise<{ code: number; output: string }> {
  const env = { ...process.env, ...options.env, PATH: dsh.path };
  const child = spawn(dsh.program, [...dsh.args, ...args], { ...options, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (chunk: string) => (output += chunk));
  }
  const closed = new Promise<number | null>((resolve) => child.once('close', resolve));
  await once(child, 'spawn');
  // An abort is reported as an error, and is followed by the close that we wait for.
  child.on('error', () => undefined);
  const code = (await closed) ?? 1;
  options.signal?.throwIfAborted();
  return { code, output };
}
