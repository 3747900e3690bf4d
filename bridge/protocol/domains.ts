/** Each domain with its subdomains, on any port, as cookies have it. */
export function isInDomains(domains: string[], address: string): boolean {
  const host = URL.parse(address)?.hostname.replace(/\.$/, '');
  return domains.some((domain) => host === domain || host?.endsWith(`.${domain}`));
}

/** A port of `*` stands for any. */
export function isRecipeSite(domains: string[], address: string): boolean {
  return domains.some((domain) => {
    const [, host = domain, port = ''] = /^(.*):(\d+|\*)$/.exec(domain) ?? [];
    return isInDomains([host], address) && (port === '*' || port === URL.parse(address)?.port);
  });
}
