// What agents have changed of the sign-in profiles and the pacing. It lies over the config, for every session.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import { z } from 'zod';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Config } from '../engine/config.ts';
import { parseJson } from '../files/json-file.ts';
import {
  type AuthProfile,
  DEFAULT_USAGE,
  profileIdSchema,
  profileSchema,
  type Usage,
  usageSchema,
} from './schemas.ts';

export const auditSchema = z.array(
  z.object({
    at: z.string(),
    reason: z.string(),
    changes: z.array(z.string()),
    loosened: z.boolean(),
  }),
);

const overlaySchema = z.object({
  format: z.literal(1),
  revision: z.int(),
  /** Null removes one of the config's. */
  authProfiles: z.record(profileIdSchema, profileSchema.nullable()),
  usagePolicy: usageSchema,
  audit: auditSchema,
});
export type Overlay = z.infer<typeof overlaySchema>;

export interface Policy {
  authProfiles: Map<string, AuthProfile>;
  usagePolicy: Usage;
}

const overlayPath = (): string => join(stateDirectory(), 'policy.json');

/** The only place that an agent may take a sign-in from. */
export const authFolder = (): string => join(stateDirectory(), 'auth');

/** A damaged one is ignored whole, and `damage` says why. */
export function readOverlay(): Overlay & { damage?: string } {
  const empty: Overlay = { format: 1, revision: 0, authProfiles: {}, usagePolicy: {}, audit: [] };
  const path = overlayPath();
  try {
    return existsSync(path)
      ? parseJson(path, new TextDecoder().decode(readFileSync(path)), overlaySchema)
      : empty;
  } catch (error) {
    return { ...empty, damage: messageOf(error) };
  }
}

export async function writeOverlay(overlay: Overlay): Promise<void> {
  await mkdir(dirname(overlayPath()), { recursive: true, mode: 0o700 });
  await writeFile(overlayPath(), JSON.stringify(overlaySchema.parse(overlay), null, 2), {
    mode: 0o600,
  });
}

export function policyOf(config: Config, overlay: Overlay = readOverlay()): Policy {
  const profiles = Object.entries({ ...config.authProfiles, ...overlay.authProfiles });
  return {
    authProfiles: new Map(
      profiles.filter((entry): entry is [string, AuthProfile] => entry[1] !== null),
    ),
    usagePolicy: { ...DEFAULT_USAGE, ...config.usagePolicy, ...overlay.usagePolicy },
  };
}

export function profileOf(config: Config, id: string): AuthProfile {
  const { authProfiles } = policyOf(config);
  const profile = authProfiles.get(id);
  if (profile) return profile;
  throw new BrowserError('NOT_FOUND', `There is no sign-in profile ${JSON.stringify(id)}.`, {
    hint:
      authProfiles.size > 0
        ? `Name one of ${[...authProfiles.keys()].join(', ')}.`
        : 'The user sets them up under authProfiles in the config.',
  });
}
