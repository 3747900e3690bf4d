import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export interface PackageManifest {
  name: string;
  version: string;
  files: string[];
  [field: string]: unknown;
}

// By its own name, the package is found alike from the sources and from `dist`.
const manifestPath = createRequire(import.meta.url).resolve('dsh-chrome-agent/package.json');

export const PACKAGE = JSON.parse(readFileSync(manifestPath, 'utf8')) as PackageManifest;
export const PACKAGE_ROOT = dirname(manifestPath);
export const BUILT_EXTENSION = join(PACKAGE_ROOT, 'dist', 'unpacked');
