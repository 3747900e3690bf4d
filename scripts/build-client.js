import { build } from 'vite';
import { ROOT } from './run.js';

/** DSH's page loads a plugin as a CommonJS factory, and lends it React. */
export function buildClient() {
  return build({
    root: ROOT,
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    build: {
      outDir: 'dist/client',
      minify: false,
      lib: { entry: 'plugin/dsh/client/index.tsx', formats: ['cjs'], fileName: () => 'index.js' },
      rolldownOptions: {
        external: ['react', 'react/jsx-runtime'],
        output: {
          postBanner: `window.__ModuleLoader__.load({ id: 'dsh-chrome-agent', factory(require) { const exports = {};`,
          postFooter: 'return exports; } });',
        },
      },
    },
    oxc: { jsx: { runtime: 'automatic', development: false } },
  });
}
