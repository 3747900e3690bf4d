import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

/** Ends what a test started, newest first, when that test ends. */
export const thisTest = { defer: (cleanUp) => onTestFinished(async () => void (await cleanUp())) };

/** The same for what the tests of a file or a `describe` share. */
export function sharedScope() {
  const cleanUps = [];
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  return { defer: (cleanUp) => void cleanUps.push(cleanUp) };
}

/** Its name has a space and a non-ASCII letter, as people's folders do. */
export async function tempFolder(scope) {
  const folder = await mkdtemp(join(tmpdir(), 'dsh test é-'));
  scope.defer(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}
