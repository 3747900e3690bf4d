import { maskText, maskUrl } from '../../bridge/protocol/secrets.ts';
import { collapse, escapeText, shorten } from '../../bridge/protocol/text.ts';

/** The dot separates the header's fields, so a title may not hold one. */
export function printTitle(title: string): string {
  // Chrome names a page that has no title by its address, less the scheme.
  const masked = /^\S+\/\S*$/.test(title) ? maskUrl(title) : maskText(title);
  return escapeText(shorten(collapse(masked).replaceAll('·', '-'), 100));
}

export function printUrl(url: string): string {
  return shorten(maskUrl(url), 300);
}
