import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, thisTest } from '../../e2e/support/scope.ts';
import { Downloads } from './downloads.ts';

test('a file that was there before is not taken for a download', async () => {
  const folder = await tempFolder(thisTest);
  const path = join(folder, 'id_rsa');
  writeFileSync(path, 'private');
  utimesSync(path, 1, 1);
  const report = { id: '1', tab: 'tab1', state: 'complete', path, bytes: 7 };
  expect(await new Downloads(join(folder, 'kept')).collect(report)).toMatchObject({
    state: 'failed',
  });
  expect(readdirSync(folder)).toEqual(['id_rsa']);
});
