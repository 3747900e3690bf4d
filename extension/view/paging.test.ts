import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONTINUATION, takePage } from './paging.ts';

test('pages keep to their limits, and add up to every line once', () => {
  const line = fc.string({
    unit: fc.constantFrom('a', ' ', '汉', '🙂'),
    maxLength: 700,
    size: 'max',
  });
  const limits = fc.record({
    chars: fc.integer({ min: 200, max: 900 }),
    bytes: fc.integer({ min: 800, max: 1200 }),
  });
  fc.assert(
    fc.property(fc.array(line), limits, (all, limit) => {
      const read = [];
      for (let start = { index: 0, offset: 0 }; start;) {
        const { lines, next } = takePage(all, start, limit);
        const text = lines.join('\n');
        expect(text.length).toBeLessThanOrEqual(limit.chars);
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit.bytes);
        expect(text.isWellFormed()).toBe(true);
        if (start.offset > 0) read.push(read.pop() + lines.shift().slice(CONTINUATION.length));
        read.push(...lines);
        start = next;
      }
      expect(read).toEqual(all);
    }),
  );
});
