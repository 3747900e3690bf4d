import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { mustRun } from './processes.ts';

/** Packing builds anew, so it happens once, before any test reads `dist`. */
export default async function pack(project) {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-chrome-pack-'));
  const args = ['pack', '--silent', '--pack-destination', folder];
  const { stdout } = await mustRun('npm', args, { cwd: PACKAGE_ROOT });
  project.provide('tarball', join(folder, stdout.trim()));
  return () => rm(folder, { recursive: true });
}
