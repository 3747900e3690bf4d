import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanFileName } from './file-names.ts';

test.each([
  ['发票 2026.pdf', '发票 2026.pdf'],
  ['../../.bashrc', '_.._.bashrc'],
  ['C:\\x.txt', 'C__x.txt'],
  ['NUL.txt', '_NUL.txt'],
  ['bill\u202efdp.exe', 'bill_fdp.exe'],
  ['...', 'file'],
])('%j is saved as %j', (name, clean) => {
  expect(cleanFileName(name)).toBe(clean);
});

test('any name becomes one that every system takes, and stays so', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 400, size: 'max' }), (name) => {
      const clean = cleanFileName(name);
      expect(clean).toMatch(/^(?![. ])[^/\\:*?"<>|]+(?<![. ])$/);
      expect(Buffer.byteLength(clean)).toBeLessThanOrEqual(200);
      expect(cleanFileName(clean)).toBe(clean);
    }),
  );
});
