import { join } from 'node:path';
import { ensureApps, ensureHeldOutApps } from './apps.js';
import { ensureBrowser, ensureLinuxPrograms } from './machine.js';
import { ensureOldestNode } from './oldest-node.js';
import { ROOT, run } from './run.js';

const PROJECTS = {
  main: ['unit', 'e2e'],
  unit: ['unit'],
  e2e: ['e2e'],
  apps: ['apps'],
  soak: ['soak'],
};

const [lane, ...filters] = process.argv.slice(2);
// The tests start Node some hundreds of times, with the same modules.
const env = { ...process.env, NODE_COMPILE_CACHE: join(ROOT, '.cache', 'compiled') };
if (lane !== 'unit') {
  env.BROWSER_PATH = await ensureBrowser();
  ensureLinuxPrograms({ Xvfb: 'xvfb', openbox: 'openbox', xdotool: 'xdotool', git: 'git' });
}
if (PROJECTS[lane].includes('e2e')) ensureOldestNode();
if (lane === 'apps') {
  ensureApps();
  ensureHeldOutApps();
}
const projects = PROJECTS[lane].map((name) => `--project=${name}`);
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...projects, ...filters], { env });
