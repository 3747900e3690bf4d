import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseStale, tokensOf } from './retention.ts';

const BUDGET = 16_000;
const step = fc.record({
  chars: fc.integer({ min: 10, max: 4000 }),
  tab: fc.constantFrom('tab1', 'tab2', undefined),
  isFull: fc.boolean(),
});

test('context stays within the budget, and an unseen diff keeps all that it builds on', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 60, maxLength: 120 }), (steps) => {
      const results = [];
      const chains = {};
      for (const { chars, tab, isFull: wantsFull } of steps) {
        const isWhole = chains[tab]?.every(({ text }) => text !== 'stub') && chains[tab].length < 9;
        const isFull = wantsFull || !isWhole;
        const result = {
          note: { stub: 'stub', view: tab && { tab, isFull } },
          text: 'x'.repeat(chars),
          images: 0,
          isSeen: false,
        };
        chains[tab] = isFull || !tab ? [result] : [...chains[tab], result];
        results.push(result);
        for (const stale of chooseStale(results, BUDGET)) stale.text = 'stub';
        expect(chains[tab].map(({ text }) => text)).not.toContain('stub');
        expect(tokensOf(results)).toBeLessThanOrEqual(BUDGET);
        result.isSeen = true;
      }
    }),
  );
});

test('a folded view keeps the results that it rests on, in whichever tab it is', () => {
  const result = (tab, stateId, restsOn, isSeen = true) => ({
    note: { stub: 'stub', view: { tab, stateId, restsOn, isFull: true } },
    text: 'x'.repeat(9000),
    images: 0,
    isSeen,
  });
  const results = [
    result('tab1', 'a'),
    result('tab2', 'b'),
    result('tab1', 'c', ['a']),
    result('tab2', 'd', ['b']),
    result('tab1', 'e', ['a'], false),
    result('tab2', 'f', ['b'], false),
  ];
  expect(chooseStale(results, BUDGET).map(({ note }) => note.view.stateId)).toEqual(['c', 'd']);
});
