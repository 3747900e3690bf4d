import ipaddr from 'ipaddr.js';

// Which host belongs to which domain, and which is private. A host is spelt as `URL` spells it.

const PRIVATE_RANGES = new Set([
  'unspecified',
  'loopback',
  'private',
  'linkLocal',
  'carrierGradeNat',
  'uniqueLocal',
  'deprecatedSiteLocal',
  'rfc6052',
  'rfc6145',
  'multicast',
]);
/** The old way of writing an IPv4 address as an IPv6 one. */
const IPV4_COMPATIBLE = ipaddr.parseCIDR('::/96');
const AWS_METADATA = ipaddr.parseCIDR('fd00:ec2::/32');

function addressOf(hostname: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const bare = hostname.replace(/^\[|\]$|\.$/g, '');
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

function isInRange(hostname: string, range: typeof AWS_METADATA): boolean {
  const address = addressOf(hostname);
  return address?.kind() === 'ipv6' && address.match(range);
}

/** The domain itself, or a subdomain of it. */
export function isWithinDomain(hostname: string, domain: string): boolean {
  return `.${hostname.replace(/\.$/, '')}`.endsWith(`.${domain}`);
}

/** Each domain with its subdomains, on any port, as cookies have it. */
export function isInDomains(domains: readonly string[], address: string): boolean {
  const hostname = URL.parse(address)?.hostname;
  return hostname !== undefined && domains.some((domain) => isWithinDomain(hostname, domain));
}

/** The same, on the port that each names. A port of `*` stands for any. */
export function isRecipeSite(domains: readonly string[], address: string): boolean {
  return domains.some((domain) => {
    const [, host = domain, port = ''] = /^(.*):(\d+|\*)$/.exec(domain) ?? [];
    return isInDomains([host], address) && (port === '*' || port === URL.parse(address)?.port);
  });
}

export function isLoopback(hostname: string): boolean {
  const range = addressOf(hostname)?.range();
  return range
    ? range === 'loopback' || range === 'unspecified'
    : isWithinDomain(hostname, 'localhost');
}

/** By its name alone: a public name can still resolve to a private address. */
export function isPrivateHost(hostname: string): boolean {
  const range = addressOf(hostname)?.range();
  if (range) return PRIVATE_RANGES.has(range) || isInRange(hostname, IPV4_COMPATIBLE);
  return (
    !hostname.includes('.') ||
    /\.(localhost|local|localdomain|internal|lan|home|home\.arpa)\.?$/.test(hostname) ||
    isLoopback(hostname)
  );
}

/** Clouds serve their credentials there, so no setting opens it. */
export function isLinkLocal(hostname: string): boolean {
  return (
    addressOf(hostname)?.range() === 'linkLocal' ||
    isInRange(hostname, AWS_METADATA) ||
    hostname === 'metadata.google.internal'
  );
}
