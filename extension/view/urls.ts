import { matchesGlob } from '../../bridge/protocol/text.ts';

const SECRET_PARAMETER =
  /([?&#;](?:pin|pass|passcode|code|[^=&#?;]*(?:token|secret|passw(?:or)?d|pwd|api[-_]?key|signature|session_?id|otp|cvv|cvc|card_?number)[^=&#?;]*)=)[^&#]+/gi;

/** Hides the parts of a URL that are credentials. */
export function maskUrl(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1').replace(SECRET_PARAMETER, '$1***');
}

/** With `*`, a pattern for the whole URL. Otherwise the whole URL, or if it has no scheme a part. */
export function urlMatches(pattern: string, url: string): boolean {
  if (!pattern.includes('*')) {
    return /^https?:\/\//i.test(pattern) ? URL.parse(pattern)?.href === url : url.includes(pattern);
  }
  return matchesGlob(pattern, url);
}
