import { covers, type Rule, type RuleLevel } from '../../../bridge/protocol/access.ts';
import { siteMatches } from '../../../bridge/protocol/sites.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';

/** Taking access away from a site also takes what sessions were given there, or more widely. */
export async function revoke(
  site: string,
  kept: RuleLevel | undefined,
  from: Session[],
): Promise<void> {
  const overlaps = (origin: string): boolean =>
    siteMatches(site, origin) || (kept !== 'blocked' && siteMatches(origin, site));
  const saving = from.map((session) => {
    const { record } = session;
    record.grants = record.grants.filter(
      ({ origin, level }) => !overlaps(origin) || covers(kept, level),
    );
    record.waivers = record.waivers.filter(({ origin }) => !siteMatches(site, origin));
    return session.save();
  });
  await Promise.all(saving);
}

export async function setRules(
  { settings, activityLog, sessions }: Stores,
  rules: Rule[],
): Promise<void> {
  const before = new Map(settings.rules.map(({ site, level }) => [site, level]));
  const changed = rules.filter(({ site, level }) => before.get(site) !== level);
  for (const { site, level } of changed) {
    activityLog.add(undefined, { deed: 'rule', subject: level, place: site });
  }
  await Promise.all([
    settings.setRules(rules),
    ...changed.map(({ site, level }) => revoke(site, level, sessions.live())),
  ]);
}

/** Each keeps its other settings. */
export function setLevel(stores: Stores, sites: string[], level: RuleLevel): Promise<void> {
  return setRules(
    stores,
    sites.map((site) => ({
      ...stores.settings.rules.find((rule) => rule.site === site),
      site,
      level,
    })),
  );
}

export async function removeRule(
  { settings, activityLog, sessions }: Stores,
  site: string,
): Promise<void> {
  activityLog.add(undefined, { deed: 'unrule', place: site });
  await Promise.all([settings.removeRule(site), revoke(site, undefined, sessions.live())]);
}
