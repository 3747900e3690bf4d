import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'e2e/**'];

const CHROME_API = {
  selector:
    "MemberExpression[object.name='chrome'][property.name!=/^(debugger|sidePanel|offscreen|dom)$/]",
  message: 'Use browser.*, from webextension-polyfill.',
};
const RAW_PAGE_ACCESS = {
  selector:
    'MemberExpression[object.name=/^(chrome|browser)$/][property.name=/^(debugger|scripting)$/]',
  message: 'A handler reaches a page only through the gate.',
};

export default defineConfig(
  globalIgnores(['dist', '.cache']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { curly: ['error', 'multi-line'], eqeqeq: 'error' },
  },
  {
    files: ['{bridge,diagnostics,plugin,extension}/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // Such an import still runs its module, which would put zod into every page.
      '@typescript-eslint/no-import-type-side-effects': 'error',
    },
  },
  {
    files: ['extension/**'],
    ignores: TESTS,
    rules: { 'no-restricted-syntax': ['error', CHROME_API, RAW_PAGE_ACCESS] },
  },
  {
    files: [
      'extension/background/{worker,recording/injection}.ts',
      'extension/background/{guard,page,tabs,debugger}/**',
    ],
    ignores: TESTS,
    rules: { 'no-restricted-syntax': ['error', CHROME_API] },
  },
  {
    files: ['extension/content/dom/tell-worker.ts'],
    rules: { 'no-restricted-syntax': ['error', RAW_PAGE_ACCESS] },
  },
  {
    files: ['bridge/protocol/**'],
    ignores: TESTS,
    rules: { 'no-restricted-globals': ['error', 'chrome', 'process', 'Buffer'] },
  },
  {
    files: ['extension/{view,risk}/**'],
    ignores: TESTS,
    rules: { 'no-restricted-globals': ['error', 'chrome', 'document', 'window'] },
  },
);
