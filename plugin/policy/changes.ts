import { isInDomains } from '../../bridge/protocol/hosts.ts';
import type { AuthProfile, Usage } from '../config/policy-keys.ts';
import type { Policy } from './overrides.ts';

/** For the other limits, more is looser. */
const LOOSER_WHEN_LESS = new Set<keyof Usage>(['minDelayMs', 'backoffBaseMs', 'cooldownMs']);

export interface Change {
  text: string;
  loosens: boolean;
  /** A browser that holds this profile has more than it now may. */
  revokes?: string;
}

function reachesPast(profile: AuthProfile | undefined, other: AuthProfile | undefined): boolean {
  if (!profile || !other) return profile !== undefined;
  return (
    profile.storageStatePath !== other.storageStatePath ||
    (profile.persistState === true && !other.persistState) ||
    profile.allowedDomains.some((domain) => !isInDomains(other.allowedDomains, `http://${domain}`))
  );
}

function wordProfile(profile: AuthProfile | undefined): string {
  if (!profile) return 'none';
  const { allowedDomains, storageStatePath, persistState } = profile;
  return `${allowedDomains.join(', ')} from ${JSON.stringify(storageStatePath.split(/[\\/]/).at(-1))}${persistState ? ', written back' : ''}`;
}

export function changesBetween(before: Policy, after: Policy): Change[] {
  const changes: Change[] = [];
  for (const key of Object.keys(before.usagePolicy) as (keyof Usage)[]) {
    const [old, now] = [before.usagePolicy[key], after.usagePolicy[key]];
    if (old !== now) {
      changes.push({
        text: `${key}: ${old} → ${now}`,
        loosens: LOOSER_WHEN_LESS.has(key) === now < old,
      });
    }
  }
  for (const id of new Set([...before.authProfiles.keys(), ...after.authProfiles.keys()])) {
    const [old, now] = [before.authProfiles.get(id), after.authProfiles.get(id)];
    const [loosens, tightens] = [reachesPast(now, old), reachesPast(old, now)];
    if (loosens || tightens) {
      changes.push({
        text: `profile ${id}: ${wordProfile(old)} → ${wordProfile(now)}`,
        loosens,
        revokes: tightens ? id : undefined,
      });
    }
  }
  return changes;
}
