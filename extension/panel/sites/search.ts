import { isWithinDomain } from '../../../bridge/protocol/hosts.ts';
import { parseAddress } from '../../../bridge/protocol/sites.ts';

const hostOf = (site: string): string => new URL(site.replace('*.', '')).hostname;

/** The sites that hold the text, that cover an address, or that lie under a wildcard. Scheme and port do not matter. */
export function searchSites(sites: string[], text: string): string[] {
  const sought = text.normalize('NFKC').trim().toLowerCase();
  // Rules hold a name in another script as its ASCII spelling.
  const host = parseAddress(sought.replace('*.', ''))?.hostname.replace(/\.$/, '');
  const isMatch = (site: string): boolean => {
    if (site.includes(sought)) return true;
    if (!host) return false;
    const own = hostOf(site);
    if (site.includes('*.') && isWithinDomain(host, own)) return true;
    return sought.includes('*.')
      ? isWithinDomain(own, host)
      : own === host || (/[^ -~]/.test(sought) && own.includes(host));
  };
  return sites.filter(isMatch).sort((a, b) => a.localeCompare(b));
}
