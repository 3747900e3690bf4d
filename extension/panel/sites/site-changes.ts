import type { Rule } from '../../../bridge/protocol/access.ts';
import { canonicalJson } from '../../../bridge/protocol/recipes/schema.ts';
import { rulesFor } from '../../../bridge/protocol/sites.ts';

export interface SiteChange {
  /** As it would be stored. */
  rule: Rule;
  /** The rule that decides for that site now: its own, or a wider one. */
  before?: Rule;
}

/** What adding the rules would do. A site keeps its other settings, and a blocked one stays blocked. */
export function changesFrom(
  rules: Rule[],
  added: Rule[],
): { changes: SiteChange[]; keptBlocked: string[] } {
  const own = new Map(rules.map((rule) => [rule.site, rule]));
  const patterns = rules.filter(({ site }) => site.includes('*'));
  const changes: SiteChange[] = [];
  const keptBlocked: string[] = [];
  for (const each of added) {
    const known = own.get(each.site);
    const deciding = known
      ? [known, ...rulesFor(patterns, each.site)]
      : rulesFor(patterns, each.site);
    const rule = { ...known, ...each };
    if (rule.level !== 'blocked' && deciding.some(({ level }) => level === 'blocked')) {
      keptBlocked.push(rule.site);
    } else if (!known || canonicalJson(known) !== canonicalJson(rule)) {
      changes.push({ rule, before: deciding[0] });
    }
  }
  return { changes, keptBlocked };
}
