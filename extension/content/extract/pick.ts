import { maskUrl } from '../../../bridge/protocol/url-secrets.ts';
import type { ContentArgs, ContentResult } from '../../messages/content.ts';
import { resolve } from '../handles.ts';
import { cleanCopy } from '../html.ts';

function partOf(element: Element, { mode, attribute, limit }: ContentArgs<'pick'>): string {
  if (mode === 'text') {
    return element instanceof HTMLElement ? element.innerText : element.textContent;
  }
  if (mode === 'html') return cleanCopy(element).innerHTML;
  if (mode === 'attribute') return cleanCopy(element).getAttribute(attribute) ?? '';
  const links = [element, ...element.querySelectorAll('a[href]')].filter(
    (each) => each instanceof HTMLAnchorElement,
  );
  return JSON.stringify(
    links
      .slice(0, limit)
      .map(({ textContent, href }) => ({ text: textContent.trim(), url: maskUrl(href) })),
  );
}

export function pick(request: ContentArgs<'pick'>): ContentResult<'pick'> {
  const element = request.root === undefined ? document.body : resolve(request.root);
  return element
    ? { value: partOf(element, request).slice(0, request.maxChars) }
    : { obstacle: 'stale' };
}
