import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canSpell, squeezed } from './spelling.ts';

test('any part of some pieces that stand together can be spelled', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '1'), maxLength: 4 });
  fc.assert(
    fc.property(fc.array(piece), fc.nat(20), fc.nat(20), (pieces, start, length) =>
      canSpell(pieces.join('').slice(start, start + length), pieces.toReversed()),
    ),
  );
});

test('a piece in the middle has to be whole', () => {
  expect(canSpell('order19', ['myorder', '1', '90'])).toBe(true);
  expect(canSpell('order19', ['myorder', '12', '90'])).toBe(false);
});

test('case, spaces and the glyphs of icons do not count', () => {
  expect(squeezed(' ΟΔΟΣ \ue001 7\u200b')).toBe(squeezed('οδοσ7'));
});
