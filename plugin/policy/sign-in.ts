import { writeFile } from 'atomically';
import type { LaunchOptions } from '../../bridge/launcher/launch.ts';
import { type StorageState, storageStateSchema } from '../../bridge/launcher/storage-state.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { MEBIBYTE } from '../../bridge/protocol/files.ts';
import { isPrivateHost } from '../../bridge/protocol/sites.ts';
import type { Config } from '../engine/config.ts';
import { readJsonFile } from '../files/json-file.ts';
import { policyOf, profileOf } from './overlay.ts';
import type { AuthProfile } from './schemas.ts';

export function readState(
  { storageStatePath, allowedDomains }: AuthProfile,
  { allowPrivateHosts }: Config,
): Promise<StorageState> {
  const hidden = allowPrivateHosts ? undefined : allowedDomains.find(isPrivateHost);
  if (hidden) {
    throw new BrowserError(
      'POLICY_DENIED',
      `${hidden} is a private host, and allowPrivateHosts is off.`,
    );
  }
  return readJsonFile(storageStatePath, storageStateSchema, 20 * MEBIBYTE);
}

export async function signInOptions(
  config: Config,
  id: string,
): Promise<Pick<LaunchOptions, 'domains' | 'signIn'>> {
  const profile = profileOf(config, id);
  const loaded = await readState(profile, config);
  const save = async (state: StorageState): Promise<void> => {
    // A file that has changed meanwhile holds a newer sign-in.
    if (JSON.stringify(await readState(profile, config)) !== JSON.stringify(loaded)) return;
    // It may have been taken away meanwhile.
    if (JSON.stringify(policyOf(config).authProfiles.get(id)) !== JSON.stringify(profile)) return;
    await writeFile(profile.storageStatePath, JSON.stringify(state, null, 2), { mode: 0o600 });
  };
  return {
    domains: profile.allowedDomains,
    signIn: {
      state: loaded,
      save: profile.persistState ? save : undefined,
    },
  };
}
