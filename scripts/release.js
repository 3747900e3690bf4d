// Writes what is published into release/, or into the folder named: the store's zip and the tarball.
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { zipSync } from 'fflate';
import { BUILT_EXTENSION, PACKAGE } from '../dist/bridge/package-info.js';
import { packPlugin } from '../dist/plugin/cli/tarball.js';
import { ROOT } from './run.js';

const folder = resolve(ROOT, process.argv[2] ?? 'release');
const paths = globSync('**', {
  cwd: BUILT_EXTENSION,
  exclude: ['pairing.json', 'launch.json'],
}).filter((path) => statSync(join(BUILT_EXTENSION, path)).isFile());
const files = Object.fromEntries(
  paths.map((path) => [path.replaceAll(sep, '/'), readFileSync(join(BUILT_EXTENSION, path))]),
);

// The store refuses a manifest with a key, and gives the extension an id of its own.
const manifest = { ...JSON.parse(files['manifest.json']), key: undefined };
files['manifest.json'] = Buffer.from(JSON.stringify(manifest, null, 2));

const zip = join(folder, `${PACKAGE.name}-${PACKAGE.version}-extension.zip`);
mkdirSync(folder, { recursive: true });
writeFileSync(zip, zipSync(files));
console.log(`${zip}\n${await packPlugin(folder)}`);
