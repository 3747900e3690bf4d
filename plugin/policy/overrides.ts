// What agents have changed of the sign-in profiles and the pacing. It lies over the config, for every session.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Config } from '../config/config.ts';
import {
  type AuthProfile,
  DEFAULT_USAGE,
  profileIdSchema,
  profileSchema,
  type Usage,
  usageSchema,
} from '../config/policy-keys.ts';
import { withLock } from '../files/lock.ts';
import { readStored, writeStored } from '../files/storage.ts';

export const auditSchema = z.array(
  z.object({
    at: z.string(),
    reason: z.string(),
    changes: z.array(z.string()),
    loosened: z.boolean(),
  }),
);

const overridesSchema = z.object({
  format: z.literal(1),
  revision: z.int(),
  /** Null removes one of the config's. */
  authProfiles: z.record(profileIdSchema, profileSchema.nullable()),
  usagePolicy: usageSchema,
  audit: auditSchema,
});
export type Overrides = z.infer<typeof overridesSchema>;

export interface Policy {
  authProfiles: Map<string, AuthProfile>;
  usagePolicy: Usage;
}

const overridesPath = (): string => join(stateDirectory(), 'policy.json');

/** The only place that an agent may take a sign-in from. */
export const authFolder = (): string => join(stateDirectory(), 'auth');

const EMPTY: Overrides = { format: 1, revision: 0, authProfiles: {}, usagePolicy: {}, audit: [] };

/** While it cannot be read, nobody knows what it took away, and `damage` says why. */
export function readOverrides(): Overrides & { damage?: string } {
  try {
    return readStored(overridesPath(), { schema: overridesSchema }) ?? EMPTY;
  } catch (error) {
    return { ...EMPTY, damage: messageOf(error) };
  }
}

export function unreadablePolicy(damage: string): BrowserError {
  return new BrowserError('POLICY_DENIED', `The policy cannot be read. ${damage}`, {
    hint: 'Ask the user to mend that file. With their yes, runtime.reset_policy goes back to the config.',
  });
}

/** Writes it, unless the stored one is no longer `before`. Returns whether it did. */
export function replaceOverrides(before: Overrides, after: Overrides): Promise<boolean> {
  return withLock(overridesPath(), async () => {
    if (!isDeepStrictEqual(readOverrides(), before)) return false;
    await writeStored(overridesPath(), overridesSchema.parse(after));
    return true;
  });
}

export function policyOf(config: Config, overrides = readOverrides()): Policy {
  const profiles = overrides.damage
    ? []
    : Object.entries({ ...config.authProfiles, ...overrides.authProfiles });
  return {
    authProfiles: new Map(
      profiles.filter((entry): entry is [string, AuthProfile] => entry[1] !== null),
    ),
    usagePolicy: { ...DEFAULT_USAGE, ...config.usagePolicy, ...overrides.usagePolicy },
  };
}

/** For work that must not go on under limits that may be looser than those that were set. */
export function soundPolicyOf(config: Config): Policy {
  const overrides = readOverrides();
  if (overrides.damage) throw unreadablePolicy(overrides.damage);
  return policyOf(config, overrides);
}

export function profileOf(config: Config, id: string): AuthProfile {
  const { authProfiles } = soundPolicyOf(config);
  const profile = authProfiles.get(id);
  if (profile) return profile;
  throw new BrowserError('NOT_FOUND', `There is no sign-in profile ${JSON.stringify(id)}.`, {
    hint:
      authProfiles.size > 0
        ? `Name one of ${[...authProfiles.keys()].join(', ')}.`
        : 'The user sets them up under authProfiles in the config.',
  });
}
