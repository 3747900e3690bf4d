import { covers, type Rule, type RuleLevel } from '../../../bridge/protocol/access.ts';
import { levelByRules, siteMatches } from '../../../bridge/protocol/sites.ts';
import type { KindRule } from '../../messages/kinds.ts';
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
    record.kinds = record.kinds.filter((kind) => !siteMatches(site, kind.site));
    return session.save();
  });
  await Promise.all(saving);
}

/** What the person has asked always to be asked about stays. */
function forgetAllowedKinds({ kinds }: Stores, site: string): Promise<void> {
  return kinds.remove((rule) => rule.answer !== 'ask' && siteMatches(site, rule.site));
}

function logRule(
  { decisions }: Stores,
  { site: place, level, mode, sensitive }: Rule,
  before?: Rule,
): void {
  if (level !== before?.level) decisions.add({ deed: 'rule', subject: level, place });
  if (mode !== before?.mode) decisions.add({ deed: 'siteMode', subject: mode, place });
  if (Boolean(sensitive) !== Boolean(before?.sensitive)) {
    decisions.add({ deed: sensitive ? 'sensitive' : 'insensitive', place });
  }
}

export async function setRules(stores: Stores, rules: Rule[]): Promise<void> {
  const { settings, sessions } = stores;
  const before = new Map(settings.rules.map((rule) => [rule.site, rule]));
  const changed = rules.filter(({ site, level }) => before.get(site)?.level !== level);
  for (const rule of rules) logRule(stores, rule, before.get(rule.site));
  await Promise.all([
    settings.setRules(rules),
    ...changed.map(({ site, level }) => revoke(site, level, sessions.live())),
    ...changed.flatMap(({ site, level }) =>
      level === 'blocked' ? forgetAllowedKinds(stores, site) : [],
    ),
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

/** The site keeps the level that it has, and sessions keep what they were given there. */
export async function relax({ settings, decisions }: Stores, site: string): Promise<void> {
  const own = settings.rules.find((rule) => rule.site === site);
  decisions.add({ deed: 'relax', place: site });
  await settings.setRules([
    { site, level: levelByRules(settings.rules, site) ?? 'ask', ...own, mode: 'relaxed' },
  ]);
}

/** A rule goes with the answers that were given under it. */
interface Removed {
  rule: Rule;
  kinds: KindRule[];
}

/** Undoes `removeRule`, but for what sessions had been given there. A newer rule or answer stands. */
export async function restoreRule(stores: Stores, site: string): Promise<void> {
  const removed = await stores.sessionStorage.get<Removed>(`removed:${site}`);
  if (!removed || stores.settings.rules.some((rule) => rule.site === site)) return;
  await setRules(stores, [removed.rule]);
  for (const { answer, ...kind } of removed.kinds) {
    if (!stores.kinds.answerTo(kind)) await stores.kinds.set(kind, answer);
  }
}

export async function removeRule(stores: Stores, site: string): Promise<void> {
  const { settings, decisions, sessions } = stores;
  const rule = settings.rules.find((each) => each.site === site);
  if (!rule) return;
  const kinds = stores.kinds.all.filter((kind) => siteMatches(site, kind.site));
  decisions.add({ deed: 'unrule', place: site });
  await Promise.all([
    stores.sessionStorage.set(`removed:${site}`, { rule, kinds } satisfies Removed),
    settings.removeRule(site),
    revoke(site, undefined, sessions.live()),
    forgetAllowedKinds(stores, site),
  ]);
}
