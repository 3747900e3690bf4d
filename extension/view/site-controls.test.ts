import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairControls, placeControls } from './site-controls.ts';

const control = fc.record({
  kind: fc.constant('control'),
  role: fc.constantFrom('link', 'link', 'link', 'button'),
  name: fc.constantFrom('Home', 'Edit'),
  states: fc.constantFrom([], [], [], ['current']),
  effect: fc.constantFrom('a', 'a', 'b', undefined),
  children: fc.constant([]),
});
const row = fc.record({ text: fc.constantFrom('Ann', 'Bob'), controls: fc.array(control) });
const place = (rows) =>
  placeControls(
    rows.map(({ text, controls }) => ({
      kind: 'block',
      role: 'group',
      children: [{ kind: 'text', text }, ...controls.map((each) => ({ ...each, beside: text }))],
    })),
  );

test('two controls are paired only if they look and do the same, beside the same text and neighbour', () => {
  let count = 0;
  fc.assert(
    fc.property(row, fc.array(row), fc.array(row), (header, first, second) => {
      const [before, after] = [place([header, ...first]), place([header, ...second])];
      const pairs = pairControls(before, after);
      count += pairs.length;
      expect(new Set(pairs.flat()).size).toBe(pairs.length * 2);
      for (const [old, next] of pairs) {
        expect(next.node).toEqual(old.node);
        expect(next.node.effect).toBeDefined();
        const [from, to] = [before.indexOf(old), after.indexOf(next)];
        const isAlike = (by) => before[from + by] && before[from + by].key === after[to + by]?.key;
        expect(isAlike(-1) || isAlike(1)).toBe(true);
      }
    }),
  );
  expect(count).toBeGreaterThan(100);
});
