import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { AgentConnection } from '../agent-connection.ts';
import { newPairing, writePairing } from '../pairing.ts';
import { BrowserError, messageOf } from '../protocol/errors.ts';
import { EXTENSION_ID, LAUNCH_FILE, type LaunchPreset } from '../protocol/installation.ts';
import { abortable } from '../protocol/waiting.ts';
import { Relay } from '../relay.ts';
import { copyExtension } from '../staging.ts';
import { BrowserProcess } from './browser-process.ts';
import { type Channel, findBrowser } from './find-browser.ts';
import { spawnCleanup } from './profile-cleanup.ts';
import { snapFolderOf } from './snap.ts';
import { loadState, type StorageState, updatedState } from './storage-state.ts';

const START_TIMEOUT_MS = 30_000;
// Chromium's helpers may still be writing to the profile for a moment after it exits.
const REMOVAL = { recursive: true, force: true, maxRetries: 10 };

/** The gate decides on each download, and there may be nobody to answer Chrome's own question. */
const SEVERAL_DOWNLOADS = {
  profile: { default_content_setting_values: { automatic_downloads: 1 } },
};

export interface LaunchOptions extends LaunchPreset {
  chromePath?: string;
  channel?: Channel;
  proxyServer?: string;
  proxyBypass?: string;
  /** It is loaded for `domains` only. `save` gets it as it stands after each call, and at the end. */
  signIn?: { state: StorageState; save?: (state: StorageState) => Promise<void> };
  noSandbox: boolean;
  args: string[];
  hostOrigins?(): string[];
}

export interface LaunchedBrowser {
  connection: AgentConnection;
  /** A window that is closed by hand takes its cookies along, so this cannot wait for the end. */
  saveSignIn(): Promise<void>;
  /** Ends the process and removes its profile. It also runs when the browser exits by itself. */
  close(): Promise<void>;
}

function commandLine(profile: string, options: LaunchOptions): string[] {
  const needsNoSandbox = options.noSandbox || process.getuid?.() === 0;
  return [
    `--user-data-dir=${profile}`,
    // Branded Chrome ignores --load-extension. This flag allows Extensions.loadUnpacked.
    '--enable-unsafe-extension-debugging',
    '--enable-features=WebMCP',
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    // A throwaway profile should not ask for the keychain.
    '--password-store=basic',
    '--use-mock-keychain',
    '--window-size=1280,900',
    ...(options.headless ? ['--headless'] : []),
    ...(needsNoSandbox ? ['--no-sandbox'] : []),
    ...(options.proxyServer ? [`--proxy-server=${options.proxyServer}`] : []),
    ...(options.proxyBypass ? [`--proxy-bypass-list=${options.proxyBypass}`] : []),
    ...options.args,
    'about:blank',
  ];
}

/** Downloads stay out of the person's own folder, and go with the profile. */
export async function writePreferences(
  profile: string,
  downloadFolder: string,
  more = {},
): Promise<void> {
  const download = { default_directory: downloadFolder, prompt_for_download: false };
  await mkdir(join(profile, 'Default'), { recursive: true });
  await writeFile(join(profile, 'Default', 'Preferences'), JSON.stringify({ download, ...more }));
}

/** Clicks the toolbar button, so that whoever watches sees the cards. The badge is the fallback. */
async function showPanel(browser: BrowserProcess): Promise<void> {
  const { targetInfos } = await browser.send<{ targetInfos: { targetId: string }[] }>(
    'Target.getTargets',
    { filter: [{ type: 'tab' }] },
  );
  const targetId = targetInfos[0]?.targetId;
  await browser.send('Extensions.triggerAction', { id: EXTENSION_ID, targetId });
}

/** Starts a browser with a new profile, its own copy of the extension and a private relay. */
export async function launchBrowser(options: LaunchOptions): Promise<LaunchedBrowser> {
  const executable = findBrowser(options.chromePath, options.channel);
  const parent = (await snapFolderOf(executable)) ?? tmpdir();
  await mkdir(parent, { recursive: true });
  const folder = await mkdtemp(join(parent, 'dsh-chrome-'));
  const cancelCleanup = spawnCleanup(folder);
  const relay = await Relay.host(newPairing(0));
  const { pairing } = relay;
  const connection = new AgentConnection({
    pairing: () => Promise.resolve(pairing),
    hostOrigins: () => options.hostOrigins?.() ?? [],
  });
  await writePreferences(join(folder, 'profile'), join(folder, 'downloads'), SEVERAL_DOWNLOADS);
  const browser = new BrowserProcess(executable, commandLine(join(folder, 'profile'), options));

  const removeAtExit = (): void => {
    browser.kill();
    rmSync(folder, REMOVAL);
  };
  process.once('exit', removeAtExit);
  const { headless, mode, rules, domains, avoids, isCrawler, signIn } = options;
  let isSignedIn = false;
  const inTurn = pLimit(1);
  const save = async (): Promise<void> => {
    if (!isSignedIn || !signIn?.save) return;
    const reading = updatedState(browser, signIn.state, domains ?? []);
    await signIn.save(await abortable(reading, AbortSignal.timeout(START_TIMEOUT_MS)));
  };
  const saveSignIn = (): Promise<void> =>
    inTurn(save).catch((error: unknown) => {
      if (isSignedIn) {
        console.warn(`dsh-chrome-agent: the sign-in was not saved: ${messageOf(error)}`);
      }
    });
  const shutDown = async (): Promise<void> => {
    await saveSignIn();
    await Promise.all([connection.close(), browser.close()]);
    await relay.close();
    await rm(folder, REMOVAL);
    process.off('exit', removeAtExit);
    cancelCleanup();
  };
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= shutDown());

  try {
    const extension = join(folder, 'extension');

    await copyExtension(extension);
    await writePairing(extension, pairing);
    await writeFile(
      join(extension, LAUNCH_FILE),
      JSON.stringify({ headless, mode, rules, domains, avoids, isCrawler }),
    );

    const timeout = AbortSignal.timeout(START_TIMEOUT_MS);
    if (signIn) await abortable(loadState(browser, signIn.state, domains ?? []), timeout);
    isSignedIn = true;
    await abortable(browser.send('Extensions.loadUnpacked', { path: extension }), timeout);
    const isLinked = (): boolean => connection.browsers.length > 0;
    if (!(await connection.changes.until(isLinked, START_TIMEOUT_MS))) {
      throw new Error('its extension did not connect');
    }
  } catch (error) {
    await close();
    if (error instanceof BrowserError) throw error;
    throw new BrowserError(
      'CAPABILITY_UNAVAILABLE',
      `${executable} did not start: ${messageOf(error)}`,
      {
        hint: 'Use a current Chrome, Chromium or Edge. With no display, run it headless; where the sandbox cannot start, set noSandbox.',
      },
    );
  }

  if (!options.headless) await showPanel(browser).catch(() => undefined);
  browser.exited
    .then(() => {
      isSignedIn = false;
      return close();
    })
    .catch(() => undefined);
  return { connection, saveSignIn, close };
}
