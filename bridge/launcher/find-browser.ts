import { homedir } from 'node:os';
import { posix, win32, join } from 'node:path';
import which from 'which';
import { existsSync, readFileSync } from 'node:fs';
import { BrowserError } from '../protocol/errors.ts';
import { stateDirectory } from '../state-directory.ts';

export const CHANNELS = ['chrome', 'chromium', 'msedge'] as const;
export type Channel = (typeof CHANNELS)[number];

const PLACES: Record<Channel, { linux: string[]; mac: string; windows: string }> = {
  chrome: {
    linux: ['google-chrome-stable', 'google-chrome'],
    mac: 'Google Chrome',
    windows: 'Google/Chrome/Application/chrome.exe',
  },
  chromium: {
    linux: ['chromium', 'chromium-browser'],
    mac: 'Chromium',
    windows: 'Chromium/Application/chrome.exe',
  },
  msedge: {
    linux: ['microsoft-edge', 'microsoft-edge-stable'],
    mac: 'Microsoft Edge',
    windows: 'Microsoft/Edge/Application/msedge.exe',
  },
};

export function usualPlaces(
  channel: Channel,
  platform = process.platform,
  env = process.env,
): string[] {
  const { linux, mac, windows } = PLACES[channel];
  if (platform === 'darwin') {
    return ['/Applications', posix.join(homedir(), 'Applications')].map((folder) =>
      posix.join(folder, `${mac}.app`, 'Contents', 'MacOS', mac),
    );
  }
  if (platform !== 'win32') return linux;
  return [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap((folder) =>
    folder ? [win32.join(folder, windows)] : [],
  );
}

/** It holds the path of the browser that `runtime.install` has fetched. */
export function installedMark(): string {
  return join(stateDirectory(), 'browsers', 'path.txt');
}

function installed(): string[] {
  return existsSync(installedMark()) ? [readFileSync(installedMark(), 'utf8')] : [];
}

/** A browser that was named, by its path or its channel, is never replaced by another. */
export function findBrowser(chromePath?: string, channel?: Channel): string {
  const named = chromePath ?? (channel ? undefined : process.env.BROWSER_PATH || undefined);
  const usual = (channel ? [channel] : CHANNELS).flatMap((each) => usualPlaces(each));
  for (const candidate of named
    ? [named]
    : [...usual, ...(channel === 'msedge' ? [] : installed())]) {
    const path = which.sync(candidate, { nothrow: true });
    if (path) return path;
  }
  const message = named
    ? `No program is at ${JSON.stringify(named)}.`
    : `No ${channel ? PLACES[channel].mac : 'Chrome, Chromium or Edge'} was found on this machine.`;
  throw new BrowserError('CAPABILITY_UNAVAILABLE', message, {
    hint: 'Install Chrome (runtime.install or "npx @puppeteer/browsers install chrome@stable" fetches one), or name one with --chrome-path, the chromePath config key or BROWSER_PATH.',
  });
}

export function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return true;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
