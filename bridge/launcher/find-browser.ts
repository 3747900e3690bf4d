import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import which from 'which';
import { BrowserError } from '../protocol/errors.ts';

const LINUX_COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    const folders = ['/Applications', posix.join(homedir(), 'Applications')];
    return MAC_APPS.flatMap((app) =>
      folders.map((folder) => posix.join(folder, `${app}.app`, 'Contents', 'MacOS', app)),
    );
  }
  if (process.platform === 'win32') {
    const { env } = process;
    const folders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA];
    return WINDOWS_PROGRAMS.flatMap((program) =>
      folders.flatMap((folder) => (folder ? [win32.join(folder, program)] : [])),
    );
  }
  return LINUX_COMMANDS;
}

/** A browser that was named, here or in `BROWSER_PATH`, is never replaced by another. */
export function findBrowser(chromePath?: string): string {
  const named = chromePath ?? (process.env.BROWSER_PATH || undefined);
  for (const candidate of named ? [named] : usualPlaces()) {
    const path = which.sync(candidate, { nothrow: true });
    if (path) return path;
  }
  const message = named
    ? `No program is at ${JSON.stringify(named)}.`
    : 'No Chrome, Chromium or Edge was found on this machine.';
  throw new BrowserError('CAPABILITY_UNAVAILABLE', message, {
    hint: 'Install Chrome ("npx @puppeteer/browsers install chrome@stable" fetches one), and name it with --chrome-path, the chromePath config key or BROWSER_PATH.',
  });
}

export function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return true;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
