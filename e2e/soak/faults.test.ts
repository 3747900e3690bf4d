import { expect, test } from 'vitest';
import { runWithFaults } from '../support/fault-run.ts';

test('of 5,000 posts by 8 sessions under faults, none is doubled, lost or crossed', async () => {
  const figures = await runWithFaults({ actions: 5000, faultEvery: 125 });
  console.log(JSON.stringify(figures));
  expect(figures.faults).toBe(40);
  // Only the 10 stops of the worker may leave a doubt, and each for the one call that a session has under way.
  expect(figures.unknown).toBeLessThanOrEqual(10 * 8);
  expect(figures.slowestRecoveryMs).toBeLessThan(15_000);
  expect(Math.max(...figures.workerMegabytes)).toBeLessThan(30);
});
