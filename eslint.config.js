import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'e2e/**'];
const NODE = '^node:|^ws$';
const BRIDGE_BEYOND_PROTOCOL = '/bridge/(?!protocol/)';

/** Imports run one way: plugin → bridge, and extension → bridge/protocol. */
function boundary(folder, forbidden, forbiddenGlobals = []) {
  const patterns = forbidden.map((regex) => ({ regex, message: `Not from ${folder}.` }));
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': ['error', ...forbiddenGlobals],
    },
  };
}

function extensionPart(name, otherParts, forbiddenGlobals) {
  const outside = [NODE, '/plugin/', BRIDGE_BEYOND_PROTOCOL];
  return boundary(`extension/${name}`, [...outside, ...otherParts], forbiddenGlobals);
}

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
  boundary('bridge', ['/plugin/', '/extension/']),
  boundary('bridge/protocol', [NODE, '^\\.\\./', 'webextension'], ['chrome', 'process', 'Buffer']),
  boundary('plugin', ['/extension/', '^@deepseek-ai/']),
  { ...boundary('plugin', ['/extension/']), files: ['plugin/dsh/host/*.ts'] },
  boundary('plugin/actions', ['/extension/', '^@deepseek-ai/', '/(dsh|mcp|cli)/']),
  // The worker imports the content script only as a file name to inject.
  extensionPart('background', ['/content/(?!.*\\?iife$)', '/panel/']),
  extensionPart('content', ['/background/', '/panel/']),
  extensionPart('panel', ['/background/', '/content/']),
  extensionPart('offscreen', ['/(background|content|panel)/']),
  extensionPart('messages', ['/(background|content|panel)/']),
  extensionPart(
    'view',
    ['/(background|content|panel|messages)/', 'webextension'],
    ['chrome', 'document', 'window'],
  ),
);
