import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentConnection } from '../../bridge/agent-connection.ts';
import { BridgeClient } from '../../bridge/client.ts';
import { PACKAGE } from '../../bridge/package-info.ts';
import { DEFAULT_PORT, ensurePairing, newPairing, writePairing } from '../../bridge/pairing.ts';
import { BrowserError, hasCode } from '../../bridge/protocol/errors.ts';
import {
  EXTENSION_ID_PATTERN,
  isSamePairing,
  type Pairing,
  PAIRING_FILE,
  pairingCode,
} from '../../bridge/protocol/installation.ts';
import { stageExtension } from '../../bridge/staging.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { chooseDefaultProfile } from '../engine/default-profile.ts';
import { setAside } from '../files/storage.ts';
import { type Command, readInteger, readOptions, usageError } from './command.ts';
import { checkoutDsh, installedDsh, NO_DSH, runDsh } from './dsh-command.ts';
import { Profile } from './profile.ts';
import { packPlugin } from './tarball.ts';

const OPTIONS = {
  profile: { type: 'string' },
  port: { type: 'string' },
  wait: { type: 'string' },
  code: { type: 'boolean' },
  'chrome-profile': { type: 'string' },
  'extension-id': { type: 'string' },
  'no-plugin': { type: 'boolean' },
} as const;

/** An extension that is loaded already tries the relay every second. */
const ALREADY_LOADED_MS = 2500;
/** While it is linked to another port, it looks at the pairing only every five. */
const MOVING_MS = 7500;

/** Keeps the secret that Chrome and running agents hold, unless the file cannot be read. */
async function pair(
  folder: string,
  port: number | undefined,
  extensionId: string | undefined,
): Promise<Pairing> {
  const existing = await ensurePairing(folder).catch((error: unknown) => {
    if (!hasCode(error, 'NOT_CONNECTED')) throw error;
    const path = join(folder, PAIRING_FILE);
    const copy = setAside(path, readFileSync(path));
    console.log(
      `The pairing file was damaged, so there is a new one. Site grants are kept. The old one is ${copy}`,
    );
  });
  const pairing = {
    ...(existing ?? newPairing(DEFAULT_PORT)),
    ...(port && { port }),
    ...(extensionId && { extensionId }),
  };
  if (!isSamePairing(pairing, existing ?? undefined)) await writePairing(folder, pairing);
  return pairing;
}

async function installPlugin(profile: Profile, signal: AbortSignal): Promise<void> {
  const tarball = await packPlugin(stateDirectory());
  const command = `dsh plugin --profile ${profile.name} add "${tarball}"`;
  const dsh = installedDsh() ?? checkoutDsh();
  if (!dsh) {
    console.log(`${NO_DSH.message} To add the plugin later, run:\n  ${command}`);
    return;
  }
  // On Windows DSH hands the path to a shell as it is.
  const path = process.platform === 'win32' ? `"${tarball}"` : tarball;
  const args = ['plugin', '--profile', profile.name, 'add', path];
  const { code, output } = await runDsh(dsh, args, { signal, stdio: ['ignore', 'pipe', 'pipe'] });
  if (code !== 0) {
    throw new BrowserError('ACTION_FAILED', `${command} failed:\n${output.trim()}`, {
      hint: 'DSH needs Node 22.19 or newer, and pnpm. Mend what it names, then run setup again.',
    });
  }
  console.log(`Installed the plugin in the DSH profile "${profile.name}". Restart DSH to load it.`);

  const rival = await profile.rivalPlugin();
  const patch = await profile.patchFile();
  if (rival && (await patch.setToolPrefix('chrome'))) {
    console.log(`${rival} has browser_* tools too, so ours are named chrome_* in ${patch.path}.`);
  }
}

async function awaitChrome(
  folder: string,
  pairing: Pairing,
  { waitMs, isMoved, chosen }: { waitMs: number; isMoved: boolean; chosen?: string },
  stop: AbortSignal,
): Promise<void> {
  const connection = new AgentConnection({ pairing: () => Promise.resolve(pairing) });
  const isOver = (): boolean => connection.browsers.length > 0 || connection.fault !== undefined;
  try {
    const glanceMs = Math.min(waitMs, isMoved ? MOVING_MS : ALREADY_LOADED_MS);
    await connection.changes.until(isOver, glanceMs, stop);
    if (connection.browsers.length === 0) {
      if (!pairing.extensionId) {
        console.log(
          `\nOne step is left. In Chrome, open chrome://extensions, turn on Developer mode,\nchoose "Load unpacked" and pick this folder:\n\n  ${folder}\n`,
        );
      }
      if (waitMs > glanceMs && !isOver()) console.log('Waiting for Chrome to connect…');
      await connection.changes.until(isOver, waitMs - glanceMs, stop);
    }
    if (connection.fault) throw connection.fault;
    if (chosen !== undefined) {
      const { peer } = await new BridgeClient(connection, chosen).waitForBrowser(stop);
      await chooseDefaultProfile(peer);
      return console.log(`The default Chrome profile is now ${peer.name}.`);
    }
    const [browser] = connection.browsers;
    console.log(
      browser
        ? `Chrome is connected as ${browser.peer.name}.`
        : 'Chrome has not connected yet. "dsh-chrome doctor" checks it at any time.',
    );
  } finally {
    await connection.close();
  }
}

export const run: Command = async (args, stop) => {
  const values = readOptions(args, OPTIONS);
  const profile = new Profile(values.profile);
  const port =
    values.port === undefined ? undefined : readInteger('--port', values.port, 1024, 65_535);
  const wait = readInteger('--wait', values.wait ?? (process.stdout.isTTY ? '300' : '5'), 0, 3600);

  const extensionId = values['extension-id']?.trim();
  if (extensionId !== undefined && !EXTENSION_ID_PATTERN.test(extensionId)) {
    throw usageError(
      '--extension-id takes the 32 letters that chrome://extensions shows as its ID.',
    );
  }
  const folder = await stageExtension(stateDirectory(), 'always');
  const pairing = await pair(folder, port, extensionId);
  console.log(`Staged the extension ${PACKAGE.version}, paired on port ${pairing.port}.`);
  if (values.code || extensionId) {
    console.log(
      `\nPaste this secret under Settings in the side panel:\n\n  ${pairingCode(pairing)}\n`,
    );
  }
  if (!values['no-plugin']) await installPlugin(profile, stop);
  await awaitChrome(
    folder,
    pairing,
    { waitMs: wait * 1000, isMoved: port !== undefined, chosen: values['chrome-profile'] },
    stop,
  );
  return 0;
};
