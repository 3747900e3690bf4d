import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildClient } from './build-client.js';
import { ROOT, run } from './run.js';

const tool = (...path) => join(ROOT, 'node_modules', ...path);
// Standard output is left to npm, whose "pack" prints the tarball's name there.
const toStderr = { stdio: ['ignore', 2, 2] };

rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
run(process.execPath, [tool('typescript', 'bin', 'tsc')], toStderr);
run(process.execPath, [tool('vite', 'bin', 'vite.js'), 'build'], toStderr);
await buildClient();
chmodSync(join(ROOT, 'dist', 'plugin', 'cli', 'main.js'), 0o755);
