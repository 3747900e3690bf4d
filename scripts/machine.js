// What the demo and the tests need of the machine, beyond npm packages.
import { join } from 'node:path';
import {
  Browser,
  detectBrowserPlatform,
  getInstalledBrowsers,
  install,
  resolveBuildId,
} from '@puppeteer/browsers';
import which from 'which';
import { findBrowser } from '../dist/bridge/launcher/find-browser.js';
import { ROOT, run } from './run.js';

const cacheDir = join(ROOT, '.cache', 'browsers');

export const has = (program) => which.sync(program, { nothrow: true }) !== null;
const canUseApt = () => process.getuid?.() === 0 && has('apt-get');

export function giveUp(message) {
  console.error(message);
  process.exit(1);
}

const APT_OPTIONS = {
  env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  stdio: ['ignore', 'ignore', 'inherit'],
};

export function refreshApt() {
  if (canUseApt()) run('apt-get', ['update', '-qq'], APT_OPTIONS);
}

function installWithApt(packages) {
  console.log(`Installing with apt: ${packages.join(', ')}.`);
  refreshApt();
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], APT_OPTIONS);
}

async function chromeForTesting() {
  const [cached] = await getInstalledBrowsers({ cacheDir });
  if (cached) return cached.executablePath;
  console.log(`No browser was found. Downloading Chrome for Testing to ${cacheDir}.`);
  const browser = Browser.CHROME;
  const buildId = await resolveBuildId(browser, detectBrowserPlatform(), 'stable');
  return (await install({ browser, buildId, cacheDir })).executablePath;
}

/** Returns the path of a browser, having got one if there was none. */
export async function ensureBrowser() {
  try {
    return findBrowser();
  } catch (error) {
    if (process.env.BROWSER_PATH) giveUp(`BROWSER_PATH is wrong. ${error.message}`);
  }
  if (canUseApt()) {
    console.log('No browser was found.');
    installWithApt(['chromium', 'fonts-liberation']);
    return findBrowser();
  }
  return chromeForTesting().catch((error) =>
    giveUp(
      `The download failed: ${error.message}\nInstall Chrome, or run "sudo apt-get install chromium", and try again. BROWSER_PATH names a browser in an unusual place.`,
    ),
  );
}

/** Takes each program with its Debian packages. Other systems have a display of their own. */
export function ensureLinuxPrograms(packageByProgram) {
  if (process.platform !== 'linux') return;
  const missing = Object.entries(packageByProgram)
    .filter(([program]) => !has(program))
    .flatMap(([, names]) => names.split(' '));
  if (missing.length === 0) return;
  if (canUseApt()) installWithApt(missing);
  else giveUp(`Run "sudo apt-get install ${missing.join(' ')}", and try again.`);
}
