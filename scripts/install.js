// Runs on a bare Node 20, so it imports no package. It leaves the project installed and built.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm, ROOT } from './run.js';

function packagesIn(...path) {
  const file = join(ROOT, ...path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules', '.package-lock.json');
const isInstalled = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) =>
    path === '' || optional || installed[path]?.version === version,
);

if (isInstalled) {
  npm(['run', '--silent', 'build']);
} else {
  console.log('Installing the dependencies, which include Node 24 and DSH.');
  // Its "prepare" step builds.
  npm(['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
}
