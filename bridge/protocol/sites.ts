import { parse as parseHost } from 'tldts';
import { type Rule, type RuleLevel, ruleLevelSchema } from './access.ts';
import { BrowserError } from './errors.ts';

const WILDCARD = '*.';
const SCHEME = /^([a-z][a-z\d+.-]*):\/\//i;
const HOST_NAME = /^(\[[\da-f:]+\]|[\w-]+(\.[\w-]+)*)$/;

export function isLoopback(hostname: string): boolean {
  return /^(127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f:]+\]|0\.0\.0\.0|\[::\]|(.+\.)?localhost)\.?$/.test(
    hostname,
  );
}

/** The site that a URL belongs to, or undefined when it is not an http(s) page. */
export function siteOf(address: string): string | undefined {
  const url = URL.parse(address);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.hostname = url.hostname.replace(/\.$/, '');
  return url.origin;
}

/** Reads an address as people write it. With no scheme it is https, except on loopback. */
export function parseAddress(text: string): URL | undefined {
  const address = text.trim();
  // "host:8080" has a port; "javascript:run()" has a scheme.
  const hasScheme = SCHEME.test(address) || /^[a-z][a-z\d+-]*:(?!\d+([/?#]|$))/i.test(address);
  if (hasScheme) return URL.parse(address) ?? undefined;
  if (address.startsWith('/')) return undefined;
  const secure = URL.parse(`https://${address}`);
  if (secure && isLoopback(secure.hostname)) return new URL(`http://${address}`);
  return secure ?? undefined;
}

function badSite(text: string, cause: string): BrowserError {
  return new BrowserError('INVALID_ARGS', `${JSON.stringify(text)} is not a site: ${cause}.`, {
    hint: 'Write a site as example.com, *.example.com or http://localhost:3000.',
  });
}

/** Turns a typed or pasted site into the one spelling that rules are stored in. */
export function parseSite(text: string): string {
  const trimmed = text.trim();
  const scheme = SCHEME.exec(trimmed)?.[0] ?? '';
  const rest = trimmed.slice(scheme.length);
  const isWildcard = rest.startsWith(WILDCARD);
  const url = parseAddress(scheme + (isWildcard ? rest.slice(WILDCARD.length) : rest));
  if (!url) throw badSite(text, 'it is not a valid address');

  const origin = siteOf(url.href);
  if (!origin) throw badSite(text, 'only http and https sites can be named');
  if (url.username || url.password) {
    throw badSite(text, `it has a user name before "@", and the real host is ${url.host}`);
  }
  const { protocol, host, hostname } = new URL(origin);
  if (!HOST_NAME.test(hostname)) {
    throw badSite(text, 'it must be one host name, with "*." only at its start');
  }
  if (!isWildcard) return origin;

  const { domain, isIp } = parseHost(hostname, { allowPrivateDomains: true });
  if (isIp) throw badSite(text, 'an IP address has no subdomains');
  if (!domain && hostname !== 'localhost') {
    throw badSite(text, `${hostname} is a public suffix, shared by unrelated owners`);
  }
  return `${protocol}//${WILDCARD}${host}`;
}

/** Reads `SITE` or `SITE=LEVEL`, as `--allow` and the `allow` config key take it. */
export function parseRule(text: string): Rule {
  const [, site = text, levelText = 'act'] = /^([^?]*)=([^=]*)$/.exec(text) ?? [];
  const level = ruleLevelSchema.safeParse(levelText.trim().toLowerCase());
  if (!level.success) {
    throw new BrowserError('INVALID_ARGS', `${JSON.stringify(levelText)} is not a level.`, {
      hint: 'Write SITE, SITE=read, SITE=act or SITE=script.',
    });
  }
  const rule = { site: parseSite(site), level: level.data };
  // Whoever writes a path may believe that the rule stops there, and no panel shows otherwise.
  if (/[/?#]./.test(site.trim().replace(SCHEME, ''))) {
    throw badSite(site, `a rule covers all of ${rule.site}, so it takes no path`);
  }
  return rule;
}

export function siteMatches(site: string, origin: string): boolean {
  if (!site.includes(WILDCARD)) return site === origin;
  const domain = new URL(site.replace(WILDCARD, ''));
  const url = new URL(origin);
  if (url.protocol !== domain.protocol || url.port !== domain.port) return false;
  return url.hostname === domain.hostname || url.hostname.endsWith(`.${domain.hostname}`);
}

function specificity({ site }: Rule): number {
  return site.includes(WILDCARD) ? site.length : Number.MAX_SAFE_INTEGER;
}

/** A block beats every other rule. Otherwise the most specific rule decides. */
export function levelByRules(rules: readonly Rule[], origin: string): RuleLevel | undefined {
  const matching = rules.filter((rule) => siteMatches(rule.site, origin));
  if (matching.some((rule) => rule.level === 'blocked')) return 'blocked';
  return matching.sort((a, b) => specificity(b) - specificity(a))[0]?.level;
}

/** Whether two origins reach one server. Loopback has many spellings, so there the port decides. */
export function isSameServer(origin: string, other: string): boolean {
  const [a, b] = [new URL(origin), new URL(other)];
  if (a.port !== b.port) return false;
  return a.hostname === b.hostname || (isLoopback(a.hostname) && isLoopback(b.hostname));
}
