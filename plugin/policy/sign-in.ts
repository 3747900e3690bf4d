import { isDeepStrictEqual } from 'node:util';
import type { LaunchOptions } from '../../bridge/launcher/launch.ts';
import { type StorageState, storageStateSchema } from '../../bridge/launcher/storage-state.ts';
import { MEBIBYTE } from '../../bridge/protocol/bytes.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { isPrivateHost } from '../../bridge/protocol/hosts.ts';
import type { Config } from '../config/config.ts';
import type { AuthProfile } from '../config/policy-keys.ts';
import { withLock } from '../files/lock.ts';
import { writeStored } from '../files/storage.ts';
import { readJsonFile } from '../files/user-files.ts';
import { policyOf, profileOf } from './overrides.ts';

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
  let written = loaded;
  const save = (state: StorageState): Promise<void> =>
    withLock(profile.storageStatePath, async () => {
      // A file that has changed meanwhile holds a newer sign-in.
      if (!isDeepStrictEqual(await readState(profile, config), written)) return;
      // It may have been taken away meanwhile.
      if (!isDeepStrictEqual(policyOf(config).authProfiles.get(id), profile)) return;
      if (!isDeepStrictEqual(state, written)) await writeStored(profile.storageStatePath, state);
      written = state;
    });
  return {
    domains: profile.allowedDomains,
    signIn: {
      state: loaded,
      save: profile.persistState ? save : undefined,
    },
  };
}
