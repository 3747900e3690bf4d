import { writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, thisTest } from '../../e2e/support/scope.ts';
import { tryLock } from './lock.ts';

test('of many that find the lock of a dead process, one gets it', async () => {
  const path = join(await tempFolder(thisTest), 'report');
  for (let round = 0; round < 30; round += 1) {
    writeFileSync(`${path}.lock`, '99999999');
    const attempts = Array.from({ length: 8 }, async (_, index) => {
      for (let wait = 0; wait < index; wait += 1) await stat(dirname(path));
      return tryLock(path);
    });
    const holders = (await Promise.all(attempts)).filter(Boolean);
    expect(holders).toHaveLength(1);
    await holders[0]();
  }
});
