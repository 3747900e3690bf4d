import { matchesGlob } from '../../bridge/protocol/text.ts';

/** With `*`, a pattern for the whole URL, or from a `/` on for its path. Otherwise the whole URL, or if it has no scheme a part. */
export function urlMatches(pattern: string, url: string): boolean {
  if (!pattern.includes('*')) {
    return /^https?:\/\//i.test(pattern) ? URL.parse(pattern)?.href === url : url.includes(pattern);
  }
  if (!pattern.startsWith('/')) return matchesGlob(pattern, url);
  const { pathname = '', search = '', hash = '' } = URL.parse(url) ?? {};
  return matchesGlob(pattern, pathname) || matchesGlob(pattern, pathname + search + hash);
}
