import { matchesGlob } from '../../bridge/protocol/text.ts';

/** With `*`, a pattern for the whole URL. Otherwise the whole URL, or if it has no scheme a part. */
export function urlMatches(pattern: string, url: string): boolean {
  if (!pattern.includes('*')) {
    return /^https?:\/\//i.test(pattern) ? URL.parse(pattern)?.href === url : url.includes(pattern);
  }
  return matchesGlob(pattern, url);
}
