import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These are long for their size, and one that started last would leave a core idle. */
const LONG = /(plain-browser|package|connection|popups|faults|recorded-\w+)\.test\.ts$/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONG.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

const inBrowser = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 20_000 } },
};

export default defineConfig({
  test: {
    // Each e2e file runs a browser, and more of them than cores only slows all down.
    maxWorkers: 2,
    sequence: { sequencer: LongFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{bridge,diagnostics,extension,plugin}/**/*.test.ts', 'e2e/bench/*.test.ts'],
          testTimeout: 30_000,
          setupFiles: ['e2e/support/seed.ts'],
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['e2e/{gate,changes,act,observe,files,recipes,hosts,chat}/*.test.ts'],
          globalSetup: ['e2e/support/pack.ts'],
          ...inBrowser,
        },
      },
      {
        test: {
          name: 'apps',
          include: ['e2e/apps/*.test.ts'],
          globalSetup: ['e2e/support/pack.ts'],
          ...inBrowser,
        },
      },
      {
        test: {
          name: 'soak',
          include: ['e2e/soak/*.test.ts'],
          ...inBrowser,
          testTimeout: 1_800_000,
        },
      },
    ],
  },
});
