import { collapse, escapeText, shorten } from '../../bridge/protocol/text.ts';
import { maskUrl } from '../../bridge/protocol/url-secrets.ts';

/** The dot separates the header's fields, so a title may not hold one. */
export function printTitle(title: string): string {
  return escapeText(shorten(collapse(title).replaceAll('·', '-'), 100));
}

export function printUrl(url: string): string {
  return shorten(maskUrl(url), 300);
}
