import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Each e2e file runs a browser, and more of them than cores only slows all down.
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{bridge,extension,plugin}/**/*.test.ts'],
          testTimeout: 30_000,
          setupFiles: ['e2e/support/seed.ts'],
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['e2e/*.test.ts'],
          globalSetup: ['e2e/support/pack.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
});
