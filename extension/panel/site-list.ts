// Lists of sites as people type, paste and save them.
import { z } from 'zod';
import {
  type Rule,
  type RuleLevel,
  ruleLevelSchema,
  ruleSchema,
} from '../../bridge/protocol/access.ts';
import { decode } from '../../bridge/protocol/messages.ts';
import { parseSite, SiteError } from '../../bridge/protocol/sites.ts';
import { stripInvisible } from '../../bridge/protocol/text.ts';

export const MAX_LIST_BYTES = 1_000_000;
const MAX_RULES = 5000;

const exportSchema = z.object({ format: z.literal(1), rules: z.array(ruleSchema) });

export interface ListProblem {
  problem:
    | `site_${SiteError['fault']}`
    | `list_${'level' | 'clash' | 'encoding' | 'json' | 'size' | 'empty'}`;
  /** What the message names. */
  parts?: string[];
  line?: number;
}

export function printSiteList(rules: Rule[]): string {
  return `${JSON.stringify({ format: 1, rules }, null, 2)}\n`;
}

/** Sites with spaces or commas between them, each with an optional level after it. */
function rulesOnLine(line: string, usual: RuleLevel): Rule[] | ListProblem {
  const words = stripInvisible(line)
    .replace(/(^|\s)#.*/, '')
    .split(/[\s,;，；、]+/)
    .flatMap((word) => (word.includes('?') ? [word] : word.split('=')))
    .map((word) => word.replace(/^["'“‘<]+|["'”’>]+$/g, ''))
    .filter(Boolean);
  const rules: Rule[] = [];
  for (const word of words) {
    const [last, level] = [rules.at(-1), ruleLevelSchema.safeParse(word.toLowerCase()).data];
    if (last && level) last.level = level;
    // A misspelt level must not pass for a host, and leave its site at the usual level.
    else if (words.length > 1 && !/[.。:]|^localhost/i.test(word)) {
      return { problem: 'list_level', parts: [word] };
    } else rules.push({ site: parseSite(word), level: usual });
  }
  return rules;
}

function rulesIn(text: string, usual: RuleLevel): Rule[] | ListProblem {
  const lines = text.split(/\r\n?|\n/);
  let line: number | undefined;
  try {
    if (text.trimStart().startsWith('{')) {
      const rules = decode(exportSchema, text.trim())?.rules;
      return (
        rules?.map((rule) => ({ ...rule, site: parseSite(rule.site) })) ?? { problem: 'list_json' }
      );
    }
    const rules: Rule[] = [];
    for (const [index, each] of lines.entries()) {
      line = lines.length > 1 ? index + 1 : undefined;
      const found = rulesOnLine(each, usual);
      if ('problem' in found) return { ...found, line };
      for (const rule of found) rules.push(rule);
    }
    return rules;
  } catch (error) {
    if (!(error instanceof SiteError)) throw error;
    return { problem: `site_${error.fault}`, parts: [error.text, error.detail], line };
  }
}

/** All of its rules, or its first problem. It also reads what `printSiteList` wrote. */
export function parseSiteList(text: string, usual: RuleLevel): Rule[] | ListProblem {
  if (text.length > MAX_LIST_BYTES) return { problem: 'list_size' };
  if (text.includes('\0') || text.includes('\ufffd')) return { problem: 'list_encoding' };
  const rules = rulesIn(text, usual);
  if ('problem' in rules) return rules;
  const bySite = new Map(rules.map((rule) => [rule.site, rule]));
  const clash = rules.find(({ site, level }) => bySite.get(site)?.level !== level);
  if (clash) return { problem: 'list_clash', parts: [clash.site] };
  if (bySite.size === 0) return { problem: 'list_empty' };
  return bySite.size > MAX_RULES ? { problem: 'list_size' } : [...bySite.values()];
}
