import { expect, test } from 'vitest';
import { STEP } from './measures.ts';
import { targetsOf } from './targets.ts';

const cell = (time, isComplete = true) => ({ time, isComplete });

const clickTarget = (...cells) =>
  targetsOf([{ measure: STEP.click, cells }], 0).find(({ name }) => name.startsWith(STEP.click));

test('the best peer is the fastest one whose answer showed the result', () => {
  expect(clickTarget(cell(90), cell(10, false), cell(100), undefined, cell(200))).toMatchObject({
    value: 0.9,
    isMet: true,
  });
  expect(clickTarget(cell(90), cell(60))).toMatchObject({ value: 1.5, isMet: false });
});

test.each([
  ['our answer lacks the result', [cell(1, false), cell(100)]],
  ['we failed', [undefined, cell(100)]],
  ['no peer ran', [cell(1)]],
])('a target is not met when %s', (_when, cells) => {
  expect(clickTarget(...cells)).toMatchObject({ value: NaN, isMet: false });
});
