import { createHash } from 'node:crypto';
import { cpSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crx } from '@crxjs/vite-plugin';
import { defineConfig, minifySync, type Plugin } from 'vite';
import { type Build, BUILD_FILE } from './bridge/protocol/installation.ts';
import { OFFSCREEN_PAGE } from './extension/messages/offscreen.ts';
import manifest from './manifest.config.ts';
import packageJson from './package.json' with { type: 'json' };

const OUT_DIR = 'dist/unpacked';

/** The same sources give the same id, so a running extension reloads only for a real change. */
function hashSources(): string {
  const hash = createHash('sha256');
  const sources = globSync([
    'extension/**',
    'bridge/protocol/**',
    'manifest.config.ts',
    'package-lock.json',
  ]);
  for (const path of sources.sort()) {
    if (statSync(path).isFile() && !path.endsWith('.test.ts')) hash.update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}

const build: Build = { version: packageJson.version, id: hashSources() };

/** Every page that the agent opens parses this script, so it loses its comments, white space and local names. Its map keeps them. */
function compactContentScript(): void {
  const path = join(OUT_DIR, 'extension', 'content', 'index.js');
  const { code, map, errors } = minifySync('readable.js', readFileSync(path, 'utf8'), {
    compress: false,
    sourcemap: true,
  });
  if (errors[0]) throw new Error(errors[0].message);
  writeFileSync(path, `${code}\n//# sourceMappingURL=index.js.map\n`);
  writeFileSync(`${path}.map`, JSON.stringify(map));
}

const finishExtension: Plugin = {
  name: 'finish-extension',
  writeBundle() {
    // crxjs lists on-demand scripts as web-accessible, which would let any page detect the extension.
    const path = join(OUT_DIR, 'manifest.json');
    const built = JSON.parse(readFileSync(path, 'utf8')) as Record<string, unknown>;
    delete built.web_accessible_resources;
    writeFileSync(path, JSON.stringify(built, null, 2));
    compactContentScript();
    // Without these tables, much Chinese, Japanese and Korean text in PDFs reads as nothing.
    cpSync('node_modules/pdfjs-dist/cmaps', join(OUT_DIR, 'cmaps'), { recursive: true });
    writeFileSync(join(OUT_DIR, BUILD_FILE), JSON.stringify(build));
  },
};

export default defineConfig({
  plugins: [crx({ manifest }), finishExtension],
  publicDir: 'extension/public',
  define: { BUILD_ID: JSON.stringify(build.id) },
  // The parser's usual build needs Node's Buffer.
  resolve: { alias: { 'csv-parse/sync': 'csv-parse/browser/esm/sync' } },
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  logLevel: 'warn',
  build: {
    outDir: OUT_DIR,
    target: 'chrome140',
    // People should be able to read what they load into their browser.
    minify: false,
    modulePreload: false,
    chunkSizeWarningLimit: 2000,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    // An upgrade is copied over the loaded folder, and leaves no old files if the names stay.
    rolldownOptions: {
      input: { offscreen: OFFSCREEN_PAGE },
      output: {
        // zod must be told not to compile code before any chunk builds a schema.
        codeSplitting: { groups: [{ name: 'zod', test: /node_modules[\\/]zod[\\/]|zod-setup/ }] },
        entryFileNames: 'assets/[name].js',
        chunkFileNames: 'assets/[name].js',
        assetFileNames: 'assets/[name][extname]',
      },
    },
  },
});
