import { parse as parseHost } from 'tldts';
import {
  covers,
  EXTRAS,
  type LaunchRule,
  type Rule,
  type RuleLevel,
  ruleLevelSchema,
} from './access.ts';
import { BrowserError } from './errors.ts';
import { isLoopback, isWithinDomain } from './hosts.ts';

const WILDCARD = '*.';
const SCHEME = /^([a-z][a-z\d+.-]*):\/\//i;
const HOST_NAME = /^(\[[\da-f:]+\]|[\w-]+(\.[\w-]+)*)$/;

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

const SITE_FAULTS = {
  invalid: () => 'it is not a valid address',
  scheme: () => 'only http and https sites can be named',
  userName: (host: string) => `it has a user name before "@", and the real host is ${host}`,
  host: () => 'it must be one host name, with "*." only at its start',
  ip: () => 'an IP address has no subdomains',
  suffix: (host: string) => `${host} is a public suffix, shared by unrelated owners`,
  path: (site: string) => `a rule covers all of ${site}, so it takes no path`,
};

/** It keeps its parts, so that the panel can word it in the person's language. */
export class SiteError extends BrowserError {
  readonly text: string;
  readonly fault: keyof typeof SITE_FAULTS;
  readonly detail: string;

  constructor(text: string, fault: keyof typeof SITE_FAULTS, detail = '') {
    super('INVALID_ARGS', `${JSON.stringify(text)} is not a site: ${SITE_FAULTS[fault](detail)}.`, {
      hint: 'Write a site as example.com, *.example.com or http://localhost:3000.',
    });
    this.text = text;
    this.fault = fault;
    this.detail = detail;
  }
}

/** Turns a typed or pasted site into the one spelling that rules are stored in. */
export function parseSite(text: string): string {
  const trimmed = text.trim();
  const scheme = SCHEME.exec(trimmed)?.[0] ?? '';
  const rest = trimmed.slice(scheme.length);
  const isWildcard = rest.startsWith(WILDCARD);
  const url = parseAddress(scheme + (isWildcard ? rest.slice(WILDCARD.length) : rest));
  if (!url) throw new SiteError(text, 'invalid');

  const origin = siteOf(url.href);
  if (!origin) throw new SiteError(text, 'scheme');
  if (url.username || url.password) {
    throw new SiteError(text, 'userName', url.host);
  }
  const { protocol, host, hostname } = new URL(origin);
  if (!HOST_NAME.test(hostname)) {
    throw new SiteError(text, 'host');
  }
  if (!isWildcard) return origin;

  const { domain, isIp } = parseHost(hostname, { allowPrivateDomains: true });
  if (isIp) throw new SiteError(text, 'ip');
  if (!domain && hostname !== 'localhost') {
    throw new SiteError(text, 'suffix', hostname);
  }
  return `${protocol}//${WILDCARD}${host}`;
}

/** Whoever writes a path may believe that the rule stops there. */
export function hasPath(site: string): boolean {
  return /[/?#]./.test(site.trim().replace(SCHEME, ''));
}

/** Reads `SITE`, `SITE=LEVEL` or `SITE=act+uploads`, as `--allow` and the `allow` config key take it. */
export function parseRule(text: string): LaunchRule {
  const [, site = text, rights = 'act'] = /^([^?]*)=([^=]*)$/.exec(text) ?? [];
  const [levelText = '', ...extras] = rights.split('+').map((word) => word.trim().toLowerCase());
  const refusal = (message: string): BrowserError =>
    new BrowserError('INVALID_ARGS', message, {
      hint: 'Write SITE, SITE=read, SITE=act or SITE=script. Add +uploads, +downloads or +scripts to the level to allow those unasked.',
    });
  const level = ruleLevelSchema.safeParse(levelText).data;
  if (!level) throw refusal(`${JSON.stringify(levelText)} is not a level.`);
  const unasked = extras.map((word) => {
    const extra = EXTRAS.find((each) => [each, `${each}s`].includes(word));
    if (!extra) {
      throw refusal(`${JSON.stringify(word)} is not one of uploads, downloads and scripts.`);
    }
    const needed = extra === 'script' ? 'script' : 'act';
    if (!covers(level, needed)) throw refusal(`+${extra}s needs the level ${needed}.`);
    return extra;
  });
  const rule = { site: parseSite(site), level, ...(unasked.length > 0 && { unasked }) };
  if (hasPath(site)) throw new SiteError(site, 'path', rule.site);
  return rule;
}

export function siteMatches(site: string, origin: string): boolean {
  if (!site.includes(WILDCARD)) return site === origin;
  const domain = new URL(site.replace(WILDCARD, ''));
  // Chrome and Node spell a "*" in a host differently, so a pattern's gets a name.
  const url = new URL(origin.replace(WILDCARD, 'any--subdomain.'));
  if (url.protocol !== domain.protocol || url.port !== domain.port) return false;
  return isWithinDomain(url.hostname, domain.hostname);
}

function specificity({ site }: Rule): number {
  return site.includes(WILDCARD) ? site.length : Number.MAX_SAFE_INTEGER;
}

/** The most specific first. */
export function rulesFor<R extends Rule>(rules: readonly R[], origin: string): R[] {
  return rules
    .filter((rule) => siteMatches(rule.site, origin))
    .sort((a, b) => specificity(b) - specificity(a));
}

/** A block beats every other rule. Otherwise the most specific rule decides. */
export function levelByRules(rules: readonly Rule[], origin: string): RuleLevel | undefined {
  const matching = rulesFor(rules, origin);
  return matching.some((rule) => rule.level === 'blocked') ? 'blocked' : matching[0]?.level;
}

/** Whether two origins reach one server. Loopback has many spellings, so there the port decides. */
export function isSameServer(origin: string, other: string): boolean {
  const [a, b] = [new URL(origin), new URL(other)];
  if (a.port !== b.port) return false;
  return a.hostname === b.hostname || (isLoopback(a.hostname) && isLoopback(b.hostname));
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, '');
}

export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, '');
}

/** A blob's address holds that of the site which made it. */
export function withoutBlob(url: string): string {
  return url.replace(/^blob:/, '');
}
