import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HeldStates } from './held-states.ts';

const REACH = 4;
const MENU = Array.from({ length: 8 }, (_, at) => `[${at + 1}] link "Menu entry ${at}"`);
const step = fc.record({
  tab: fc.constantFrom('tab1', 'tab1', 'tab2'),
  isMove: fc.boolean(),
  loses: fc.option(fc.nat(5), { freq: 2 }),
});

test('no view rests on a result that is lost, out of reach or from another tab', () => {
  let folds = 0;
  fc.assert(
    fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
      const held = new HeldStates();
      const results = [];
      const isWhole = (text) => results.some((each) => each.text === text && !each.isLost);
      for (const [at, { tab, isMove, loses }] of steps.entries()) {
        const own = results.filter((each) => each.tab === tab);
        const isDiff = !isMove && held.usable(isWhole).includes(own.at(-1)?.stateId);
        const view = isDiff
          ? { tab, stateId: `s${at}`, mode: 'incremental', lines: ['+| More'] }
          : { tab, stateId: `s${at}`, mode: 'full', lines: MENU };
        const folded = isDiff ? undefined : held.foldOf(view, isWhole, REACH);
        const sources = own
          .slice(-REACH)
          .filter(({ stateId }) => folded?.restsOn.includes(stateId));
        expect(sources).toHaveLength(folded?.restsOn.length ?? 0);
        for (const { text } of sources) expect(text).toContain(MENU.join('\n'));
        const needs = isDiff ? [own.at(-1), ...own.at(-1).needs] : sources;
        expect(needs.filter(({ isLost }) => isLost)).toEqual([]);

        const text = [view.stateId, ...(folded ?? view).lines].join('\n');
        held.note({ ...view, folded }, text);
        results.push({ ...view, text, needs });
        if (folded) folds += 1;
        if (loses !== null) Object.assign(results.at(-1 - loses) ?? {}, { isLost: true });
      }
    }),
  );
  expect(folds).toBeGreaterThan(100);
});

test('nothing is folded against lines that a result has not worded, or that was cancelled', () => {
  const held = new HeldStates();
  const view = { tab: 'tab1', stateId: 's1', mode: 'full', lines: MENU };
  held.note(view, 'Done.');
  expect(held.foldOf(view, () => true, REACH)).toBeUndefined();
  held.note(view, MENU.join('\n'));
  expect(held.foldOf(view, () => true, REACH)).toBeDefined();
  expect(held.foldOf(view, () => true, 0)).toBeUndefined();
  held.forget('tab1');
  expect(held.foldOf(view, () => true, REACH)).toBeUndefined();
});
