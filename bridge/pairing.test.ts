import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { ensurePairing, newPairing, readPairing } from './pairing.ts';
import { isOutdated } from './staging.ts';

let folder;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pairing-'));
});
afterEach(() => rm(folder, { recursive: true }));

test('those who pair at once end up with one secret', async () => {
  const pairings = await Promise.all(Array.from({ length: 8 }, () => ensurePairing(folder)));
  expect(new Set(pairings.map(({ secret }) => secret)).size).toBe(1);
  expect(await readdir(folder)).toEqual(['pairing.json']);
});

test('a file saved by a Windows editor reads the same', async () => {
  const pairing = newPairing(4000);
  await writeFile(join(folder, 'pairing.json'), `\ufeff${JSON.stringify(pairing)}\r\n`);
  expect(await readPairing(folder)).toEqual(pairing);
});

test('a damaged file is named, and not replaced', async () => {
  await writeFile(join(folder, 'pairing.json'), '');
  await expect(ensurePairing(folder)).rejects.toThrow('pairing.json is damaged');
});

test('only an older or a different build of the same version is outdated', () => {
  const packaged = { version: '0.9.0', id: 'a' };
  expect(isOutdated({ version: '0.10.0', id: 'b' }, packaged)).toBe(false);
  expect(isOutdated(packaged, packaged)).toBe(false);
  expect(isOutdated({ version: '0.9.0', id: 'b' }, packaged)).toBe(true);
  expect(isOutdated({ version: '0.8.9', id: 'a' }, packaged)).toBe(true);
});
