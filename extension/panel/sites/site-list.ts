// Lists of sites as people type, paste and save them.
import { parse } from 'csv-parse/browser/esm/sync';
import { z } from 'zod';
import {
  type Rule,
  type RuleLevel,
  ruleLevelSchema,
  ruleSchema,
} from '../../../bridge/protocol/access.ts';
import { decodeText } from '../../../bridge/protocol/decoding.ts';
import { decode } from '../../../bridge/protocol/messages.ts';
import { hasPath, parseSite, SiteError } from '../../../bridge/protocol/sites.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';

export const MAX_LIST_BYTES = 1_000_000;
const MAX_RULES = 5000;

const exportSchema = z.object({ format: z.literal(1), rules: z.array(ruleSchema) });

export interface ListProblem {
  problem:
    | `site_${SiteError['fault']}`
    | `list_${'level' | 'scope' | 'heading' | 'clash' | 'encoding' | 'json' | 'size' | 'empty'}`;
  /** What the message names. */
  parts?: string[];
  line?: number;
}

export function printSiteList(rules: Rule[]): string {
  return `${JSON.stringify({ format: 1, rules }, null, 2)}\n`;
}

const SITE_COLUMN =
  /^(sites?|urls?|domains?|hosts?|origins?|address|websites?|网站|站点|域名)( (name|url|address))?$/i;
const LEVEL_COLUMN = /^(level|access|permission|rule|级别|权限)( level)?$/i;
const HEADER_WITHIN_LINES = 20;
/** In a heading or a comment, these may be meant for the sites below. */
const BLOCKING_WORD =
  /\b(block|blacklist|den[yi]|disallow|ban(ned)?\b|forbid|exclu|never\b|not?\b|don.t|off.limits)|屏蔽|禁止|不要|黑名单/i;

const levelIn = (word: string): RuleLevel | undefined =>
  ruleLevelSchema.safeParse(word.toLowerCase().replace(/[:：]$/, '')).data;

function wordsIn(text: string): string[] {
  return text
    .split(/[\s,;|，；、]+/)
    .flatMap((word) => (word.includes('?') ? [word] : word.split('=')))
    .map((word) => word.replace(/^["'“‘<]+|["'”’>]+$/g, ''))
    .filter((word) => !/^([-*•]|\d+[.)]|)$/.test(word));
}

/** Sites with spaces or commas between them. A level is for the one site before it, or for all after it. */
function rulesOnLine(words: string[], usual: RuleLevel, isAlone: boolean): Rule[] | ListProblem {
  const leading = levelIn(words[0] ?? '');
  const rules: Rule[] = [];
  let unlevelled = 0;
  const narrower = new Map<Rule, string>();
  for (const word of leading ? words.slice(1) : words) {
    const [last, level] = [rules.at(-1), levelIn(word)];
    if (level && (!last || leading || unlevelled !== 1)) {
      return { problem: 'list_scope', parts: [word] };
    }
    if (level && last) {
      last.level = level;
      unlevelled = 0;
    } else if (!(isAlone && words.length === 1) && !/[.。]\S|:\S|^localhost/i.test(word)) {
      // A misspelt level or a heading must not pass for a host.
      return { problem: 'list_level', parts: [word] };
    } else {
      rules.push({ site: parseSite(word), level: leading ?? usual });
      unlevelled += 1;
      // Blocking more than was written is safe, and granting more is not.
      if (hasPath(word)) narrower.set(rules.at(-1) as Rule, word);
    }
  }
  const widened = rules.find((rule) => rule.level !== 'blocked' && narrower.has(rule));
  if (widened) throw new SiteError(narrower.get(widened) ?? '', 'path', widened.site);
  return rules;
}

/** Of a table whose header names its columns, each line is cut down to its site and its level. */
function withoutOtherColumns(lines: string[]): string[] {
  for (const [start, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    const delimiter = /[,;\t|]/.exec(line)?.[0] ?? ',';
    const cellsOf = (text: string): string[] =>
      parse(text, { delimiter, relax_quotes: true, skip_records_with_error: true })[0] ?? [];
    const names = cellsOf(line).map((cell) => stripInvisible(cell).trim());
    const places = [SITE_COLUMN, LEVEL_COLUMN].map((name) =>
      names.findIndex((cell) => name.test(cell)),
    );
    if (places.includes(-1)) continue;
    return lines.map((each, index) => {
      if (index > start) return places.map((place) => cellsOf(each)[place] ?? '').join(' ');
      // A title goes, unless it could be a rule or bear on them.
      return index < start && (/^\W*\w+\.\w/.test(each) || BLOCKING_WORD.test(each)) ? each : '';
    });
  }
  return lines;
}

function rulesIn(text: string, usual: RuleLevel): Rule[] | ListProblem {
  const lines = withoutOtherColumns(text.split(/\r\n?|\n/));
  let line: number | undefined;
  try {
    if (text.trimStart().startsWith('{')) {
      const rules = decode(exportSchema, text.trim())?.rules;
      return (
        rules?.map((rule) => ({ ...rule, site: parseSite(rule.site) })) ?? { problem: 'list_json' }
      );
    }
    const rules: Rule[] = [];
    let level = usual;
    /** A comment above that may or may not be a heading. */
    let doubt: string | undefined;
    for (const [index, each] of lines.entries()) {
      line = lines.length > 1 ? index + 1 : undefined;
      const [, entry = '', comment = ''] =
        /^(.*?)(?:(?:^|\s)#(.*))?$/s.exec(stripInvisible(each)) ?? [];
      const words = wordsIn(entry);
      const heading = /^\W*(\w+)(?: sites)?\W*$/i.exec(entry)?.[1];
      if (heading && levelIn(heading)) {
        [level, doubt] = [levelIn(heading) ?? usual, undefined];
        continue;
      }
      const isBlocking =
        BLOCKING_WORD.test(comment) ||
        comment.split(/\W+/).some((word) => (levelIn(word) ?? level) !== level);
      if (words.length === 0 && comment) doubt = isBlocking ? comment.trim() : doubt;
      const isHeader =
        rules.length === 0 &&
        words.every((word) => SITE_COLUMN.test(word) || LEVEL_COLUMN.test(word));
      if (isHeader || entry.trim().startsWith('```')) continue;
      const found = rulesOnLine(words, level, line === undefined);
      if ('problem' in found) return { ...found, line };
      const unclear = isBlocking ? comment.trim() : doubt;
      if (unclear && found.length > 0 && level !== 'blocked' && !words.some(levelIn)) {
        return { problem: 'list_heading', parts: [unclear], line };
      }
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
  if (text.includes('\0')) return { problem: 'list_encoding' };
  const rules = rulesIn(text, usual);
  if ('problem' in rules) return rules;
  const bySite = new Map(rules.map((rule) => [rule.site, rule]));
  const clash = rules.find(({ site, level }) => bySite.get(site)?.level !== level);
  if (clash) return { problem: 'list_clash', parts: [clash.site] };
  if (bySite.size === 0) return { problem: 'list_empty' };
  return bySite.size > MAX_RULES ? { problem: 'list_size' } : [...bySite.values()];
}

export function parseSiteFile(bytes: Uint8Array, usual: RuleLevel): Rule[] | ListProblem {
  let text;
  try {
    text = decodeText(bytes);
  } catch {
    return { problem: 'list_encoding' };
  }
  return parseSiteList(text, usual);
}
