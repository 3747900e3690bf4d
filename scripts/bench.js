import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureApps, ensureHeldOutApps, ensureMediaWiki } from './apps.js';
import { ensureBrowser, ensureLinuxPrograms } from './machine.js';
import { npm, ROOT, run } from './run.js';

const PEERS = {
  '@playwright/mcp': '0.0.86',
  'chrome-devtools-mcp': '1.13.0',
  'agent-browser': '0.41.2',
};

function ensurePeers() {
  const cwd = join(ROOT, '.cache', 'peers');
  if (!existsSync(cwd)) mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: PEERS }));
  npm(['install', '--prefix', cwd, '--ignore-scripts', '--no-audit', '--no-fund', '--silent'], {
    cwd,
  });
}

const [folder, ...args] = process.argv.slice(2);
const env = { ...process.env, BROWSER_PATH: await ensureBrowser() };
ensureApps();
if (folder === 'bench') {
  ensurePeers();
  ensureMediaWiki();
  ensureLinuxPrograms({ Xvfb: 'xvfb', openbox: 'openbox' });
} else ensureHeldOutApps();
run(process.execPath, [join('e2e', folder, 'main.ts'), ...args], { env });
