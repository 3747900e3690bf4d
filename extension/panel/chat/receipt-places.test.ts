import { expect, test } from 'vitest';
import { placeReceipts } from './receipt-places.ts';

const KINDS = { p: 'prompt', s: 'step', a: 'answer', e: 'end' };

test.each([
  ['p1 s1 a1 p2 a2', false, ['a1']],
  ['p1 s1 p2 s2 a1', false, ['a1']],
  ['p1 s1 e1 p2 s2', true, ['e1']],
  ['p1 s1 a1', true, []],
  ['p0 a0', false, []],
])('in %j, running: %j, the receipt for p1 follows %j', (ids, isRunning, expected) => {
  const items = ids.split(' ').map((id) => ({ id, kind: KINDS[id[0]], state: 'heard' }));
  const places = placeReceipts(items, [{ message: 'p1' }], isRunning);
  expect([...places].filter(([, tasks]) => tasks.length > 0).map(([id]) => id)).toEqual(expected);
});
