import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowMerger } from './row-merger.ts';

const [HEIGHT, PER_VIEW] = [30, 10];

/** As a virtual list draws them: new elements each time. */
function lookAt(texts, first, more = () => ({})) {
  return texts.slice(first, first + PER_VIEW).map((text, at) => ({
    text,
    id: `${first} ${at}`,
    along: (first + at) * HEIGHT,
    across: 0,
    height: HEIGHT,
    ...more(first + at),
  }));
}

test('overlapping looks give each row once, however many read the same', () => {
  const rows = fc.array(fc.constantFrom('Coffee 3.00', 'Rent', 'Tea'), { maxLength: 80 });
  const step = fc.integer({ min: 1, max: PER_VIEW });
  fc.assert(
    fc.property(rows, fc.infiniteStream(step), fc.boolean(), (texts, steps, isIndexed) => {
      const merger = new RowMerger();
      for (let first = 0; first < texts.length; first += steps.next().value) {
        const look = lookAt(texts, first, (index) => (isIndexed ? { index } : {}));
        merger.add(look, HEIGHT * PER_VIEW);
      }
      expect(merger.texts(false)).toEqual(texts);
      expect(merger.hasGap).toBe(false);
    }),
  );
});

test.each([false, true])('a jump is a gap (rows state their index: %s)', (isIndexed) => {
  const texts = Array.from({ length: 60 }, (_, index) => `Row ${index}`);
  const merger = new RowMerger();
  for (const first of [0, 40]) {
    const look = lookAt(texts, first, (index) => (isIndexed ? { index } : {}));
    merger.add(look, HEIGHT * PER_VIEW);
  }
  expect(merger.hasGap).toBe(true);
});
