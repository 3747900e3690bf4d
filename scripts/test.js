import { ensureBrowser, ensureLinuxPrograms } from './machine.js';
import { run } from './run.js';

const env = { ...process.env, BROWSER_PATH: await ensureBrowser() };
ensureLinuxPrograms({ Xvfb: 'xvfb', openbox: 'openbox', git: 'git' });
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], { env });
